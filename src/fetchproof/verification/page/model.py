"""A document as layers: what a reader sees, and what only a scraper does. The latter are built on demand."""

import re
import sys
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache, cached_property, lru_cache
from itertools import accumulate, islice
from urllib.parse import urlsplit

from ahocorasick_rs import AhoCorasick
from msgspec import Struct
from selectolax.lexbor import LexborNode

from fetchproof.values.dates import Date, Time
from fetchproof.values.found import Found, Value, magnitude
from fetchproof.values.locales import Locale, page_locale
from fetchproof.values.money import Money
from fetchproof.values.numbers import FRACTIONS, Number
from fetchproof.values.scanning import scan
from fetchproof.values.urls import resolve_url
from fetchproof.verification.evidence.document import Document
from fetchproof.verification.page.data import read_literals, read_xml, without_markup, wrapped_markup
from fetchproof.verification.page.dom import LOCATION, Dom, text_as_markup
from fetchproof.verification.page.tree import Layer, Lazy, Node, Place, Span
from fetchproof.verification.vocabulary import entries, has_word

LINKS = frozenset(("href", "src", "srcset", "poster", "action", "data-src", "data-srcset", "data-href", "data-url"))
LINK_STARTS = ("http:", "https:", "/")
TIMESTAMP = re.compile(r"1\d{9}(?:\d{3}|\.\d+)?")
"""Unix time, in seconds or milliseconds."""
ADDRESS = "#address"
"""The tag of the page's own URL among its attributes."""

_READABLE = frozenset(("alt", "title", "value", "datetime", "aria-label", "aria-valuenow", "label", "sku", "props"))
_METADATA = 'meta[content], [itemprop]:not([itemscope]), time[datetime], script[type*="ld+json" i]'
_LINE_WITH_NUMBER = re.compile(rf"[\d{FRACTIONS}][^\n]*")
_MACHINE_NUMBER = re.compile(r"-?\d+\.\d+")
_ENGLISH_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_AFTER_COMMA = re.compile(r",(?<=\d,)(\d+)")
_MACHINE_LOCALE = Locale(decimal_mark=".")
_OF_A_VALUE = re.compile(r"price|^(?:score|rating|author|permalink)$|-count$|^created-|^id$")
_NOT_DATA = re.compile(r"template|html|tmpl|css|ld\+json", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"[^\w(]{0,3}\([^\w()]{0,2}[\d.,' ]+\)?\s*")
_MINOR_UNITS = re.compile(r"minor_?unit", re.IGNORECASE)
_WHOLE_PRICE = re.compile(r'"price": ?"?(\d+)(\d\d)[,}"]')
_SCALES = {"in_thousands": Decimal(1000), "in_millions": Decimal(10**6), "in_billions": Decimal(10**9)}
_SHORT_PAGE = 3000
_LONGEST_SIGN = 12
"""A value may start this far before its first digit, with a currency or a month."""
_LONGEST_HIDDEN_VALUE = 200
"""Longer strings of scripts and attributes are searched as text, but not for numbers."""


class Shown(Struct, frozen=True, gc=False):
    """A number, an amount, a quantity, a duration or a date in a page."""

    place: Place
    readings: tuple[Value, ...]
    range_end: str | None


