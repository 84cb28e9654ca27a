"""Where each record stands within one page, and how each of its values stands to that place."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import islice

from fetchproof.verification.grounding.claims.structure import Leaf, Record
from fetchproof.verification.grounding.layout.bond import Bond
from fetchproof.verification.grounding.layout.relations import Layout, Relation
from fetchproof.verification.grounding.layout.topic import Topic
from fetchproof.verification.grounding.own_page import OwnPage, hits_of
from fetchproof.verification.grounding.pages.layer import Place
from fetchproof.verification.grounding.pages.tree import CELLS, Node, fork
from fetchproof.verification.grounding.search.needles import Hit, Needle
from fetchproof.verification.grounding.search.noise import names_agree
from fetchproof.verification.grounding.sightings import Sighting, Source, Standing, as_nearest
from fetchproof.verification.grounding.squashing import SEPARATOR, squash

_NEIGHBOURS = 3
"""In a tree, the closest of many places is next to the pivot in the document's order."""
_MOST_PLACES = 40
_MOST_PIVOTS = 3
_SHORTEST_LINK = 4
_Placed = tuple[Relation, Hit]


class Placer:
    def __init__(
        self, source: Source, hits: Mapping[Needle, list[Hit]], layout: Layout, topic: Topic, *, is_only: bool
    ) -> None:
        self._is_only = is_only
        self._source, self._hits, self._layout, self._topic = source, hits, layout, topic
        self._own_page = OwnPage(source, hits, topic)
        self.pivots: dict[Standing, Hit] = {}

    def hits(self, leaf: Leaf | None) -> list[Hit]:
        return hits_of(leaf, self._hits)

    def standings(self, record: Record) -> list[Standing]:
        present = [leaf for leaf in record.leaves if self.hits(leaf)]
        if self._topic.is_about(record, self.hits(record.anchor), is_only=self._is_only):
            return [self._own_page.standing(record, present)]
        found = self._from_pivots(record, present)
        if record.is_lone and self._is_only and not any(self._is_listed(record, standing) for standing in found):
            # One record against one page that does not list it: the page can only be its own.
            return [self._own_page.standing(record, present, tied={leaf for other in found for leaf in other.tied})]
        return found

    def _is_listed(self, record: Record, standing: Standing) -> bool:
        """A nameless record's id may stand in a menu or a tab of its own page, with nothing else of the record."""
        if record.is_named or len(standing.sightings) < 2:
            return standing.template is not None
        bonds = [seen.bond for seen in standing.sightings.values()]
        return standing.template is not None and (Bond.APART in bonds or bonds.count(Bond.RECORD) > 1)

    def _from_pivots(self, record: Record, present: Sequence[Leaf]) -> list[Standing]:
        found: list[Standing] = []
        for pivot in self._pivot_leaves(record, present):
            for hit in self._places(record, pivot):
                found.append(standing := self._from(pivot, hit, present, record))
                if len(standing.tied) == len(present) and (len(present) > 1 or standing.template is not None):
                    return [standing]
            # Another pivot matters only where the values that are left could outvote those that are tied.
            if any(len(standing.tied) >= max(3, len(present) - 1) for standing in found):
                break
        return found

    def _pivot_leaves(self, record: Record, present: Sequence[Leaf]) -> list[Leaf]:
        anchored = record.anchor in present
        usable = [leaf for leaf in present if not leaf.in_list and (anchored or self._links(record, leaf))]
        usable.sort(key=lambda leaf: (leaf is not record.anchor, len(self.hits(leaf))))
        return usable[:_MOST_PIVOTS]

    def _links(self, record: Record, leaf: Leaf) -> bool:
        """Whether the leaf can place its record on a page that lacks the anchor."""
        if record.is_lone and not record.identifies(leaf):
            return False
        return len(str(leaf.value)) >= _SHORTEST_LINK or names_agree(leaf.key, self.hits(leaf)[0].place.name)

    def _places(self, record: Record, pivot: Leaf) -> list[Hit]:
        hits = self.hits(pivot)
        if pivot is not record.anchor:
            # A cell that spans rows is beside the values of several records.
            hits = [hit for hit in hits if not _spans_rows(hit.place.node)] if len(hits) <= _MOST_PLACES else []
        return list(islice((hit for hit in hits if hit.exact), _MOST_PLACES)) or hits[:_MOST_PLACES]

    def _from(self, pivot: Leaf, place: Hit, present: Sequence[Leaf], record: Record) -> Standing:
        standing = Standing(self._source, pivot)
        self.pivots[standing] = place
        node = place.place.node
        for leaf in present:
            if leaf is pivot:
                standing.sightings[leaf] = self._in_its_column(leaf, place)
            else:
                standing.sightings[leaf] = self._closest(pivot, place, leaf, record)
        if card := self._layout.unit(node):
            standing.template = hash(
                (card.tag, *((above.tag, above.classes) for above in islice(card.lineage(), 1, None)))
            )
        elif any(seen.bond is Bond.APART for seen in standing.sightings.values()):
            standing.template = hash(tuple((above.tag, above.classes) for above in node.lineage()))
        if record.is_lone and self._topic.is_aside(node, is_named=record.is_named):
            for seen in standing.sightings.values():
                seen.doubt = "it stands only among the page's related items" if seen.bond is Bond.RECORD else None
        return standing

    def _closest(self, pivot: Leaf, place: Hit, leaf: Leaf, record: Record) -> Sighting:
        node = place.place.node
        best: _Placed | None = None
        beside: _Placed | None = None
        passing: Hit | None = None
        is_number = leaf.needle is not None and leaf.needle.number is not None
        for hit in self._neighbours(place, self.hits(leaf), exact=leaf is record.anchor):
            # Farther away, only a heading over several records could matter, and a number is none.
            if best and is_number and node.depth - len(fork(node, hit.place.node)[0]) < best[0].depth:
                break
            relation = self._relate(pivot, place.place, leaf, hit.place)
            if relation.bond is Bond.RECORD:
                if not _is_in_passing(leaf, hit):
                    return self._in_its_column(leaf, hit)
                passing = passing or hit
            elif relation.bond is Bond.APART:
                best = best or (relation, hit)
            elif beside is None:
                beside = relation, hit
        if passing and not (best and best[0].instead and best[1].exact and best[1].place.origin == "text"):
            return Sighting(self._source, Bond.RECORD, passing)
        return self._untied(best, beside, leaf, record)

    def _untied(self, best: _Placed | None, beside: _Placed | None, leaf: Leaf, record: Record) -> Sighting:
        """`best` is the closest place in another record, and `beside` the closest in none."""
        if best and beside and self._prevails(beside, best, leaf):
            closer = beside[0].depth > best[0].depth
            return Sighting(self._source, Bond.RECORD if closer else beside[0].bond, beside[1])
        relation, hit = best or beside or (Relation(Bond.LOOSE, 0), self.hits(leaf)[0])
        if relation.bond is Bond.APART and leaf.in_list and not (record.is_named or record.collection):
            relation = Relation(Bond.LOOSE, relation.depth)
        nearest = as_nearest(relation.instead.full_text()) if relation.instead else None
        return Sighting(self._source, relation.bond, hit, nearest)

    def _in_its_column(self, leaf: Leaf, hit: Hit) -> Sighting:
        cell = self._layout.named_cell(hit.place.node, leaf.key) if hit.place.origin == "text" else None
        held = as_nearest(cell.full_text()) if cell else None
        if (
            cell
            and held
            and squash(hit.layer.joined[hit.start : hit.end]).replace(SEPARATOR, "") not in squash(cell.full_text())
        ):
            hits = self.hits(leaf)
            at = bisect_left(hits, hit.place.order, key=lambda other: other.place.order)
            if not any(cell.holds(other.place.node) for other in hits[max(0, at - _MOST_PLACES) : at + _MOST_PLACES]):
                return Sighting(self._source, Bond.APART, hit, nearest=held, reason="it stands in another column")
        return Sighting(self._source, Bond.RECORD, hit)

    def _relate(self, pivot: Leaf, own: Place, leaf: Leaf, place: Place) -> Relation:
        node, other = own.node, place.node
        if _are_in_like_elements(own, place):
            return Relation(Bond.APART, node.depth - 1)
        if node.is_data and node.parent is other.parent and node.tag != other.tag:
            return Relation(Bond.RECORD, node.depth - 1)
        if leaf.weight <= pivot.weight:
            return self._layout.relate(node, other, leaf.key)
        # Runs of siblings are cut at the value that names a record, so that one must be taken as the anchor.
        relation = self._layout.relate(other, node, pivot.key)
        return relation._replace(instead=relation.instead and self._layout.counterpart(node, other))

    def _prevails(self, beside: _Placed, apart: _Placed, leaf: Leaf) -> bool:
        """A value may stand in another record and also in this one, or in a heading over both."""
        card = self._layout.unit(beside[1].place.node)
        if beside[0].depth > apart[0].depth and (card is None or card.depth > beside[0].depth + 1):
            return True
        is_text = leaf.needle is not None and leaf.needle.number is None
        shared = is_text and beside[1].exact and card is None
        return shared and not (apart[1].exact and apart[0].instead)

    def _neighbours(self, place: Hit, hits: Sequence[Hit], *, exact: bool) -> list[Hit]:
        at = bisect_left(hits, place.place.order, key=lambda hit: hit.place.order)
        near = list(hits[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS + 1])
        near = (exact and [hit for hit in near if hit.exact]) or near
        if len(near) > 1:
            node = place.place.node
            near.sort(key=lambda hit: (len(fork(node, hit.place.node)[0]), abs(hit.place.order - place.place.order)))
        return near


def _is_in_passing(leaf: Leaf, hit: Hit) -> bool:
    """A mention inside a longer attribute, as of the year in `title="The 1998 season"`."""
    low, high = hit.layer.bounds(hit.start)
    is_partial = hit.place.origin == "attribute" and high - low > hit.end - hit.start + 4
    return is_partial and not names_agree(leaf.key, hit.place.name)


def _are_in_like_elements(first: Place, second: Place) -> bool:
    """Two siblings that each have both attributes, as in `<option data-sku=".." data-price="..">`."""
    one, other = first.node, second.node
    if not (first.origin == second.origin == "attribute" and first.name != second.name and one.parent is other.parent):
        return False
    has_both = one.attribute(second.name) and other.attribute(first.name)
    return bool(has_both) and one.tag == other.tag and one.attribute(first.name) != other.attribute(first.name)


def _spans_rows(node: Node) -> bool:
    cell = node.within(*CELLS)
    return cell is not None and cell.attribute("rowspan").strip() not in ("", "1")
