"""All of a claim's values, looked for in one pass over each layer of a page."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from decimal import Decimal
from functools import cache, lru_cache

from ahocorasick_rs import AhoCorasick, Implementation

from fetchproof.replies.numbers import currency_signs
from fetchproof.verification.grounding.pages.layer import Layer
from fetchproof.verification.grounding.pages.page import Page
from fetchproof.verification.grounding.search.dates import DateFinder
from fetchproof.verification.grounding.search.links import LinkFinder
from fetchproof.verification.grounding.search.months import MonthFinder
from fetchproof.verification.grounding.search.needles import Hit, Needle
from fetchproof.verification.grounding.search.noise import is_content, may_be_content
from fetchproof.verification.grounding.search.numbers import (
    digits_key,
    number_hits,
    page_mark,
    spelling,
    spellings,
    spelt_in,
)
from fetchproof.verification.grounding.search.text import text_hit
from fetchproof.verification.grounding.squashing import SEPARATOR, squash
from fetchproof.verification.grounding.words import name_words

IsOpen = Callable[[Needle], bool]

_KEY_BEFORE = re.compile(r"""(?<![\w$-])([\w$-]*+)\\?["']?\s*([:=\[,])\s*\\?["']?[^\w\s"']{0,2}\Z""")
_ESCAPED_SPACE = re.compile(r"\\[nrt]")
_ENTITY = re.compile(r"&(?:amp;)?#?\w{2,8};")
_TAG = re.compile(r"<[\\/]*[a-z][^<>]{0,200}>")
_unescape = lru_cache(maxsize=1024)(html.unescape)
_FEW_NUMBERS = 8
_PREFIX = 48
"""Only the start of a long text goes into the automaton, which keeps it small and quick to build."""


class Searcher:
    def __init__(self, needles: Collection[Needle]) -> None:
        patterns: dict[str, tuple[list[Needle], list[Needle]]] = defaultdict(lambda: ([], []))
        for needle in needles:
            if needle.squashed:
                crowded = len(patterns[needle.squashed[:_PREFIX]][0]) > 3
                patterns[needle.squashed if crowded else needle.squashed[:_PREFIX]][0].append(needle)
            for spelt in spellings(needle.number) if needle.number is not None else ():
                patterns[spelt][1].append(needle)
        self._patterns = list(patterns.values())
        """For each pattern, the needles that are looked for as text, and those that are numbers."""
        self._automaton = AhoCorasick(list(patterns), store_patterns=False, implementation=Implementation.ContiguousNFA)
        self._signs = [(needle, sign) for needle in needles for sign in _signs(needle)]
        self._dates = DateFinder(needles)
        self._months = MonthFinder(needles)
        self._links = LinkFinder(needles)

    def hits(self, page: Page, layer: Layer, is_open: IsOpen) -> Iterator[tuple[Needle, Hit]]:
        """Each place in a layer where a needle that `is_open` stands."""
        for needle, hit in self._candidates(page, layer, is_open):
            if is_open(needle) and is_content(needle, hit):
                yield needle, hit

    def _candidates(self, page: Page, layer: Layer, is_open: IsOpen) -> Iterator[tuple[Needle, Hit]]:
        if layer is page.main:
            yield from self._links.own_address(page)
            yield from self._sign_hits(layer)
        texts, numbers, offsets = self._matches(layer.squashed, is_open)
        for needle, start in texts:
            if (layer.flows or not needle.is_link) and (
                hit := text_hit(needle, layer, *layer.unsquash(start, start + len(needle.squashed)))
            ):
                yield needle, hit
        yield from number_hits(layer, offsets, numbers, cache(lambda: page_mark(page.main.joined, page.language)))
        yield from self._dates.hits(layer, page.language)
        yield from self._months.hits(layer)
        yield from self._links.hits(layer, page)

    def _matches(
        self, squashed: str, is_open: IsOpen
    ) -> tuple[list[tuple[Needle, int]], dict[str, list[Needle]], list[int]]:
        """The texts with their offsets, the numbers by their digits, and the offsets of all of those."""
        starts = defaultdict(list)
        for pattern, start, _ in self._automaton.find_matches_as_indexes(squashed, overlapping=True):
            starts[pattern].append(start)
        texts, offsets = [], []
        numbers: dict[str, list[Needle]] = defaultdict(list)
        for pattern, found in starts.items():
            as_text, as_number = self._patterns[pattern]
            for needle in filter(is_open, as_text):
                texts += [(needle, start) for start in found if squashed.startswith(needle.squashed, start)]
            if wanted := list(filter(is_open, as_number)):
                numbers[digits_key(spelling(wanted[0].number or Decimal()))] += wanted
                offsets += found
        return texts, {digits: list(dict.fromkeys(wanted)) for digits, wanted in numbers.items()}, offsets

    def _sign_hits(self, layer: Layer) -> Iterator[tuple[Needle, Hit]]:
        """Values without a letter or a digit, like `€` and `★★★`."""
        for needle, sign in self._signs:
            edge = re.escape(sign[0])
            for found in (
                re.finditer(f"(?<!{edge}){re.escape(sign)}(?!{edge})", layer.joined) if sign in layer.joined else ()
            ):
                yield needle, Hit(layer.place(layer.piece_at(found.start())), layer, *found.span())

    def may_hold(self, source: str, is_open: IsOpen) -> bool:
        """A quick test of a script's source, which errs only towards yes."""
        if self._dates.may_hold(source, is_open) or self._links.may_hold(source):
            return True
        plain = source
        if "\\" in source and "\\u" in source:  # One character is found far faster than two.
            plain = source.encode("raw_unicode_escape").decode("raw_unicode_escape", "replace")
        texts, numbers, _ = self._matches(squash(_as_read(plain)), is_open)
        wanted = [needle for needles in numbers.values() for needle in needles]
        return bool(texts) or len(wanted) > _FEW_NUMBERS or any(_is_a_literal(needle, plain) for needle in wanted)


def _signs(needle: Needle) -> list[str]:
    if "currency" in name_words(needle.key) and len(needle.text) == 3:
        return [sign for sign, codes in currency_signs().items() if needle.text.upper() in codes and not squash(sign)]
    return [needle.text] if needle.text and not needle.squashed and needle.number is None else []


def _as_read(source: str) -> str:
    if "\\" in source:
        source = _ESCAPED_SPACE.sub(" ", source)
    if "&" in source:
        source = _ENTITY.sub(lambda found: _unescape(_unescape(found[0])), source)
    if "<" in source:
        source = _TAG.sub(" ", source)
    return source.replace(SEPARATOR, "")


def _is_a_literal(needle: Needle, source: str) -> bool:
    """Whether the number may be a value in the script, under a key that is not noise."""
    for start in spelt_in(needle, source):
        before = source[max(0, start - 60) : start]
        key = _KEY_BEFORE.search(before.rstrip("0.") if needle.text.startswith("0") else before)
        if key and may_be_content(needle, key[1] if key[2] in ":=" else "", source[max(0, start - 400) : start + 400]):
            return True
    return False
