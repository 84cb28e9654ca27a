"""HTML as a reader sees it: lines of text, with the tree of elements over them."""

import html
import re
from collections.abc import Callable, Iterator
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fetchproof.values.money import SIGN
from fetchproof.values.quantities import unit_named
from fetchproof.verification.page.tree import Layer, Lazy, Node
from fetchproof.verification.vocabulary import has_word

LOCATION = "data-location"
"""It names a place that has no selector of its own: a line of a text, a page of a PDF, a sheet."""
LINE = "x-line"
"""The tag of a line of plain text."""

_FORMATTING = frozenset(("b", "i", "em", "strong", "u", "mark", "font"))
_INLINE = _FORMATTING.union(
    ("a", "abbr", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "img", "ins", "kbd", "label", "nobr"),
    ("q", "s", "samp", "small", "span", "strike", "sub", "sup", "time", "tt", "var", "-comment"),
)
_UNSEEN = frozenset(("script", "style", "iframe", "noembed", "noframes"))
_INDEXED = frozenset(("base", "data", "h1", "link", "meta", "script", "style", "title"))
"""Every page is asked for these, and each search would be another walk of its tree."""
_NOTED = _UNSEEN | _INDEXED
_TEMPLATE_TAG = re.compile(r"<(/?)template\b")
_CENTS = re.compile(r"[€]?\d\d(?![\d.,%]|\s?[^\W\d])")
_REST_OF_NUMBER = re.compile(r"[.,](?:\d|$)")
_LAST_NUMBER = re.compile(r"[\d.,]+$")
_ENDS_AN_AMOUNT = re.compile(rf"\d ?{SIGN}$")
_STARTS_AN_AMOUNT = re.compile(rf"[A-Z]{{3}} ?\d|(?!€\d\d(?![\d.,])){SIGN}\d")
_UNIT_OF_LENGTH = re.compile(r"(?<![^\W\d])(?:[ck]?m|ft|м)$")
_BETWEEN_COLUMNS = re.compile(r"(?<=\d)(?:\t| {2,})(?=\d)")


def text_as_markup(text: str, *, is_numbered: bool = True) -> str:
    """Paragraphs of lines. Columns that spaces set apart must not run together into one number."""
    lines = enumerate(html.escape(_BETWEEN_COLUMNS.sub(" | ", text)).splitlines(), 1)
    named = f' {LOCATION}="line {{}}"' if is_numbered else ""
    return "<p>" + "".join(
        f"<{LINE}{named.format(at)}>{line}</{LINE}>" if line.strip() else "<p>" for at, line in lines
    )


class Element(Node):
    """Most elements of a page are never looked at, so each is made when it, or one inside it, is asked for."""

    element: LexborNode

    def __init__(self, dom: "Dom", element: LexborNode, parent: Node | None) -> None:
        self._dom, self.element, self.tag, self.step = dom, element, element.tag or "", ""
        self.parent, self.attributes, self.start = parent, element.attributes, dom.offsets[element.mem_id]
        after = parent and element.next
        self.end = dom.offsets[after.mem_id] if after else parent.end if parent else dom.text.length

    @cached_property
    def children(self) -> list[Node]:  # type: ignore[override]
        return [self._dom.node(child) for child in self.element.iter() if child.is_element_node]

    def select(self, selector: str) -> list[Node]:
        return list(map(self._dom.node, self.element.css(selector)))


class Dom:
    def __init__(self, markup: str) -> None:
        # A parser keeps a template's content out of the tree, but scripts and scrapers read it.
        self._tree = LexborHTMLParser(_TEMPLATE_TAG.sub(r"<\1x-template", markup) if "<template" in markup else markup)
        self._tree.strip_tags(["svg"], recursive=True)
        for block in reversed(self._tree.tags("pre")):
            block.inner_html = text_as_markup(block.text(), is_numbered=False)
        assert self._tree.root is not None
        self.offsets: dict[int, int] = {}
        self._nodes: dict[int, Node] = {}
        self._indexed: dict[str, list[LexborNode]] = {tag: [] for tag in _NOTED}
        self.text = Layer("main", is_data=False)
        self._read(self._tree.root)
        self.root = self.node(self._tree.root)

    def node(self, element: LexborNode | None) -> Node:
        node, unknown = None, []
        while element and not (node := self._nodes.get(element.mem_id)):
            unknown.append(element)
            element = None if element.tag == "html" else element.parent
        while unknown:
            element = unknown.pop()
            node = self._nodes[element.mem_id] = Element(self, element, node)
        assert node is not None
        return node

    def select(self, selector: str) -> list[Node]:
        if selector in _INDEXED:
            return list(map(self.node, self._indexed[selector]))
        found = self._tree.tags(selector) if selector.isalnum() else dict.fromkeys(self._tree.css(selector))
        return list(map(self.node, found))

    def attributes(self, is_wanted: Callable[[str], bool]) -> Iterator[tuple[LexborNode, str, str]]:
        for node in self.root.element.traverse() if self.root.element else ():
            for name, text in node.attributes.items():
                if text and is_wanted(name):
                    yield node, name, text

    def place_of(self, element: LexborNode) -> int:
        """An empty element that ends a record has no room in its text, so it is placed just before."""
        offset = self.offsets[element.mem_id]
        if element.first_child is not None or element.tag not in _INLINE:
            return offset
        after, has_room = element.next, element.tag == "img" and self.text.text[offset - 1] == "\n"
        is_last = after is None or (after.next is None and (after.text_content or "").isspace())
        return offset - (is_last and not has_room)

    def close(self) -> None:
        """Nodes refer to each other, so they would otherwise wait for the garbage collector."""
        for node in self._nodes.values():
            node.parent = node.element = None
        self.__dict__.clear()

    def _read(self, top: LexborNode) -> None:
        layer, offsets = self.text, self.offsets
        write, holders = layer.parts.append, list[LexborNode]()
        size = 0
        gap = "\n"  # What separates the next text from the last: a line feed, a space or nothing.
        is_unseen = False
        for node in top.traverse(include_text=True):
            offsets[node.mem_id] = size
            if (text := node.text_content) is None:
                is_unseen = False
                if (tag := node.tag) in _NOTED:
                    is_unseen = tag in _UNSEEN and node.first_child is not None
                    self._indexed[tag].append(node)
                # A picture that starts a line gets room in the text, so that it is inside its record.
                if tag not in _INLINE or (tag == "img" and gap == "\n"):
                    write(gap := "\n")
                    size += 1
                elif tag == "img":
                    gap = gap or " "
            elif is_unseen or not (tidy := text.strip()):
                gap, is_unseen = gap or " ", False
            else:
                tidy = tidy if tidy.isprintable() and "  " not in tidy else " ".join(tidy.split())
                spaced = bool(gap) or text[0].isspace()
                if (joint := "" if gap == "\n" else _joint(layer.pieces, holders[-1], node, tidy, spaced)) is not None:
                    write(joint + tidy)
                    layer.pieces.append(tidy)
                    layer.starts.append(size + len(joint))
                    holders.append(node)
                    size += len(joint) + len(tidy)
                    gap = " " if text[-1].isspace() else ""
        write("\n")
        layer.length = size + 1
        layer.nodes = Lazy(lambda piece: self.node(holders[piece].parent))


