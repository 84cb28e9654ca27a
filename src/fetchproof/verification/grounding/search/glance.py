"""A glance at a page's source, to spare reading its attributes when no wanted value can be in them."""

import re
from collections.abc import Collection

from fetchproof.verification.grounding.pages.attributes import LINKS, holds_content
from fetchproof.verification.grounding.pages.page import HtmlPage
from fetchproof.verification.grounding.search.needles import Needle
from fetchproof.verification.grounding.search.noise import may_be_in_a_link
from fetchproof.verification.grounding.search.numbers import spelt_in
from fetchproof.verification.grounding.squashing import LOWER_CASE

_FEW = 24
_DROPPED = bytes(code for code in range(256) if not bytes([code]).isalnum() and code not in b'<=">')
_NO_TEXT = (b"href", b"src", b"srcset")
_LONGEST_TAG = 10_000
_MOST_PLACES = 300
_PLAIN_WORD = re.compile(r"[a-z0-9]+")
"""What no page escapes, so that it must stand in the source as it is."""
_IN_AN_ATTRIBUTE = re.compile(r"""\s([\w:-]+)\s?=\s?(?:"[^"]*|'[^']*|[^\s"'<>]*)\Z""")


def attributes_may_hold(page: HtmlPage, needles: Collection[Needle]) -> bool:
    if len(needles) > _FEW or any(needle.dates or needle.is_link for needle in needles):
        return True
    if texts := [needle for needle in needles if needle.squashed]:
        plain = _plain(page.encoded)
        if any(_text_may_be_in_a_tag(needle, plain) for needle in texts):
            return True
    return any(_number_is_in_an_attribute(needle, page.markup) for needle in needles if needle.number is not None)


def _plain(source: bytes) -> bytes:
    return source.translate(LOWER_CASE, _DROPPED)


def _text_may_be_in_a_tag(needle: Needle, plain: bytes) -> bool:
    words = [word.encode() for word in _PLAIN_WORD.findall(needle.text[:300].lower())]
    if not words:
        return True
    probe, at = max(words, key=len), -1
    reach = 2 * len(needle.text[:300]) + 40
    for _ in range(_MOST_PLACES):
        if (at := plain.find(probe, at + 1)) < 0:
            return False
        if _is_in_a_tag(needle, plain, at) and _holds_in_order(plain[max(0, at - reach) : at + reach], words):
            return True
    return True


def _is_in_a_tag(needle: Needle, plain: bytes, at: int) -> bool:
    equals = plain.rfind(b'="', max(0, at - _LONGEST_TAG), at)
    if equals < 0 or plain.find(b'"', equals + 2, at) >= 0:
        # Not in double quotes. Other attributes may hold a ">" too, so what follows counts as well.
        opening = plain.rfind(b"<", 0, at)
        closing = plain.find(b">", at, at + _LONGEST_TAG)
        closes_next = closing >= 0 and plain.find(b"<", at, closing) < 0
        if plain.find(b">", opening, at) >= 0 and not closes_next:
            return False
        equals = plain.rfind(b"=", opening, at)
    return equals > 0 and (not plain.endswith(_NO_TEXT, 0, equals) or may_be_in_a_link(needle))


def _holds_in_order(window: bytes, words: list[bytes]) -> bool:
    at = 0
    return all((at := window.find(word, at)) >= 0 for word in words)


def _number_is_in_an_attribute(needle: Needle, source: str) -> bool:
    for start in spelt_in(needle, source):
        opening = source.rfind("<", 0, start)
        if source.find(">", opening, start) >= 0 and source.rfind('"', opening, start) < source.rfind(
            ">", opening, start
        ):
            continue
        equals = max(source.rfind('="', opening, start), source.rfind("='", opening, start))
        found = _IN_AN_ATTRIBUTE.search(source, max(opening, (equals if equals > 0 else start) - 60), start)
        name = found[1].lower() if found else ""
        if holds_content(name) and (name not in LINKS or may_be_in_a_link(needle)):
            return True
    return False
