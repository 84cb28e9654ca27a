"""A page's repetition of what it was asked. "No results for X" is no evidence of X."""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from urllib.parse import parse_qsl, unquote_plus

from ahocorasick_rs import AhoCorasick, MatchKind

from fetchproof.replies.pointers import leaves
from fetchproof.verification.grounding.layout.relations import Layout
from fetchproof.verification.grounding.pages.layer import Place
from fetchproof.verification.grounding.pages.page import Page
from fetchproof.verification.grounding.pages.tree import HEADINGS, ITEM, TEXT, Node
from fetchproof.verification.grounding.search.needles import Hit, Needle
from fetchproof.verification.grounding.squashing import squash
from fetchproof.verification.grounding.words import listed, mentions, name_words

_INLINE = frozenset((TEXT, "b", "i", "em", "strong", "span", "q", "mark", "code", "u"))
_SEARCH_PATH = re.compile(r"/(?:search|find|suche|recherche)/([^?#]+)")
_SENTENCE_END = re.compile(r"[.!?]\s|[”»]|(?<=\w)\"(?!\w)")
_QUOTED = re.compile("[\"'“‘«„]")
_MONEY = re.compile(r"[$€£¥₹]\s?\d|\d\s?[$€£¥₹]")
_LONGEST_QUERY = 200


@cache
def _phrases() -> AhoCorasick:
    return AhoCorasick(
        sorted(map(squash, listed("echo_phrase") | listed("echo_lead"))), matchkind=MatchKind.LeftmostLongest
    )


class Echoes:
    def __init__(self, page: Page, layout: Layout) -> None:
        self._page, self._layout = page, layout
        self._spans = list(islice(_stated_queries(page), 20))
        asked = [(name, squash(text)) for name, text in _parameters(page)]
        searches = [text for name, text in asked if mentions(name, "search_parameter")]
        self._searched = "\0".join(searches + [squash(page.main.joined[low:high]) for low, high in self._spans])
        self._asked = {text for _, text in asked}
        url = page.document.url
        self._last_part = "" if url.startswith("file:") else squash(unquote_plus(url.rstrip("/").rpartition("/")[2]))

    def repeats(self, needle: Needle, hit: Hit) -> bool:
        place = hit.place
        if place.name == "value" and place.node.tag == "input" and _is_search_box(place.node):
            return True
        if hit.layer is self._page.main and any(low <= hit.start < high for low, high in self._spans):
            return True
        if needle.squashed and needle.squashed == self._last_part and place.origin == "text":
            sentence = _block(place.node).full_text()[:300].lower()
            return any(phrase in sentence for phrase in listed("not_found"))
        if not (self._searched or self._asked) or needle.is_link:
            return False
        text = needle.squashed or squash(hit.layer.joined[hit.start : hit.end])
        searched = bool(text) and text in self._searched
        if not searched and text not in self._asked:
            return False
        return self._repeats_what_was_asked(needle, place, text, searched=searched)

    def _repeats_what_was_asked(self, needle: Needle, place: Place, text: str, *, searched: bool) -> bool:
        if place.origin == "script" and searched and mentions(place.name, "echo_key"):
            return True
        if place.origin in ("data", "script"):
            return _repeats_in_data(place.node, searched=searched)
        if place.origin != "text" or place.node.within("title"):
            return searched or place.origin == "link" or place.node.tag == "input" or place.origin == "text"
        if self._layout.unit(place.node):
            return False
        return _is_about_the_request(place.node, needle) or (searched and not _is_in_a_result(place.node, text))


def _parameters(page: Page) -> Iterator[tuple[str, str]]:
    for url in {page.document.url, page.address}:
        yield from parse_qsl(url.partition("#")[0].partition("?")[2])
        if not url.startswith("file:") and (found := _SEARCH_PATH.search(url)):
            yield "q", unquote_plus(found[1])
    sent = page.document.sent[: 1 << 16]
    try:
        yield from ((pointer, str(value)) for pointer, value in leaves(json.loads(sent or "[]")) if value)
    except (ValueError, RecursionError):
        yield from parse_qsl(sent) or [("q", sent)]


def _stated_queries(page: Page) -> Iterator[tuple[int, int]]:
    """The spans that follow "no results for" and its like."""
    layer = page.main
    for _, low, high in _phrases().find_matches_as_indexes(layer.squashed):
        if high == len(layer.squashed):
            continue
        start = layer.unsquash(low, high)[1]
        first = layer.unsquash(high, high + 1)[0]
        is_a_mere_lead = layer.squashed[low:high] in map(squash, listed("echo_lead"))
        if (
            is_a_mere_lead
            and not _QUOTED.search(layer.joined, start, first)
            and not layer.squashed[low - 1 : low].isdigit()
        ):
            continue
        block = _block(layer.place(layer.piece_at(start - 1)).node)
        end = first
        while end < min(len(layer.joined), start + _LONGEST_QUERY) and block.holds(
            layer.place(layer.piece_at(end)).node
        ):
            end = layer.bounds(end)[1] + 1
        if stop := _SENTENCE_END.search(layer.joined, first, end):
            end = stop.start()
        yield start, end


def _block(node: Node) -> Node:
    return next(above for above in node.lineage() if above.is_data or above.tag not in _INLINE)


def _is_search_box(box: Node) -> bool:
    return box.attribute("type") == "search" or mentions(box.attribute("name"), "search_parameter")


def _repeats_in_data(node: Node, *, searched: bool) -> bool:
    keys = [above.tag for above in node.lineage()][:-2]
    if any(mentions(key, "echo_key") for key in keys[:3]) and ITEM not in keys[1:]:
        return True
    return searched and ITEM not in keys[1:] and len(keys) < 3


def _is_about_the_request(node: Node, needle: Needle) -> bool:
    words = name_words(_block(node).full_text()[:300].lower()) - name_words(needle.text.lower())
    return not words.isdisjoint(listed("echo_word") - {"no"} if ":" in node.text else listed("echo_word"))


def _is_in_a_result(node: Node, query: str) -> bool:
    if any(mentions(above.attribute("class"), "echo_key") for above in islice(node.lineage(), 2)):
        return False
    if link := node.within("a"):
        return query not in squash(unquote_plus(link.attribute("href").partition("?")[2]))
    if node.within("nav", "form", "h1"):
        return False
    named = any(
        name_words(above.attribute("class")) & (listed("name") | listed("code")) for above in islice(node.lineage(), 3)
    )
    priced = not query.isdecimal() and _MONEY.search(_block(node).full_text()[:300]) is not None
    return named or priced or node.within("td", "li", "dt", "dd", "article", *HEADINGS) is not None
