"""Text with a tree over it. A node covers a span of its layer's text, so that "inside" is a comparison of offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Literal, TypeVar

from ahocorasick_rs import AhoCorasick
from msgspec import Struct

from fetchproof.verification.squashing import SEPARATOR, original_offset, squash

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

Origin = Literal["main", "metadata", "attribute", "script"]
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
Span = tuple[int, int]

ITEM = "*"
"""The tag of an array's item."""
CELLS = ("td", "th")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_NO_CHILDREN: "list[Node]" = []
_NO_ATTRIBUTES: Mapping[str, str | None] = {}
_TOKEN = re.compile(r"(?<![\w-])[A-Za-z_-]{0,20}\d(?:[\w./-]*\w)?")


class Node:
    """An element, or a member of data, whose tag is then its key."""

    __slots__ = ("attributes", "children", "element", "end", "parent", "start", "step", "tag")

    def __init__(self, parent: "Node | None", tag: str, start: int, children: "list[Node] | None" = None) -> None:
        self.parent, self.tag = parent, tag
        self.start = self.end = start
        self.children = [] if children is None else children
        self.attributes: Mapping[str, str | None] = _NO_ATTRIBUTES
        self.element: LexborNode | None = None
        self.step = ""
        """For data: its part of a selector."""

    @property
    def source(self) -> str:
        """The text of a script or a style sheet."""
        return self.element.text() if self.element else ""

    def select(self, selector: str) -> list["Node"]:
        """The elements that it is or holds."""
        return []

    def below(self) -> Iterator["Node"]:
        """Itself and its descendants."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += node.children

    def attribute(self, name: str) -> str:
        return self.attributes.get(name) or ""

    def lineage(self) -> Iterator["Node"]:
        """Itself, then its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def within(self, *tags: str) -> "Node | None":
        node: Node | None = self
        while node and not (node.tag in tags and node.element):
            node = node.parent
        return node


class Lazy(dict[_Key, _Value]):
    """Each value is made when it is first asked for."""

    def __init__(self, make: Callable[[_Key], _Value]) -> None:
        self._make = make

    def __missing__(self, key: _Key) -> _Value:
        return self.setdefault(key, self._make(key))


