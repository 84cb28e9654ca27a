"""Records without a container: a heading and its paragraphs, a term and its definitions, rows in turns."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from fetchproof.verification.grounding.layout.bond import Bond
from fetchproof.verification.grounding.layout.grid import come_in_turns
from fetchproof.verification.grounding.layout.likeness import LEADS, around, has_heading, label, like, read_alike
from fetchproof.verification.grounding.pages.tree import HEADINGS, Node

WINDOW = 24
"""How many siblings away a copy is looked for. Looking at all would be quadratic in a long list."""
_LONGEST_RUN = 200


class Runs:
    """Two siblings: the paths from one down to the anchor, and from the other down to the value."""

    def __init__(self, anchor: list[Node], value: list[Node]) -> None:
        self._anchor, self._value = anchor, value
        self._siblings = anchor[0].parent.children if anchor[0].parent else []
        self._in_one_slot = [(n.tag, n.nth) for n in anchor[1:]] == [(n.tag, n.nth) for n in value[1:]]
        self.is_bare = anchor[0].tag not in LEADS and not has_heading(anchor) and not label(anchor[-1])
        """Nothing in its markup sets the anchor off from other text."""

    def _is_copy(self, sibling: Node, path: list[Node]) -> bool:
        return sibling.tag == path[0].tag and like(sibling, path, by_lead=self._in_one_slot) is not None

    def bond(self) -> Bond | None:
        """None where the siblings form no runs."""
        anchor, value = self._anchor, self._value
        own, other = anchor[0], value[0]
        copy = next((n for n in around(own, WINDOW) if n is not other and self._is_copy(n, anchor)), None)
        if copy is None:
            return None
        repeats = any(self._is_copy(node, value) for node in around(other, WINDOW) if node is not own)
        if not repeats and self.is_bare:
            return None
        if own.tag in HEADINGS and not any(step.classes for step in value) and not self._sections_are_alike():
            return None
        if own.tag in LEADS or not repeats or not self._values_lead():
            return self._along(anchor, value, bare=self.is_bare and not any(step.classes for step in anchor))
        return self._along(value, anchor, bare=False)

    def _sections_are_alike(self) -> bool:
        own, end = self._anchor[0], self._value[0].index
        start = next(
            (n.index for n in reversed(self._siblings[max(0, end - WINDOW) : end + 1]) if n.tag == own.tag), None
        )
        return start is None or start == own.index or read_alike(self._section(own.index), self._section(start))

    def _section(self, start: int) -> Iterator[Node]:
        return takewhile(lambda node: node.tag != self._anchor[0].tag, self._siblings[start + 1 : start + WINDOW])

    def _along(self, lead: list[Node], rest: list[Node], *, bare: bool) -> Bond | None:
        """A run starts at each copy of `lead`. Bare text only starts one after a copy of `rest`."""
        start, end = lead[0].index, rest[0].index
        if end < start:
            before = self._siblings[max(0, end - WINDOW) : end]
            return Bond.APART if any(self._is_copy(node, lead) for node in reversed(before)) else None
        may_start = not bare
        for index in range(start + 1, min(end, start + _LONGEST_RUN)):
            if self._is_copy(self._siblings[index], rest):
                may_start = True
            elif may_start and self._is_copy(self._siblings[index], lead):
                return Bond.APART
        if rest[0].tag == "tr" and len(lead[0].children) == len(rest[0].children) > 2 and not come_in_turns(rest[0]):
            return Bond.APART if lead[0].classes == rest[0].classes else Bond.RECORD
        return Bond.RECORD if end - start < _LONGEST_RUN else None

    def _values_lead(self) -> bool:
        first, last = self._siblings[:WINDOW], self._siblings[: -WINDOW - 1 : -1]
        return self._comes_first(first, self._value, self._anchor) and self._comes_first(
            last, self._anchor, self._value
        )

    def _comes_first(self, nodes: Sequence[Node], wanted: list[Node], other: list[Node]) -> bool:
        found = next((node for node in nodes if self._is_copy(node, wanted) or self._is_copy(node, other)), None)
        return found is not None and self._is_copy(found, wanted)
