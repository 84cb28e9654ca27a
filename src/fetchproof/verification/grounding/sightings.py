"""What is kept of a page once it has streamed past."""

from dataclasses import dataclass, field
from typing import NamedTuple

from fetchproof.verification.grounding.claims.structure import Leaf
from fetchproof.verification.grounding.layout.bond import Bond
from fetchproof.verification.grounding.search.needles import Hit
from fetchproof.verification.grounding.squashing import tidy

LONGEST_NEAREST = 160


@dataclass(eq=False, slots=True)
class Source:
    """One document."""

    url: str
    addresses: tuple[str, ...]
    """The keys of the URLs that it goes by."""
    heading: str
    """Squashed."""
    is_data: bool


class Excerpt(NamedTuple):
    url: str
    snippet: str
    span: tuple[int, int]
    selector: str


@dataclass(eq=False, slots=True)
class Sighting:
    """One place where a value stands. It holds the page in memory until it is frozen."""

    source: Source
    bond: Bond
    at: Hit | Excerpt
    nearest: str | None = None
    doubt: str | None = None
    slot: tuple[int, ...] = ()
    """Hashes of the class and the label of its place, to look for on other pages."""
    page_slot: int | None = None
    """Its place in the page, to compare with other pages of one template."""
    card_slot: int | None = None
    """Its place in a card, to compare with cards on other pages."""
    reason: str | None = None

    def freeze(self) -> Excerpt:
        if isinstance(hit := self.at, Hit):
            snippet, span = hit.layer.snippet(hit.start, hit.end)
            selector = hit.place.node.selector()
            if not hit.place.node.is_data and hit.place.name and hit.place.order >= 0:
                selector += f"[{hit.place.name}]"
            self.at = hit = Excerpt(self.source.url, snippet, span, selector)
        return hit


class Cards(NamedTuple):
    """Hashes of the links and texts of a record's card, and of all cards of its list."""

    own: frozenset[int]
    listed: frozenset[int]
    slots: frozenset[int]
    """The `card_slot` of each text of its own card."""


@dataclass(eq=False, slots=True)
class Standing:
    """A record as seen from one place of one page."""

    source: Source
    pivot: Leaf | None
    sightings: dict[Leaf, Sighting] = field(default_factory=dict)
    is_topic: bool = False
    is_in_turn: bool = False
    """It lies where the order of the claim's other records puts it."""
    template: int | None = None
    """Equal for places that are one slot of different records. None outside any list."""
    cards: Cards | None = None
    slots: frozenset[int] = frozenset()
    """For the record's own page: the hashes of its classes and labels, and the `page_slot` of its figures."""

    properties: frozenset[str] = frozenset()
    """For the record's own page: the properties of a product, such as the price, that it has a value for."""

    @property
    def tied(self) -> set[Leaf]:
        return {leaf for leaf, sighting in self.sightings.items() if sighting.bond is Bond.RECORD}

    def is_sure_of(self, leaf: Leaf) -> bool:
        seen = self.sightings[leaf]
        return not seen.doubt and (seen.bond is Bond.RECORD or (self.is_topic and seen.bond is Bond.OPEN))

    @property
    def score(self) -> float:
        worth = {Bond.RECORD: 1.0, Bond.OPEN: 0.02}
        tied = sum(leaf.weight * worth.get(sighting.bond, 0) for leaf, sighting in self.sightings.items())
        return tied + 0.5 * (self.is_topic or self.is_in_turn) + 0.15 * (self.template is not None)


def as_nearest(text: str) -> str | None:
    return tidy(text[: 10 * LONGEST_NEAREST])[:LONGEST_NEAREST] or None
