"""A run of text pieces that is searched as one string."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from fetchproof.verification.grounding.pages.tree import Node
from fetchproof.verification.grounding.squashing import SEPARATOR, squash, squashed_ends, tidy

Origin = Literal["text", "attribute", "link", "data", "script"]
"""`data` is a JSON or XML document, or JSON-LD; `script` is a literal in any other script."""

_CONTEXT = 70
_MARGIN = 6
_LONGEST_SHOWN = 400


class Place(NamedTuple):
    node: Node
    order: float
    """Sorts places as they stand in the document."""
    origin: Origin = "text"
    name: str = ""
    """The attribute or the key."""


class Layer:
    """Offsets count in `joined`: the pieces, with SEPARATOR between them."""

    def __init__(self, pieces: Sequence[str], place: Callable[[int], Place], *, flows: bool) -> None:
        self.joined = SEPARATOR.join(pieces)
        if self.joined.count(SEPARATOR) >= len(pieces) > 0:
            pieces = [piece.replace(SEPARATOR, " ") for piece in pieces]
            self.joined = SEPARATOR.join(pieces)
        self.pieces = pieces
        self.place = place
        self.flows = flows
        """Whether a value may run on from one piece into the next, as in visible text."""
        self._ends: dict[int, list[int]] = {}

    @cached_property
    def _squashed_pieces(self) -> list[str]:
        return squash(self.joined).split(SEPARATOR)

    @cached_property
    def squashed(self) -> str:
        return "".join(self._squashed_pieces)

    @cached_property
    def _squashed_starts(self) -> list[int]:
        return list(accumulate(map(len, self._squashed_pieces), initial=0))

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate([len(piece) + 1 for piece in self.pieces], initial=0))

    def piece_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def bounds(self, offset: int) -> tuple[int, int]:
        """Where the piece that holds `offset` starts and ends."""
        piece = self.piece_at(offset)
        return self._starts[piece], self._starts[piece + 1] - 1

    def surroundings(self, offsets: Sequence[int]) -> list[tuple[int, int]]:
        """Spans of `joined` that cover these offsets of `squashed`, and the pieces that a value may run into."""
        margin = _MARGIN if self.flows else 0
        spans: list[tuple[int, int]] = []
        for piece in sorted({bisect_right(self._squashed_starts, offset) - 1 for offset in offsets}):
            low, high = self._starts[max(0, piece - margin)], self._starts[min(len(self.pieces), piece + margin + 1)]
            if spans and low < spans[-1][1]:
                low = spans.pop()[0]
            spans.append((low, high))
        return spans

    def unsquash(self, start: int, end: int) -> tuple[int, int]:
        """A span of `squashed` as a span of `joined`."""
        return self._original(start), self._original(end - 1) + 1

    def _original(self, offset: int) -> int:
        piece = bisect_right(self._squashed_starts, offset) - 1
        if piece not in self._ends:
            self._ends[piece] = squashed_ends(self.pieces[piece])
        return self._starts[piece] + bisect_left(self._ends[piece], offset - self._squashed_starts[piece] + 1)

    def snippet(self, start: int, end: int) -> tuple[str, tuple[int, int]]:
        """The span with what stands around it, and where in that text it lies."""
        low, high = (0, len(self.joined)) if self.flows else self.bounds(start)
        value = tidy(self.joined[start:end])[:_LONGEST_SHOWN]
        before = _spaced(self.joined[max(low, start - 10 * _CONTEXT) : start] + "x")[-_CONTEXT:-1].lstrip()
        after = _spaced("x" + self.joined[end : min(high, end + 10 * _CONTEXT)])[1:_CONTEXT].rstrip()
        if not self.flows and (name := self.place(self.piece_at(start)).name):
            before = f"{name[:_CONTEXT]}: {before}"
        return before + value + after, (len(before), len(before) + len(value))


def _spaced(text: str) -> str:
    return " ".join(text.replace(SEPARATOR, " ").split())


class Pieces:
    """Collects the pieces of a layer whose places are known at once."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._places: list[tuple[Node, float, Origin, str]] = []

    def add(self, text: str, node: Node, origin: Origin, name: str = "", order: float = 0.0) -> None:
        self._places.append((node, order, origin, name))
        self.texts.append(text)

    def _place(self, piece: int) -> Place:
        node, order, origin, name = self._places[piece]
        # Data inside one element sorts after that element and before the next.
        return Place(node, order + (piece + 1) / 2**26, origin, name)

    def layer(self, *, flows: bool = False) -> Layer:
        return Layer(self.texts, self._place, flows=flows)