class Layer:
    """One reading of a document: its main text, or what it keeps in metadata, attributes or scripts.

    The text is made of pieces, each the own text of one node, with a line feed wherever a block ends.
    """

    def __init__(self, origin: Origin, *, is_data: bool) -> None:
        self.origin, self.is_data = origin, is_data
        self.parts: list[str] = []
        self.length = 0
        self.pieces: list[str] = []
        self.starts: list[int] = []
        self.nodes: dict[int, Node] = {}
        self.anchors: list[int] = []
        """For each piece of a further layer, where its element is in the main text."""

    def add_member(self, parent: Node, tag: str, text: str, step: str = "") -> None:
        """A value of data, on a line of its own."""
        self.nodes[len(self.pieces)] = node = Node(parent, tag, self.length, _NO_CHILDREN)
        if parent.element is None:
            parent.children.append(node)
        self.pieces.append(text := " ".join(text.replace(SEPARATOR, " ").split()))
        self.starts.append(self.length)
        self.parts += text, "\n"
        self.length += len(text) + 1
        node.step, node.end = step, self.length

    @cached_property
    def text(self) -> str:
        return "".join(self.parts)

    @cached_property
    def _squashed_pieces(self) -> list[str]:
        return squash(SEPARATOR.join(self.pieces)).split(SEPARATOR)

    @cached_property
    def squashed(self) -> str:
        """Text runs on from piece to piece, and data does not."""
        return (SEPARATOR if self.is_data else "").join(self._squashed_pieces)

    @cached_property
    def _squashed_starts(self) -> list[int]:
        lengths = map(len, self._squashed_pieces)
        return [0, *accumulate(map((1).__add__, lengths) if self.is_data else lengths)]

    def unsquashed(self, start: int, end: int) -> "Place":
        return Place(self, self._offset(start), self._offset(end - 1) + 1)

    def _offset(self, squashed_offset: int) -> int:
        piece = bisect_right(self._squashed_starts, squashed_offset) - 1
        within, text = squashed_offset - self._squashed_starts[piece], self.pieces[piece]
        if within + 1 == len(self._squashed_pieces[piece]) and text[-1].isalnum() and text.isascii():
            return self.starts[piece] + len(text) - 1
        return self.starts[piece] + original_offset(text, within)

    def occurrences(self, squashed: str, span: Span) -> Iterator["Place"]:
        pieces = self.pieces_in(span)
        at, end = self._squashed_starts[pieces.start] - 1, self._squashed_starts[pieces.stop]
        while squashed and (at := self.squashed.find(squashed, at + 1, end)) >= 0:
            yield self.unsquashed(at, at + len(squashed))

    def pieces_with(self, squashed: str, span: Span) -> Iterator[int]:
        """Where each piece starts that has these letters."""
        pieces, starts = self.pieces_in(span), self._squashed_starts
        at, end = starts[pieces.start], starts[pieces.stop]
        while squashed and (at := self.squashed.find(squashed, at, end)) >= 0:
            piece = bisect_right(starts, at) - 1
            yield self.starts[piece]
            at = starts[piece + 1]

    def pieces_matching(self, finder: AhoCorasick) -> list[int]:
        hits = finder.find_matches_as_indexes(self.squashed, overlapping=True)
        return sorted({bisect_right(self._squashed_starts, start) - 1 for _, start, _ in hits})

    def matches(self, finder: AhoCorasick, span: Span, longest_piece: int) -> Iterator["Place"]:
        pieces, starts = self.pieces_in(span), self._squashed_starts
        low = starts[pieces.start]
        for _, start, end in finder.find_matches_as_indexes(self.squashed[low : starts[pieces.stop]], overlapping=True):
            if len(self.pieces[bisect_right(starts, low + start) - 1]) <= longest_piece:
                yield self.unsquashed(low + start, low + end)

    def tokens(self, span: Span) -> Iterator["Place"]:
        """The words that have a digit."""
        return (Place(self, *found.span()) for found in _TOKEN.finditer(self.text, *span))

    def piece_at(self, offset: int) -> int:
        return (bisect_right(self.starts, offset) or 1) - 1

    def pieces_in(self, span: Span) -> range:
        first = bisect_left(self.starts, span[0])
        if first and self.starts[first - 1] + len(self.pieces[first - 1]) > span[0]:
            first -= 1
        return range(first, bisect_left(self.starts, span[1]))

    def piece(self, number: int) -> "Place":
        return Place(self, self.starts[number], self.starts[number] + len(self.pieces[number]))

    def trimmed(self, start: int, end: int) -> "Place":
        text = self.text[start:end]
        start += len(text) - len(text.lstrip())
        return Place(self, start, start + len(text.strip()))


class Place(Struct, frozen=True, gc=False):
    """A page has thousands, and none is part of a cycle, so the garbage collector need not track them."""

    layer: Layer
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.layer.text[self.start : self.end]

    @property
    def node(self) -> Node:
        return self.layer.nodes[self.layer.piece_at(self.start)]

    @property
    def piece(self) -> "Place":
        return self.layer.piece(self.layer.piece_at(self.start))

    @property
    def line(self) -> "Place":
        text = self.layer.text
        end = text.find("\n", self.end)
        return Place(self.layer, text.rfind("\n", 0, self.start) + 1, len(text) if end < 0 else end)

    @property
    def position(self) -> int:
        """Where it, or the element that holds it, is in the main text."""
        return self.layer.anchors[self.layer.piece_at(self.start)] if self.layer.anchors else self.start

    def overlaps(self, other: "Place") -> bool:
        return self.layer is other.layer and self.start < other.end and other.start < self.end
