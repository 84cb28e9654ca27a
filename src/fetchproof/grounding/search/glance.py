"""A glance at a page's source, to spare reading its attributes when no wanted value can be in them."""

import re
from collections.abc import Collection

from fetchproof.grounding.pages.page import LINKS, holds_content
from fetchproof.grounding.search.needles import Needle
from fetchproof.grounding.search.numbers import spelt_in
from fetchproof.grounding.words import mentions

_FEW = 24
_LOWER = bytes(range(256)).lower()
_NOT_ALPHANUMERIC = bytes(code for code in range(256) if not bytes([code]).isalnum())
_PLAIN_RUN = re.compile(r"[A-Za-z0-9][A-Za-z0-9 ]*")
"""What no page escapes, so that it must stand in the source as it is."""
_NUMBERED_SPACE = re.compile(r"&#(?:x20|160|xA0|xa0);")
_IN_AN_ATTRIBUTE = re.compile(r"""\s([\w:-]+)\s?=\s?(?:"[^"]*|'[^']*|[^\s"'<>]*)\Z""")


def attributes_may_hold(source: str, needles: Collection[Needle]) -> bool:
    if len(needles) > _FEW or any(needle.dates or needle.is_link for needle in needles):
        return True
    if texts := [needle for needle in needles if needle.squashed]:
        plain = _plain(_NUMBERED_SPACE.sub(" ", source))
        if any(all(_plain(run) in plain for run in _PLAIN_RUN.findall(needle.text[:300])) for needle in texts):
            return True
    return any(_is_in_an_attribute(needle, source) for needle in needles if needle.number is not None)


def _plain(text: str) -> bytes:
    return text.encode("utf-8", "ignore").translate(_LOWER, _NOT_ALPHANUMERIC).replace(b"nbsp", b"")


def _is_in_an_attribute(needle: Needle, source: str) -> bool:
    for start in spelt_in(needle, source):
        opening = source.rfind("<", 0, start)
        if source.find(">", opening, start) >= 0 and source.rfind('"', opening, start) < source.rfind(
            ">", opening, start
        ):
            continue
        equals = max(source.rfind('="', opening, start), source.rfind("='", opening, start))
        found = _IN_AN_ATTRIBUTE.search(source, max(opening, (equals if equals > 0 else start) - 60), start)
        name = found[1].lower() if found else ""
        if holds_content(name) and (name not in LINKS or mentions(needle.key, "identifier")):
            return True
    return False