class Page:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._values: dict[tuple[Layer, int], list[Shown]] = {}
        self._selected: dict[str, list[Node]] = {}
        self.root, self.main = Node(None, "", 0), Layer("main", is_data=True)
        markup = _markup_of(document)
        if markup is None and document.media != "xml":
            read_literals(document.text, self.root, self.main)
        elif markup is None and not read_xml(document.text, self.root, self.main):
            markup = document.text
        self._dom = None if markup is None else Dom(markup)
        if self._dom:
            self.root, self.main = self._dom.root, self._dom.text

    def close(self) -> None:
        if self._dom:
            self._dom.close()

    def elements(self, selector: str) -> list[Node]:
        if selector not in self._selected:
            self._selected[selector] = self._dom.select(selector) if self._dom else []
        return self._selected[selector]

    def text_of(self, node: Node) -> str:
        return " ".join(self.main.text[node.start : node.end].split())

    def _stated(self, tag: str, name: str, value: str, wanted: str) -> str:
        """An attribute of the first such element whose attribute `name` has that value."""
        found = (node for node in self.elements(tag) if node.attribute(name).lower() == value)
        return next((node.attribute(wanted).strip() for node in found), "")

    @cached_property
    def address(self) -> str:
        """The URL that the page was served from, as far as it is known."""
        ways = ("link", "rel", "canonical", "href"), ("meta", "property", "og:url", "content")
        given = (self._stated(*way) for way in ways if self.document.url.startswith("file:"))
        return next((url for url in given if url.startswith("http")), self.document.url)

    def absolute(self, link: str) -> str:
        return resolve_url(link, self._base)

    @cached_property
    def _base(self) -> str:
        return resolve_url(next((base.attribute("href") for base in self.elements("base")), ""), self.address)

    @cached_property
    def language(self) -> str:
        given = self.root.attribute("lang") or self.root.attribute("xml:lang") or self.document.language
        return given or self._stated("meta", "http-equiv", "content-language", "content")

    @cached_property
    def locale(self) -> Locale:
        host = ""
        with suppress(ValueError):
            host = urlsplit(self.address).hostname or ""
        return page_locale(self.language, host, self.main.text)

    @cached_property
    def headings(self) -> list[Node]:
        return [node for node in self.elements("h1") if self.text_of(node)]

    @cached_property
    def title(self) -> str:
        return next(map(self.text_of, self.elements("title")), "")

    def values(self, layer: Layer, span: Span, longest_line: int = sys.maxsize) -> list[Shown]:
        """Those that start in the span. Reading values is slow, so each line is read when it is first asked for."""
        start, end = max(span[0], 0), span[1]
        lines = _LINE_WITH_NUMBER.finditer(layer.text, layer.text.rfind("\n", 0, start) + 1, end + _LONGEST_SIGN)
        return [
            shown
            for rest in lines
            if len(rest[0]) <= longest_line
            for shown in self.values_of_line(layer, rest.start())
            if start <= shown.place.start < end
        ]

    def values_of_line(self, layer: Layer, offset: int) -> list[Shown]:
        start = layer.text.rfind("\n", 0, offset) + 1
        if (known := self._values.get((layer, start))) is None:
            text = layer.text[start : layer.text.find("\n", start)]
            is_long = layer.origin in ("script", "attribute") and len(text) > _LONGEST_HIDDEN_VALUE
            is_skipped = is_long or (layer.is_data and text.startswith(LINK_STARTS))
            locale = _MACHINE_LOCALE if layer.is_data and _MACHINE_NUMBER.fullmatch(text) else self.locale
            signs = (1, -1) if not is_skipped and _IN_BRACKETS.fullmatch(text) else (1,)  # A loss, in accounts.
            known = self._values[layer, start] = [
                self._shown(Place(layer, start + found.start, start + found.end), found, signs)
                for found in (() if is_skipped else scan(text, locale))
            ]
        return known

    def _shown(self, place: Place, value: Found, signs: tuple[int, ...]) -> Shown:
        """With the further readings that its surroundings give it."""
        readings, number = value.readings, magnitude(value.readings[0])
        if self.elements("data") and place.node.tag == "data":  # <data value="0.15">15%</data>
            readings += tuple(
                r for found in scan(place.node.attribute("value"), _MACHINE_LOCALE) for r in found.readings
            )
        if place.layer.is_data and TIMESTAMP.fullmatch(place.text):
            at = datetime.fromtimestamp(int(place.text[:10]), UTC)
            readings += (Date(at.year, at.month, at.day, Time(at.hour, at.minute, at.second), 0),)
        if number and isinstance(readings[0], Number | Money):
            factors = [sign * factor for sign in signs for factor in (Decimal(1), *self._factors(place))]
            if _ENGLISH_THOUSANDS.fullmatch(place.text) and number % 1 and self._has_english_commas:
                factors.append(Decimal(1000))
            readings += tuple(Number(number * factor) for factor in factors[1:])
        return Shown(place, readings, value.range_end)

    def _factors(self, place: Place) -> list[Decimal]:
        """Data may keep prices in cents, and a table its figures in thousands."""
        if not place.layer.is_data:
            is_covered = self._stated_scales and (self.main.length < _SHORT_PAGE or place.node.within("td", "dd"))
            return self._stated_scales if is_covered else []
        tag = place.node.tag
        in_cents = place.text.isdecimal() and (
            has_word(tag, "in_cents") or (has_word(tag, "price") and self._has_cents)
        )
        return [Decimal("0.01")] if in_cents else []

    @cached_property
    def _has_english_commas(self) -> bool:
        """Software keeps its commas in any language. Several counts with three decimals are too unlikely."""
        decimals = Counter(map(len, _AFTER_COMMA.findall(self.main.text)))
        return decimals[3] > max(1, decimals[1] + decimals[2]) or self.locale.language == "en"

    @cached_property
    def _has_cents(self) -> bool:
        """The data says that its prices are in cents, or the page shows 8900 as 89.00."""
        source = self.document.text
        given = islice(_WHOLE_PRICE.finditer(source), 20) if not self.main.is_data else ()
        shown = (f"{found[1]}{mark}{found[2]}" in self.main.text for found in given for mark in ".,")
        return bool(_MINOR_UNITS.search(source[:2000])) or any(shown)

    @cached_property
    def _stated_scales(self) -> list[Decimal]:
        text = self.main.text.lower()
        found = _scale_phrases().find_matches_as_indexes(text, overlapping=True)
        whole = {
            text[low:high] for _, low, high in found if not (text[low - 1].isalnum() or text[high : high + 1].isalnum())
        }
        return [size for name, size in _SCALES.items() if not whole.isdisjoint(entries(name))]

    def links(self, span: Span) -> Iterator[Place]:
        """The addresses that the elements in a span of the main text lead to, or that data in it holds."""
        layer = self.attributes if self._dom else self.main
        pieces = map(layer.piece, range(*(bisect_left(layer.anchors or layer.starts, offset) for offset in span)))
        return (at for at in pieces if at.text.startswith(LINK_STARTS) or at.node.tag in LINKS)

    @cached_property
    def metadata(self) -> Layer:
        """What the page states for machines: meta tags, microdata and JSON-LD."""
        layer = Layer("metadata", is_data=True)
        for node in self.elements(_METADATA):
            given = node.attributes
            name = given.get("itemprop") or given.get("property") or given.get("name") or ""
            if node.tag == "script":
                _add_script(node, node.source, layer)
            elif "itemprop" in given or not has_word(name, "layout"):
                text = given.get("content") or given.get("datetime") or given.get("href") or ""
                if not text and len(text := self.text_of(node)) > _LONGEST_HIDDEN_VALUE:
                    continue  # A body or a description is judged where a reader sees it.
                layer.add_member(node, name, without_markup(text))
                layer.anchors.append(node.start)
        return layer

    @cached_property
    def _attributes(self) -> tuple[Layer, list[tuple[Node, str]]]:
        """Those that hold text or links, and those that hold JSON."""
        layer, embedded = Layer("attribute", is_data=True), []
        layer.pieces = [*dict.fromkeys(url for url in (self.document.url, self.address) if url and url[:5] != "file:")]
        names, holders = [ADDRESS] * len(layer.pieces), list[LexborNode | None]([None] * len(layer.pieces))
        layer.anchors = [0] * len(names)
        if dom := self._dom:
            for element, name, text in dom.attributes(_holds_content):
                if name == "name" and "-" not in str(element.tag):
                    continue
                if text[0] in "{[":
                    embedded.append((dom.node(element), text))
                elif text[:5] != "data:" and (name != "id" or text[-4:].isdecimal()):
                    layer.pieces.append(without_markup(text) if "<" in text or ";" in text else text)
                    layer.anchors.append(dom.place_of(element))
                    names.append(name)
                    holders.append(element)
        layer.pieces = [text.replace("\n", " ").replace("\0", " ") for text in layer.pieces]
        *layer.starts, layer.length = accumulate((len(text) + 1 for text in layer.pieces), initial=0)
        layer.parts = ["\n".join(layer.pieces), "\n"]
        layer.nodes = Lazy(lambda at: Node(dom.node(holders[at]) if dom and holders[at] else None, names[at], 0))
        return layer, embedded

    @property
    def attributes(self) -> Layer:
        return self._attributes[0]

    def scripts(self, is_worth_reading: Callable[[str], bool]) -> Layer:
        """The data in scripts and in attributes. Reading it is slow, so the caller picks the sources."""
        layer = Layer("script", is_data=True)
        scripts = (
            (node, node.source) for node in self.elements("script") if not _NOT_DATA.search(node.attribute("type"))
        )
        for node, source in sorted([*scripts, *self._attributes[1]], key=lambda found: found[0].start):
            if source and is_worth_reading(source):
                _add_script(node, source, layer)
        return layer


