"""From the ledger, once all pages have passed, to a verdict on each value."""

from collections import Counter
from typing import Literal

from fetchproof.formats.verification import FieldCheck, Support
from fetchproof.verification.grounding.claims.structure import Leaf
from fetchproof.verification.grounding.dossier import Dossier
from fetchproof.verification.grounding.layout.bond import Bond
from fetchproof.verification.grounding.layout.doubts import declared_name
from fetchproof.verification.grounding.ledger import MOST_STRAYS, Ledger
from fetchproof.verification.grounding.sightings import Sighting

_USUALLY = 0.75


def check(
    leaf: Leaf,
    verdict: Support,
    reason: str,
    seen: Sighting | None = None,
    tie: Literal["record", "page"] | None = None,
) -> FieldCheck:
    if seen is None:
        return FieldCheck(pointer=leaf.pointer, verdict=verdict, claimed=leaf.value, reason=reason)
    url, snippet, span, selector = seen.freeze()
    return FieldCheck(
        pointer=leaf.pointer,
        verdict=verdict,
        claimed=leaf.value,
        reason=reason,
        tie=tie,
        url=url,
        snippet=snippet,
        span=span,
        selector=selector,
        nearest=None if verdict == "supported" else seen.nearest,
    )


class Verdicts:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._names = {
            (record.collection, record.anchor.needle.squashed)
            for record in ledger.dossiers
            if record.anchor and record.anchor.needle and record.anchor.needle.squashed
        }
        self._placed: Counter[str] = Counter()
        self._tied: Counter[str] = Counter()
        self._owned = set()
        for record, dossier in ledger.dossiers.items():
            for leaf in record.leaves:
                if leaf is not record.anchor and (seen := dossier.best(leaf)) and seen.bond is not Bond.APART:
                    self._placed[leaf.column] += 1
                    if dossier.is_tied(leaf) and record.anchor and dossier.is_tied(record.anchor):
                        self._tied[leaf.column] += 1
                        self._owned.add((leaf.column, leaf.needle))

    def of(self, leaf: Leaf, dossier: Dossier) -> FieldCheck:
        seen = dossier.best(leaf)
        if seen is None or (seen.bond in (Bond.OPEN, Bond.LOOSE) and not seen.doubt):
            return self._untied(leaf, dossier, seen)
        if seen.doubt:
            return check(leaf, "unclear", seen.doubt, seen)
        if seen.bond is Bond.APART:
            own = f"; this record has {seen.nearest}" if seen.nearest else ""
            return check(leaf, "misattributed", (seen.reason or "it stands in another record") + own, seen)
        if seen.bond is Bond.RELATED:
            return check(leaf, "misattributed", "it stands only among the page's related items", seen)
        if any(len(standing.tied) > 1 and leaf in standing.tied for standing in dossier.own):
            return check(leaf, "supported", "it stands in this record", seen, "record")
        return self._untied(leaf, dossier, seen)

    def _untied(self, leaf: Leaf, dossier: Dossier, best: Sighting | None) -> FieldCheck:
        """A value that is not beside any other of its record."""
        assert leaf.needle
        strays = self._ledger.strays.get(leaf.needle, [])
        others = [standing.sightings[leaf] for standing in dossier.standings if leaf in standing.sightings]
        places = [*filter(None, [best]), *others, *strays]
        if not places:
            return self.missing(leaf)
        if leaf is not dossier.record.anchor or best is None:
            owners = [self._owner(leaf, dossier, seen) for seen in places]
            if "own" in owners:
                return check(
                    leaf, "supported", "it stands in this record's page", places[owners.index("own")], "record"
                )
            # Only the first few pages that hold a value are remembered, so its own may be among the others.
            is_sure = len(strays) < MOST_STRAYS or "card" in owners or any(s.is_topic for s in dossier.own)
            if all(owners) and is_sure:
                return self._wrong(leaf, "it stands in another record, on another page", places[0])
            if reason := self._out_of_place(leaf, dossier, best):
                return self._wrong(leaf, reason, places[0])
            places = [seen for seen, owner in zip(places, owners, strict=True) if not owner] or places
        elif best.bond is Bond.RECORD and len(dossier.record.leaves) > 1:
            return check(leaf, "supported", "it stands in the page, but without the rest of its record", best, "page")
        return check(leaf, "supported", "it stands in the page, but nothing ties it to a record", places[0], "page")

    def _wrong(self, leaf: Leaf, reason: str, seen: Sighting) -> FieldCheck:
        instead = self._ledger.nearest.get(leaf)
        nearest = instead[1].nearest if instead else seen.nearest
        return check(leaf, "misattributed", reason, Sighting(seen.source, seen.bond, seen.at, nearest=nearest))

    def _owner(self, leaf: Leaf, dossier: Dossier, seen: Sighting) -> Literal["own", "other", "card"] | None:
        """Whose detail page a place is on, or whether it is in another card of the record's own kind."""
        record, source = dossier.record, seen.source
        if not dossier.own or source is dossier.own[0].source or not (record.anchor and dossier.is_tied(record.anchor)):
            return None
        marks = [hash(mark) for mark in (*source.addresses, source.heading) if mark]
        for cards in filter(None, (standing.cards for standing in dossier.own)):
            if not cards.own.isdisjoint(marks):
                return "own"
        if record.anchor.needle and record.anchor.needle.squashed == source.heading:
            return None
        if (record.collection, source.heading) in self._names:
            return "other"
        for standing in dossier.own:
            if standing.cards and seen.card_slot in standing.cards.slots:
                return "card"
            if standing.cards and not standing.cards.listed.isdisjoint(marks):
                return "other"
            # Its own page has the same field, with another value.
            is_about_another = not source.is_data and source.heading not in ("", standing.source.heading)
            if is_about_another and declared_name(leaf.key) in standing.properties:
                return "other"
            is_a_peer = source.is_data or (source.heading and record.is_named)
            if seen.page_slot in standing.slots or (is_a_peer and seen.slot and standing.slots.issuperset(seen.slot)):
                return "other"
        return None

    def _out_of_place(self, leaf: Leaf, dossier: Dossier, best: Sighting | None) -> str | None:
        """Compare with the claim's other records."""
        record = dossier.record
        if record.is_lone or record.anchor is None or leaf is record.anchor:
            return None
        if not dossier.best(record.anchor):
            unnamed = record.anchor.needle not in self._ledger.strays and len(dossier.own and dossier.own[0].tied) < 2
            owned = (leaf.column, leaf.needle) in self._owned
            return "it stands in another record, and this one stands nowhere" if unnamed and owned else None
        others = self._placed[leaf.column] - (best is not None)
        bounded = any(standing.template is not None or standing.is_topic for standing in dossier.own)
        if bounded and self._tied[leaf.column] >= max(2, _USUALLY * others):
            return "it stands outside this record, while the other records hold theirs"
        return None

    def missing(self, leaf: Leaf) -> FieldCheck:
        assert leaf.needle
        if seen := self._ledger.discounted.get(leaf.needle):
            return check(leaf, "unsupported", seen.doubt or "", seen)
        found = self._ledger.nearest.get(leaf) or self._ledger.nearest.get(leaf.needle)
        return check(leaf, "unsupported", "it stands nowhere in the evidence", found[1] if found else None)
