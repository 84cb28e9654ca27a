"""A page's repetition of what it was asked. "No results for X" is no evidence of X."""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from urllib.parse import parse_qsl, unquote_plus

from ahocorasick_rs import AhoCorasick

from fetchproof.replies.pointers import leaves
from fetchproof.verification.page.model import ADDRESS, Page
from fetchproof.verification.page.tree import HEADINGS, ITEM, Place, Span
from fetchproof.verification.squashing import squash
from fetchproof.verification.vocabulary import has_word, listed, stems_of

_SEARCH_PATH = re.compile(r"/(?:search|find|suche|recherche)/([^?#]+)")
_SENTENCE_END = re.compile(r"[.!?]\s|[”»\n]|(?<=\w)\"(?!\w)")
_LONGEST_QUERY = 200
_LONGEST_NOTICE = 300


@cache
def _phrases() -> AhoCorasick:
    return AhoCorasick(sorted(listed("echo_phrase")))


class Echoes:
    def __init__(self, page: Page) -> None:
        self._main = page.main
        self._spans = list(islice(_stated_queries(page), 20))
        asked = [(name, squash(text)) for name, text in _parameters(page)]
        self._searched = {text for name, text in asked if has_word(name, "search_parameter")}
        self._searched |= {squash(page.main.text[start:end]) for start, end in self._spans}
        self._asked = self._searched | {text for _, text in asked}
        self._is_denied = False
        if self._asked and not page.main.is_data and page.main.length < 2000:
            self._is_denied = any(
                self._denies(line)
                for line in page.main.text.split("\n")
                if any(a and a in squash(line) for a in self._asked)
            )

    def repeats(self, place: Place) -> bool:
        box = place.node.parent if place.layer is not self._main and place.node.tag == "value" else None
        if (
            box
            and box.tag == "input"
            and (box.attribute("type") == "search" or has_word(box.attribute("name"), "search_parameter"))
        ):
            return True
        if place.layer is self._main and any(start <= place.start < end for start, end in self._spans):
            return True
        if not self._asked or (text := squash(place.text)) not in self._asked:
            return False
        node, is_searched = place.node, text in self._searched
        if node.tag == ADDRESS:
            return is_searched or self._is_denied
        if place.layer.is_data:
            keys = [above.tag for above in node.lineage() if above.element is None][:-2]
            is_in_results = ITEM in keys[1:]
            return not is_in_results and (is_searched or any(has_word(key, "echo_key") for key in keys[:3]))
        if self._denies(place.line.text.replace(place.text, "")):
            return True
        if link := node.within("a"):
            return is_searched and text in squash(unquote_plus(link.attribute("href").partition("?")[2]))
        is_in_result = node.within("td", "li", "dt", "dd", "article", *HEADINGS[1:]) or node.attribute("class")
        return is_searched and bool(node.within("title", "nav", "form", "h1") or not is_in_result)

    @staticmethod
    def _denies(line: str) -> bool:
        words = listed("echo_word") - ({"no"} if ":" in line else set())
        return len(line) < _LONGEST_NOTICE and not stems_of(line.lower()).isdisjoint(words)


def _parameters(page: Page) -> Iterator[tuple[str, str]]:
    for url in {page.document.url, page.address}:
        if not url.startswith("file:"):
            path, _, query = url.partition("#")[0].partition("?")
            yield from parse_qsl(query)
            yield "q" if _SEARCH_PATH.search(path) else "", unquote_plus(path.rstrip("/").rpartition("/")[2])
    sent = page.document.sent[: 1 << 16]
    try:
        yield from ((pointer, str(value)) for pointer, value in leaves(json.loads(sent or "[]")) if value)
    except (ValueError, RecursionError):
        yield from parse_qsl(sent) or [("q", sent)]


def _stated_queries(page: Page) -> Iterator[Span]:
    """The spans that follow "no results for" and its like, in a line that says little else."""
    main = page.main
    for _, low, high in _phrases().find_matches_as_indexes(main.squashed, overlapping=True):
        phrase = main.unsquashed(low, high)
        line = phrase.line
        is_quoted = main.text[phrase.end : phrase.end + 4].lstrip(" :")[:1] in tuple("\"'“‘«„")
        is_notice = (
            phrase.text.lower().startswith(("no", "you")) or main.text[line.start : phrase.start].strip()[:1].isdigit()
        )
        is_notice = is_notice or has_word(main.text[line.start : phrase.start][-30:].lower(), "echo_word")
        if (is_quoted or is_notice) and len(line.text) < _LONGEST_NOTICE:
            stop = _SENTENCE_END.search(main.text, phrase.end + 2, phrase.end + _LONGEST_QUERY)
            yield phrase.end, stop.start() if stop else min(line.end, phrase.end + _LONGEST_QUERY)
