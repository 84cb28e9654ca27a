"""A document's layers: what a reader sees, and what only a scraper does. The latter are built on demand."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import chain, compress, count, islice, starmap
from operator import attrgetter, not_
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fetchproof.formats.document import Document
from fetchproof.verification.grounding.pages.attributes import LINKS, holds_content
from fetchproof.verification.grounding.pages.data import (
    read_delimited,
    read_lines,
    read_literals,
    read_xml,
    without_markup,
)
from fetchproof.verification.grounding.pages.fragments import as_markup
from fetchproof.verification.grounding.pages.layer import Layer, Origin, Pieces, Place
from fetchproof.verification.grounding.pages.tree import DATA, Element, Node
from fetchproof.verification.grounding.squashing import tidy

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_UNSEEN = ("script", "style", "iframe", "noembed", "noframes")
_STATED_ADDRESSES = (('link[rel="canonical" i]', "href"), ('meta[property="og:url"]', "content"))
_NUMBERED_AT_ONCE = 256
_LAYOUT_META = re.compile(r"viewport|width|height|color|verif|token|csrf", re.IGNORECASE)
_TEMPLATES = re.compile(r"template|html|tmpl|css")
_TEMPLATE_TAG = re.compile(r"<(/?)template\b", re.IGNORECASE)


class Page:
    """JSON, XML, a script or plain text: a single layer."""

    def __init__(self, document: Document, root: Node, main: Layer) -> None:
        self.document = document
        self.root = root
        self.main = main

    @property
    def address(self) -> str:
        """The URL that the page was served from, as far as it is known."""
        return self.document.url

    @property
    def base(self) -> str:
        return self.address

    @property
    def language(self) -> str:
        return self.document.language or ""

    @cached_property
    def heading(self) -> str:
        """What the page is about: its one main heading, or the name of its one top object."""
        node = self.root
        for _ in range(4):
            for child in node.children:
                if child.tag.lower() in ("name", "title") and (name := tidy(child.full_text())):
                    return name
            if len(inner := [child for child in node.children if child.children]) != 1:
                break
            node = inner[0]
        return ""

    @property
    def title(self) -> str:
        return ""

    def hidden(self, worth_reading: Callable[[str], bool], *, attributes: bool) -> Iterator[Layer]:
        """The further layers, cheapest first. A script is parsed only where `worth_reading` its source."""
        yield from ()

    def absolute(self, link: str) -> str:
        try:
            return urljoin(self.base, link.strip())
        except ValueError:
            return link

    def close(self) -> None:
        """Free the tree now."""


class HtmlPage(Page):
    root: Element

    def __init__(self, document: Document, markup: str) -> None:
        # A parser keeps a template's content out of the tree, but scripts and scrapers read it.
        self.markup = _TEMPLATE_TAG.sub(r"<\1x-template", markup) if "<template" in markup else markup
        self.encoded = self.markup.encode("utf-8", "ignore")
        self.tree = LexborHTMLParser(self.encoded)
        # Each query walks the whole tree, so there is one for all of these.
        found = defaultdict(list)
        for element in self.tree.css(f":is({', '.join(_UNSEEN)}, pre, h1)"):
            found[element.tag].append(element)
        self._scripts = [(script, script.text()) for script in found["script"]]
        self._headings = found["h1"]
        for holder in chain.from_iterable(found[tag] for tag in _UNSEEN):
            _empty(holder)
        for block in found["pre"]:
            _break_lines(block)
        top = self.tree.root
        assert top is not None
        self._nodes = list(top.traverse(include_text=True))
        self._texts = [node.text_content for node in self._nodes]
        self._orders_by_id: dict[int, int] = {}
        self._orders = list(compress(count(), self._texts))
        visible = Layer(list(filter(None, self._texts)), self._visible_place, flows=True)
        super().__init__(document, Element(None, top, {}), visible)

    def _visible_place(self, piece: int) -> Place:
        order = self._orders[piece]
        return Place(self.root.wrap(self._nodes[order]), order)

    def _first(self, selector: str, attribute: str) -> str:
        found = self.tree.css_first(selector)
        return (found.attrs.get(attribute) or "").strip() if found else ""

    @cached_property
    def address(self) -> str:
        if not self.document.url.startswith("file:"):
            return self.document.url
        stated = starmap(self._first, _STATED_ADDRESSES)
        return next((url for url in stated if url.startswith("http")), self.document.url)

    @cached_property
    def base(self) -> str:
        try:
            return urljoin(self.address, self._first("base[href]", "href"))
        except ValueError:
            return self.address

    @property
    def language(self) -> str:
        return self.root.attribute("lang") or super().language

    @cached_property
    def heading_nodes(self) -> list[Element]:
        return [self.root.wrap(heading) for heading in self._headings]

    @cached_property
    def main_headings(self) -> list[str]:
        return [text for heading in self._headings if (text := tidy(heading.text(separator=" ")))]

    @cached_property
    def heading(self) -> str:
        return self.main_headings[0] if len(self.main_headings) == 1 else ""

    @cached_property
    def title(self) -> str:
        found = self.tree.css_first("title")
        return tidy(found.text()) if found else ""

    @cached_property
    def linked_data(self) -> list[tuple[LexborNode, str]]:
        """Each JSON-LD script, with its source."""
        return [found for found in self._scripts if "ld+json" in (found[0].attrs.get("type") or "").lower()]

    def hidden(self, worth_reading: Callable[[str], bool], *, attributes: bool) -> Iterator[Layer]:
        embedded: list[tuple[LexborNode, str]] = []
        if attributes:
            layer, embedded = self._attributes()
            yield layer
        pieces = Pieces()
        for script, source in self._scripts:
            kind = (script.attrs.get("type") or "").lower()
            if source and not _TEMPLATES.search(kind) and worth_reading(source):
                self._read_script(script, source, pieces, "data" if "ld+json" in kind else "script")
        for holder, source in embedded:
            if worth_reading(source):
                self._read_script(holder, source, pieces, "script")
        yield pieces.layer()

    def _read_script(self, holder: LexborNode, source: str, pieces: Pieces, origin: Origin) -> None:
        root = Node(self.root.wrap(holder), DATA)
        read_literals(source, root, pieces, origin, self._order_of(holder))

    def _order_of(self, holder: LexborNode) -> int:
        """Nodes are numbered only as far as needed: most data stands in the head."""
        known = self._orders_by_id
        while holder.mem_id not in known and (more := self._nodes[len(known) : len(known) + _NUMBERED_AT_ONCE]):
            known.update(zip(map(attrgetter("mem_id"), more), count(len(known))))
        return known.get(holder.mem_id, 0)

    def _attributes(self) -> tuple[Layer, list[tuple[LexborNode, str]]]:
        """The attributes that hold text or links, and those that hold JSON."""
        kept = [
            (order, name, value or "")
            for order in compress(count(), map(not_, self._texts))
            for name, value in self._nodes[order].attributes.items()
            if holds_content(name)
        ]
        texts = [text for _, _, text in kept]
        embedded = []
        for piece in [piece for piece, text in enumerate(texts) if ";" in text or "<" in text or "{" in text]:
            order, _, text = kept[piece]
            if is_json := text[0] in "{[":
                embedded.append((self._nodes[order], text))
            texts[piece] = "" if is_json or text.startswith("data:") else without_markup(text)
        return Layer(texts, lambda piece: self._attribute_place(*kept[piece][:2]), flows=False), embedded

    def _attribute_place(self, order: int, name: str) -> Place:
        node = self.root.wrap(self._nodes[order])
        if node.tag == "meta" and _LAYOUT_META.search(node.attribute("name") + node.attribute("property")):
            return Place(node, order, "script", "style")
        if name == "name" and "-" not in node.tag:
            # Only a custom element's name is content. Those of inputs and meta tags are machinery.
            return Place(node, order, "script", "style")
        return Place(node, order, "link" if name in LINKS else "attribute", name)

    def close(self) -> None:
        self.root.release()
        self.__dict__.clear()


def _empty(holder: LexborNode) -> None:
    while (child := holder.first_child) is not None:
        child.decompose(recursive=False)


def _break_lines(block: LexborNode) -> None:
    """Give each line of plain preformatted text a node of its own."""
    inner = [part.tag for part in islice(block.traverse(), 3)]
    if inner in (["pre"], ["pre", "code"]):
        block.inner_html = (block.inner_html or "").replace("\n", "\n<br>")


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])


def open_page(document: Document) -> Page:
    if document.media == "markdown":
        return HtmlPage(document, _markdown().render(document.text))
    if document.media == "html":
        return HtmlPage(document, document.text)
    if document.media == "json" and (markup := as_markup(document.text)):
        return HtmlPage(document, markup)
    root, pieces = Node(None, DATA), Pieces()
    if document.media == "text":
        if not read_delimited(document.text, root, pieces):
            read_lines(document.text, root, pieces)
            return Page(document, root, pieces.layer(flows=True))
    elif document.media != "xml":
        read_literals(document.text, root, pieces, "data" if document.media == "json" else "script")
    elif not read_xml(document.text, root, pieces):
        return HtmlPage(document, document.text)
    return Page(document, root, pieces.layer())
