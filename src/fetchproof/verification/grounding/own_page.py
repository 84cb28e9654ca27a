"""A record on the page that is about it: all of the page is its own, but for the other items that it shows."""

from collections.abc import Collection, Mapping, Sequence

from fetchproof.verification.grounding.claims.structure import Leaf, Record
from fetchproof.verification.grounding.layout.bond import Bond
from fetchproof.verification.grounding.layout.doubts import declared_name, doubt
from fetchproof.verification.grounding.layout.topic import Topic
from fetchproof.verification.grounding.search.needles import Hit, Needle
from fetchproof.verification.grounding.sightings import Sighting, Source, Standing, as_nearest
from fetchproof.verification.grounding.words import mentions

_MOST_CHECKED = 12


def hits_of(leaf: Leaf | None, hits: Mapping[Needle, list[Hit]]) -> list[Hit]:
    return hits.get(leaf.needle, []) if leaf and leaf.needle else []


class OwnPage:
    def __init__(self, source: Source, hits: Mapping[Needle, list[Hit]], topic: Topic) -> None:
        self._source, self._found, self._topic = source, hits, topic

    def _hits(self, leaf: Leaf | None) -> list[Hit]:
        return hits_of(leaf, self._found)

    def standing(self, record: Record, present: Sequence[Leaf], tied: Collection[Leaf] | None = None) -> Standing:
        """Where the page does not name the record, only the values that are `tied` to each other count as one."""
        sightings = {leaf: self._sighting(record, leaf, self._hits(leaf)) for leaf in present}
        for leaf, seen in sightings.items():
            if seen.bond is not Bond.RECORD:
                continue
            if tied is not None and leaf not in tied:
                seen.bond = Bond.OPEN
            if found := doubt(leaf, self._hits(leaf), self._topic):
                seen.doubt, seen.nearest = found.reason, as_nearest(found.nearest or "")
        return Standing(self._source, record.anchor, sightings, is_topic=True)

    def _sighting(self, record: Record, leaf: Leaf, hits: Sequence[Hit]) -> Sighting:
        spread = hits if len(hits) <= 2 * _MOST_CHECKED else [*hits[:_MOST_CHECKED], *hits[-_MOST_CHECKED:]]
        first = None
        for hit in sorted(
            spread, key=lambda hit: (hit.place.origin != "text", hit.place.node.within("head") is not None)
        ):
            seen = self._foreign(record, leaf, hit)
            if seen is None:
                return Sighting(self._source, Bond.RECORD, hit)
            first = first or seen
        assert first
        stated = self._topic.declared.get(declared_name(leaf.key) or "")
        first.nearest = first.nearest or (as_nearest(stated[0].text) if stated else None)
        return first

    def _foreign(self, record: Record, leaf: Leaf, hit: Hit) -> Sighting | None:
        """On a record's own page, whether a place belongs to some other item."""
        node, related = hit.place.node, self._topic.related
        if mentions(leaf.column, "related") or (leaf is record.anchor and record.is_named):
            return None
        if related.is_marked(node):
            return Sighting(self._source, Bond.RELATED, hit)
        is_figure = leaf.needle is not None and (leaf.needle.number is not None or mentions(leaf.key, "code"))
        if leaf.in_list or not is_figure or (card := self._topic.layout.unit(node)) is None:
            return None
        names = [
            other
            for other in record.leaves
            if record.identifies(other) and not (other is leaf or record.identifies(leaf))
        ]
        names = names or [other for other in [record.anchor] if other and other is not leaf and record.is_named]
        for anchor in (hit for other in reversed(names[:4]) for hit in self._hits(other)[:_MOST_CHECKED]):
            if card.holds(anchor.place.node):
                return None
            if (own := self._topic.layout.unit(anchor.place.node)) and own.parent is card.parent:
                relation = self._topic.layout.relate(anchor.place.node, node, leaf.key)
                if relation.bond is Bond.APART and relation.instead:
                    return Sighting(self._source, Bond.APART, hit, nearest=as_nearest(relation.instead.full_text()))
        if (record.is_named or self._topic.declared) and self._hits(record.anchor) and related.is_in_a_teaser(node):
            return Sighting(
                self._source, Bond.RELATED, hit, doubt="it stands only in a card that leads to another page"
            )
        return None