def stated(node: Node, name: str, text: str) -> Place:
    """A place for what an element states in an attribute that no layer holds."""
    layer = Layer("metadata", is_data=True)
    layer.add_member(node if node.element else Node(None, "", 0), name, text)
    layer.anchors.append(node.start)
    return layer.piece(0)


def _markup_of(document: Document) -> str | None:
    if document.media == "text":
        return text_as_markup(document.text)
    return (
        document.text
        if document.media == "html"
        else wrapped_markup(document.text)
        if document.media == "json"
        else None
    )


@cache
def _scale_phrases() -> AhoCorasick:
    return AhoCorasick([phrase for name in _SCALES for phrase in entries(name)])


def _add_script(holder: Node, source: str, layer: Layer) -> None:
    read_literals(source, Node(holder, "", layer.length), layer)
    layer.anchors += [holder.start] * (len(layer.pieces) - len(layer.anchors))


@lru_cache(maxsize=4096)
def _holds_content(attribute: str) -> bool:
    if attribute in _READABLE or attribute in LINKS or attribute == "name" or _OF_A_VALUE.search(attribute):
        return True
    is_for_scripts = attribute.startswith(("data-", "x-data", ":", "v-bind:")) and attribute != LOCATION
    return is_for_scripts and not has_word(attribute, "layout")
