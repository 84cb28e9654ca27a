"""Everything that the pages so far say of one record, and which of it counts."""

from dataclasses import dataclass, field

from fetchproof.verification.grounding.claims.structure import Leaf, Record
from fetchproof.verification.grounding.layout.bond import Bond
from fetchproof.verification.grounding.sightings import Sighting, Standing

MOST_STANDINGS = 8


@dataclass(eq=False, slots=True)
class Dossier:
    record: Record
    standings: list[Standing] = field(default_factory=list)
    own: list[Standing] = field(default_factory=list)
    """The place where most of the record stands, then each place that shares a name or an id with those."""
    is_settled: bool = False
    """Every value is tied to the record, so no later page can change a verdict."""

    def add(self, standings: list[Standing]) -> None:
        ranked = sorted(self.standings + standings, key=lambda standing: -standing.score)
        self.own = _useful(self._linked(ranked))
        others = [standing for standing in ranked if standing not in self.own]
        self.standings = self.own + others[: MOST_STANDINGS // 2]

    def _linked(self, ranked: list[Standing]) -> list[Standing]:
        anchor = self.record.anchor
        # The other values outvote the anchor only on a page that shows it in another record.
        placed = [s for s in ranked if anchor in s.sightings and s.sightings[anchor].bond >= Bond.APART]
        own = (placed or ranked)[:1]
        for _ in range(2):
            for standing in ranked:
                if standing not in own and self._joins(standing, own):
                    own.append(standing)
        return own

    def _joins(self, standing: Standing, own: list[Standing]) -> bool:
        if standing.template is not None and any(
            other.source is standing.source and other.template == standing.template for other in own
        ):
            return False
        links = {leaf for other in own for leaf in other.tied if self.record.identifies(leaf)}
        bonds = [standing.sightings[leaf].bond for leaf in links if leaf in standing.sightings]
        named = self.record.anchor in links and self.record.anchor in standing.tied
        return named or (Bond.RECORD in bonds and Bond.APART not in bonds and Bond.RELATED not in bonds)

    def best(self, leaf: Leaf) -> Sighting | None:
        return _best(leaf, self.own)

    def is_tied(self, leaf: Leaf) -> bool:
        seen = self.best(leaf)
        return seen is not None and seen.bond is Bond.RECORD and not seen.doubt


def _best(leaf: Leaf, own: list[Standing]) -> Sighting | None:
    seen = [standing.sightings[leaf] for standing in own if leaf in standing.sightings]
    if len(seen) < 2:
        return seen[0] if seen else None
    best = max(seen, key=lambda sighting: (sighting.bond, not sighting.doubt))
    if best.bond is Bond.APART and best.nearest is None:
        # Its card has no such field, so another page about it may well supply one.
        return next((other for other in seen if other.bond is Bond.OPEN and other.source is not best.source), best)
    return best


def _useful(own: list[Standing]) -> list[Standing]:
    """A name may stand on every page. Only places that decide a value, or lead to other pages, are kept."""
    if len(own) <= MOST_STANDINGS:
        return own
    deciding = {_best(leaf, own) for standing in own for leaf in standing.sightings}
    return [s for at, s in enumerate(own) if at < MOST_STANDINGS // 2 or not deciding.isdisjoint(s.sightings.values())]
