"""Where a page speaks of a claimed record, and whose each other place is."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from fetchproof.verification.claim.fields import Record
from fetchproof.verification.match import Mention
from fetchproof.verification.page.dom import LINE
from fetchproof.verification.page.listings import Unit
from fetchproof.verification.page.model import Shown
from fetchproof.verification.page.records import signature
from fetchproof.verification.page.regions import Region
from fetchproof.verification.page.tree import CELLS, Layer, Node, Place, Span
from fetchproof.verification.page.view import View

Owner = Literal["own", "another record", "the page"] | Region


@dataclass(eq=False)
class Scope:
    """Where a page speaks of a claimed record. A page about one thing is a list of one record."""

    view: View
    record: Record
    units: Sequence[Unit] = ()
    is_whole_page: bool = False
    is_firm: bool = True
    """The page is known to speak of the record, and does not merely mention it."""
    has_name: bool = False
    score: float = 0.0
    is_unshown: bool = False
    """The page's text does not name the record, which a script is to draw from its data."""

    @property
    def home(self) -> Layer:
        """The layer that has what a reader would see of the record."""
        return self.units[0].listing.layer if self.is_unshown else self.view.page.main

    def spans(self, layer: Layer) -> list[Span]:
        if self.is_whole_page:
            return [(0, layer.length)]
        return sorted(span for unit in self.units for span in spans_in(unit, layer))

    def inside(self, mentions: list[Mention]) -> list[Mention]:
        return [m for span in self.spans(mentions[0].place.layer) for m in between(mentions, span)]

    @property
    def is_only_in_data(self) -> bool:
        return bool(self.units) and all(unit.listing.layer.is_data for unit in self.units)

    @cached_property
    def is_a_copy(self) -> bool:
        return any(map(self.view.records.is_record, self.units))

    def holds(self, place: Place) -> bool:
        return any(start <= place.start < end for unit in self.units for start, end in spans_in(unit, place.layer))

    def owner(self, place: Place) -> Owner:
        if self.holds(place):
            return "own"
        if place.node.tag == LINE and place.line.text.isupper() and not any(map(str.isdigit, place.line.text)):
            return "own" if self.is_whole_page else "the page"  # A heading, in plain text.
        for unit in self.units:
            if (number := unit.listing.index_of(place)) is not None:
                is_shared = self._heads_a_group(Unit(unit.listing, number), unit) or self._is_a_ditto(place, unit)
                return "the page" if is_shared else "another record"
        holders = (holder for unit in self.units if place.layer.is_data for holder in unit.head.lineage())
        if any(holder is place.node.parent and holder.element is None for holder in holders):
            return "own"  # A variant has what the object around it says.
        slot = self.view.records.slot
        if self.units and slot(place.node) in self.slots:
            return "another record"
        if place.layer.anchors and any(
            slot(at) == slot(unit.head) for unit in self.units for at in place.node.lineage()
        ):
            return "another record"  # An attribute of a card in another row.
        return self.view.regions.region(place) or ("own" if self.is_whole_page else "the page")

    def _heads_a_group(self, other: Unit, own: Unit) -> bool:
        """An earlier item of the list, with one line, which the records are not."""
        is_unlike = signature(other.head) != signature(own.head) or (len(own.pieces) > 2 and not own.listing.is_certain)
        return other.number < own.number and len(other.pieces) == 1 and is_unlike

    def _is_a_ditto(self, place: Place, own: Unit) -> bool:
        grid = self.view.records.grid(own.head) if own.head.tag == "tr" else None
        return grid is not None and place.node.within(*CELLS) in grid.dittos.get(own.head, ())

    def refers_to(self, place: Place) -> bool:
        """Whether the place is in a footnote whose mark the record has."""
        mark = place.line.piece
        marks = (at for places in self.slots.values() for at in places if at.text == mark.text)
        return len(mark.text) < 4 and bool(mark.node.within("sup")) and any(at.node.within("sup") for at in marks)

    def is_under(self, heading: Node) -> bool:
        """Whether no like heading comes between this one and the record."""
        start, slot = self.units[0].head.start, self.view.records.slot
        later = (other for other in self.view.page.elements(heading.tag) if heading.start < other.start < start)
        is_repeated = sum(slot(other) == slot(heading) for other in self.view.page.elements(heading.tag)[:50]) > 1
        return not is_repeated or (heading.start < start and not any(slot(other) == slot(heading) for other in later))

    def shows(self, place: Place) -> bool:
        return self.owner(place) == "own" and not self.hides(place)

    def hides(self, place: Place) -> bool:
        """In a slide or a tab that is not open, what counts is what a reader would see once it is."""
        if place.layer.origin not in ("main", "metadata"):
            return place.layer is not self.home
        return self.view.regions.is_hidden(place) and not (self._is_closed and self.holds(place))

    @cached_property
    def _is_closed(self) -> bool:
        main = self.view.page.main
        pieces = [main.piece(at) for unit in self.units if unit.listing.layer is main for at in unit.pieces]
        return not self.is_whole_page and bool(pieces) and all(map(self.view.regions.is_hidden, pieces))

    def values(self) -> Iterator[Shown]:
        return (shown for span in self.spans(self.home) for shown in self.view.page.values(self.home, span))

    @cached_property
    def slots(self) -> dict[int, list[Place]]:
        """The record's own parts, by their place in the template."""
        slots = defaultdict(list)
        for unit in self.units:
            for piece in unit.pieces:
                slots[self.view.records.slot(unit.listing.layer.nodes[piece])].append(unit.listing.layer.piece(piece))
        return dict(slots)


def spans_in(unit: Unit, layer: Layer) -> Sequence[Span]:
    if layer is unit.listing.layer:
        return unit.spans
    if unit.listing.layer.origin != "main" or not layer.anchors:
        return ()
    offsets = ([bisect_left(layer.anchors, offset) for offset in span] for span in unit.spans)
    return [(layer.starts[low], layer.piece(high - 1).end + 1) for low, high in offsets if low < high]


def between(mentions: list[Mention], span: Span) -> list[Mention]:
    low, high = (bisect_left(mentions, offset, key=lambda mention: mention.place.start) for offset in span)
    return mentions[low:high]