def _joint(pieces: list[str], last_node: LexborNode, node: LexborNode, text: str, spaced: bool) -> str | None:
    """What a reader sees between two pieces. Style sheets set apart most elements that touch in the source.

    None for a unit that is given twice, once for screen readers: `1 hour hr`.
    """
    last, before, holder = pieces[-1], last_node.parent, node.parent
    assert before is not None and holder is not None
    if before.mem_id != holder.mem_id and _block_of(before) != _block_of(holder):
        return "\n"
    if last[-1].isdigit():
        if _REST_OF_NUMBER.match(text) and (not spaced or len(text) < 6):
            return ""
        if _CENTS.match(text) and (holder.tag == "sup" or _holds_cents(holder, before, pieces)):
            whole = _LAST_NUMBER.search(last)
            return "" if text[0] == "€" else "," if whole and "." in whole[0] else "."
        if text[:3].isdigit() and before.parent == holder.parent and _are_unlike(before, holder, text):
            return "  "  # Two numbers, and not the thousands of one.
        if _STARTS_AN_AMOUNT.match(text) and before.mem_id != holder.mem_id:
            return "  "  # The currency is the next number's.
    elif last[-1] in ".," and text[0].isdigit() and (len(last) == 1 or last[-2].isdigit()):
        is_cents = holder.tag == "sup" or (len(last) == 1 and len(text) <= len("99 EUR") and "-" not in text)
        ends_a_sentence = last.count(" ") > 2
        return "" if is_cents or not (spaced or ends_a_sentence) else " "
    elif text[0].isdigit() and _ENDS_AN_AMOUNT.search("".join(pieces[-2:])[-3:]) and len(text) > 2:
        return " "
    elif text in ("2", "3") and holder.tag == "sup" and _UNIT_OF_LENGTH.search(last):
        return ""
    elif text[0] == last[0] and _repeats_unit(pieces, text):
        return None
    if spaced or not (last[-1].isalnum() and text[0].isalnum()):
        starts_anew = (text[0].isalpha() and last[-1] in "-.:%") or (text[0] in "-−" and text[-1] == "%")
        return " " * (spaced or (starts_anew and before.mem_id != holder.mem_id))
    continues = text[0].islower() if last[-1].isalpha() else text[0].isdigit()
    return "" if continues and (_formats(holder, before) or _formats(before, holder)) else " "


def _holds_cents(holder: LexborNode, before: LexborNode, pieces: list[str]) -> bool:
    """By its class, or as the last of three like elements: the sign, the whole amount and two digits."""
    is_after_a_sign = len(pieces) > 1 and re.fullmatch(SIGN, pieces[-2]) and before.text() == pieces[-1]
    is_third = is_after_a_sign and holder.tag == before.tag and holder.prev == before and len(holder.text()) == 2
    return bool(is_third) or has_word(holder.attrs.get("class") or "", "cents")


def _are_unlike(before: LexborNode, holder: LexborNode, text: str) -> bool:
    is_counted = text[3:4] == " " and len(text) > len("999 EUR")
    return before.tag != holder.tag or (is_counted and before.attrs.get("class") != holder.attrs.get("class"))


def _block_of(element: LexborNode) -> int:
    while element.tag in _INLINE and (parent := element.parent):
        element = parent
    return element.mem_id


def _formats(inner: LexborNode, outer: LexborNode) -> bool:
    """`<b>Wid</b>get` is one word, and so is a word that a comment splits."""
    is_inside = inner.parent is not None and inner.parent.mem_id == outer.mem_id
    return inner.mem_id == outer.mem_id or (is_inside and inner.tag in _FORMATTING and "class" not in inner.attrs)


def _repeats_unit(pieces: list[str], text: str) -> bool:
    is_unit = len(text) < 10 and len(pieces) > 1 and pieces[-2].isdecimal()
    return is_unit and (text == pieces[-1] or unit_named(text) == (unit_named(pieces[-1]) or ""))
