"""A list of a page, and one record of it."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from fetchproof.verification.page.tree import Layer, Node, Place, Span


@dataclass(eq=False)
class Listing:
    layer: Layer
    heads: list[Node]
    """An element of each record."""
    records: list[tuple[Span, ...]]
    is_certain: bool = False
    """The format itself says that these are records, as of rows under a header or the objects of an array."""

    @cached_property
    def _spans(self) -> list[tuple[int, int, int]]:
        return sorted((start, end, index) for index, spans in enumerate(self.records) for start, end in spans)

    def index_of(self, place: Place) -> int | None:
        if place.layer is not self.layer and self.layer.origin != "main":
            return None
        offset = place.start if place.layer is self.layer else place.position
        start, end, index = self._spans[max(bisect_right(self._spans, offset, key=lambda span: span[0]) - 1, 0)]
        return index if start <= offset < end else None


class Unit(NamedTuple):
    """One record of a page."""

    listing: Listing
    number: int
    further: int = 0
    """Over how many of the next ones it goes on, as prose does."""

    @property
    def spans(self) -> tuple[Span, ...]:
        records = self.listing.records
        if not self.further:
            return records[self.number]
        return ((records[self.number][0][0], records[self.number + self.further][-1][1]),)

    @property
    def first(self) -> Place | None:
        return next(map(self.listing.layer.piece, self.pieces), None)

    @property
    def head(self) -> Node:
        return self.listing.heads[self.number]

    @property
    def pieces(self) -> list[int]:
        return [piece for span in self.spans for piece in self.listing.layer.pieces_in(span)]

    @property
    def neighbours(self) -> list["Unit"]:
        after = self.number + self.further + 1
        near = (self.number - 2, self.number - 1, after, after + 1)
        return [Unit(self.listing, number) for number in near if 0 <= number < len(self.listing.records)]
