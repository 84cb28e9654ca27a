"""All of a claim's values, looked for in one pass over each layer of a page."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache

from ahocorasick_rs import AhoCorasick, Implementation

from fetchproof.grounding.folding import SEPARATOR, squash
from fetchproof.grounding.pages.layer import Layer
from fetchproof.grounding.pages.page import Page
from fetchproof.grounding.search.dates import DateFinder
from fetchproof.grounding.search.links import LinkFinder
from fetchproof.grounding.search.needles import Hit, Needle
from fetchproof.grounding.search.noise import is_content
from fetchproof.grounding.search.numbers import digits_key, number_hits, number_key, page_mark
from fetchproof.grounding.search.text import text_hit

IsOpen = Callable[[Needle], bool]

_LITERAL_NUMBER = re.compile(r"""[:=\[,]\s*+\\?["']?[^\w\s"']{0,2}([0-9][0-9.]*+(?:,[0-9]++[0-9.]*+)?)""")
_BETWEEN_WORDS = re.compile(r"</?[a-z][^<>]{0,200}>|&#?\w{2,8};")
_PREFIX = 48
"""Only the start of a long text goes into the automaton, which keeps it small and quick to build."""


class Searcher:
    def __init__(self, needles: Collection[Needle]) -> None:
        by_prefix: dict[str, list[Needle]] = defaultdict(list)
        self._numbers: dict[str, list[Needle]] = defaultdict(list)
        self._signs = [needle for needle in needles if not needle.squashed and needle.number is None and needle.text]
        for needle in needles:
            if needle.squashed:
                crowded = len(by_prefix.get(needle.squashed[:_PREFIX], ())) > 3
                by_prefix[needle.squashed if crowded else needle.squashed[:_PREFIX]].append(needle)
            if needle.number is not None:
                self._numbers[number_key(needle.number)].append(needle)
        self._texts = list(by_prefix.values())
        self._automaton = AhoCorasick(
            list(by_prefix), store_patterns=False, implementation=Implementation.ContiguousNFA
        )
        self._dates = DateFinder(needles)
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
        for needle, start in self._starts(layer.squashed if self._texts else "", is_open):
            if (layer.flows or not needle.is_link) and (
                hit := text_hit(needle, layer, *layer.unsquash(start, start + len(needle.squashed)))
            ):
                yield needle, hit
        if any(is_open(needle) for needles in self._numbers.values() for needle in needles):
            mark = cache(lambda: page_mark(page.main.joined, page.language))
            yield from number_hits(layer, self._numbers, is_open, mark)
        yield from self._dates.hits(layer, page.language)
        yield from self._links.hits(layer, page)

    def _starts(self, squashed: str, is_open: IsOpen) -> Iterator[tuple[Needle, int]]:
        for pattern, start, _ in self._automaton.find_matches_as_indexes(squashed, overlapping=True):
            for needle in self._texts[pattern]:
                if is_open(needle) and squashed.startswith(needle.squashed, start):
                    yield needle, start

    def _sign_hits(self, layer: Layer) -> Iterator[tuple[Needle, Hit]]:
        """Values without a letter or a digit, like `€` and `★★★`."""
        for needle in self._signs:
            edge = re.escape(needle.text[0])
            for found in re.finditer(f"(?<!{edge}){re.escape(needle.text)}(?!{edge})", layer.joined):
                yield needle, Hit(layer.place(layer.piece_at(found.start())), layer, *found.span())

    def may_hold(self, source: str, is_open: IsOpen) -> bool:
        """A quick test of a script's source, which errs only towards yes."""
        if self._dates.may_hold(source) or self._links.may_hold(source):
            return True
        if "\\u" in source:
            source = source.encode("raw_unicode_escape").decode("raw_unicode_escape", "replace")
        for token in set(_LITERAL_NUMBER.findall(source)) if self._numbers else ():
            keys = {digits_key(token), *map(digits_key, token.split(","))}
            if any(is_open(needle) for key in keys for needle in self._numbers.get(key, ())):
                return True
        plain = source.replace("\\n", " ").replace("\\r", " ").replace("\\t", " ").replace(SEPARATOR, " ")
        plain = _BETWEEN_WORDS.sub(lambda found: html.unescape(found[0]) if found[0][0] == "&" else " ", plain)
        return any(self._starts(squash(plain), is_open))
