"""One tree for HTML, JSON, XML and plain text, so that records are told apart in one way."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, wraps
from typing import Any, TypeVar

from selectolax.lexbor import LexborNode

from fetchproof.verification.grounding.words import listed

TEXT = "#text"
ITEM = "[]"
DATA = "#data"
"""The top of a document of data, or of the data in a script or an attribute."""
KEY = "#key"
"""A key that is itself a value, as in `{"QL-20417": {...}}`. Its parent is the member that it names."""
CELLS = ("td", "th")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_Fact = TypeVar("_Fact")
_NUMBERED = re.compile(r"\d+")
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)


class Node:
    """A container or a piece of text. This class holds data (JSON, XML, lines); Element wraps HTML."""

    __slots__ = ("_children", "_index", "_nth", "depth", "facts", "parent", "step", "tag", "text")
    is_data = True

    def __init__(self, parent: "Node | None", tag: str, text: str = "", step: str = "") -> None:
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.tag = tag
        self.text = text
        self.step = step
        self._children: list[Node] | None = None
        self._index = self._nth = -1
        self.facts: dict[object, Any] | None = None

    def add(self, tag: str, text: str = "", step: str = "") -> "Node":
        child = Node(self, tag, text, step)
        if self._children is None:
            self._children = []
        self._children.append(child)
        return child

    @property
    def children(self) -> list["Node"]:
        return self._children or []

    @property
    def classes(self) -> frozenset[str]:
        return frozenset()

    def attribute(self, name: str) -> str:
        return ""

    @property
    def index(self) -> int:
        """The position among all siblings."""
        if self._index < 0:
            self._number_siblings()
        return self._index

    @property
    def nth(self) -> int:
        """The position among siblings with the same tag."""
        if self._index < 0:
            self._number_siblings()
        return self._nth

    def _number_siblings(self) -> None:
        self._index = self._nth = 0
        counts: dict[str, int] = {}
        for index, sibling in enumerate(self.parent.children if self.parent else ()):
            sibling._index = index
            sibling._nth = counts[sibling.tag] = counts.get(sibling.tag, -1) + 1

    def lineage(self) -> Iterator["Node"]:
        """This node, then each ancestor."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def within(self, *tags: str) -> "Node | None":
        node: Node | None = self
        while node and (node.tag not in tags or node.is_data):
            node = node.parent
        return node

    def holds(self, other: "Node") -> bool:
        while other.depth > self.depth and other.parent:
            other = other.parent
        return other is self

    def descendants(self) -> Iterator["Node"]:
        pending = [iter((self,))]
        while pending:
            if (node := next(pending[-1], None)) is None:
                pending.pop()
            else:
                yield node
                pending.append(iter(node.children))

    def texts(self) -> Iterator["Node"]:
        return (node for node in self.descendants() if node.text)

    def full_text(self) -> str:
        return " ".join(node.text for node in self.texts())

    def selector(self) -> str:
        """A JSON Pointer, an XPath or a line number; for data inside HTML, after the CSS selector of its holder."""
        steps: list[str] = []
        for node in self.lineage():
            if not node.is_data:
                return f"{node.selector()} {''.join(reversed(steps))}".strip()
            steps.append(node.step)
        return "".join(reversed(steps))


class Element(Node):
    """An HTML element or text node. Wrappers are made on demand, so only the surroundings of a hit cost time."""

    __slots__ = ("_classes", "_known", "raw")
    is_data = False

    def __init__(self, parent: "Element | None", raw: LexborNode, known: dict[int, "Element"]) -> None:
        text = raw.text_content
        Node.__init__(self, parent, (raw.tag or "") if text is None else TEXT, text or "")
        self.raw = raw
        self._known = known
        self._classes: frozenset[str] | None = None if text is None else frozenset()
        known[raw.mem_id] = self

    def wrap(self, raw: LexborNode) -> "Element":
        """The one wrapper of any node of this document."""
        missing = []
        above: LexborNode | None = raw
        while above is not None and above.mem_id not in self._known:
            missing.append(above)
            above = above.parent
        node = self if above is None else self._known[above.mem_id]
        for below in reversed(missing):
            node = Element(node, below, self._known)
        return node

    def release(self) -> None:
        """Break the cycles between wrappers, or the parsed page would wait for the garbage collector."""
        for node in self._known.values():
            node._children = node.facts = None
        self._known.clear()

    @property
    def children(self) -> list[Node]:
        if self._children is None:
            known = self._known
            self._children = [
                known.get(raw.mem_id) or Element(self, raw, known)
                for raw in self.raw.iter(include_text=True)
                if raw.is_element_node or (raw.text_content or "").strip()
            ]
        return self._children

    @property
    def classes(self) -> frozenset[str]:
        if self._classes is None:
            self._classes = _kinds(self.raw.attrs.get("class") or "")
        return self._classes

    def attribute(self, name: str) -> str:
        return "" if self.tag == TEXT else self.raw.attrs.get(name) or ""

    def full_text(self) -> str:
        return self.text or self.raw.text(separator=" ")

    def selector(self) -> str:
        steps = []
        for node in self.lineage():
            if node.tag == TEXT:
                continue
            tag = node.tag if _PLAIN_NAME.fullmatch(node.tag) else "*"
            if tag in ("html", "head", "body"):
                steps.append(tag)
                break
            steps.append(f"{tag}:nth-of-type({node.nth + 1})" if node.nth else tag + _first_of_several(node))
        return " > ".join(reversed(steps))


def _first_of_several(node: Node) -> str:
    siblings = node.parent.children if node.parent else []
    return ":nth-of-type(1)" if any(other.tag == node.tag and other is not node for other in siblings) else ""


@lru_cache(maxsize=4096)
def _kinds(classes: str) -> frozenset[str]:
    """The classes that say what an element is, not which one or in what state."""
    return frozenset(_NUMBERED.sub("", classes).split()) - listed("state_class")


def remembered(compute: Callable[[Node], _Fact]) -> Callable[[Node], _Fact]:
    """Cache a fact on the node itself, so that it goes when the page does."""

    @wraps(compute)
    def recall(node: Node) -> _Fact:
        if node.facts is None:
            node.facts = {}
        if compute not in node.facts:
            node.facts[compute] = compute(node)
        fact: _Fact = node.facts[compute]
        return fact

    return recall


def fork(first: Node, second: Node) -> tuple[list[Node], list[Node]]:
    """The two paths down from the lowest common ancestor, without it. That ancestor's own path is empty."""
    left: list[Node] = []
    right: list[Node] = []
    while first is not second:
        if first.depth >= second.depth and first.parent:
            left.append(first)
            first = first.parent
        elif second.parent:
            right.append(second)
            second = second.parent
    return left[::-1], right[::-1]
