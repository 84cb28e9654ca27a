"""Refuse absurd nesting and countless parts before a parser meets them: HTML's time grows with the depth squared."""

import re
from collections import Counter
from itertools import islice

from fetchproof.verification.evidence.limits import MAX_MARKUP_DEPTH, MAX_PARTS, check_parts, too_deep

_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1|\Z)|<(/?)([a-z][\w:.-]*+)([^<>]*+)>", re.I | re.S)
_JSON_MARK = re.compile(r'(?:"(?:[^"\\]++|\\.?|(?!))*+"?|[^",\[{}]++|(?!))*+(?:[,\[{}]|\Z)', re.S)
_VOID = frozenset(["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"])
_CLOSED_BY_THE_NEXT = frozenset(["a", "dd", "dt", "form", "li", "option", "p", "td", "th", "tr"])
_SCOPES = frozenset(["dl", "ol", "table", "ul"])
_STRETCH = 8192
_FEW_TAGS = 20_000


def check_json_parts(text: str) -> None:
    """Counts the commas and brackets outside strings. An object counts twice, since it takes the most memory."""
    if len(text) > MAX_PARTS and sum(map(text.count, ",[{}")) > MAX_PARTS:
        check_parts(sum(1 for _ in islice(_JSON_MARK.finditer(text), MAX_PARTS + 1)))


def check_markup_depth(text: str, *, is_xml: bool) -> None:
    """Follows HTML's rules only so far that sloppy pages, which leave tags open, are not taken for deep ones."""
    if _looks_shallow(text):
        return
    closing_tags = text.count("</")
    check_parts(max(text.count("<") - closing_tags, closing_tags))
    elements = _OpenElements()
    for tag in _TAG.finditer(text):
        _, closing, name, attributes = tag.groups()
        name = (name or "").lower()
        closes_itself = name and attributes.endswith("/") and (is_xml or elements.in_drawing)
        if not name or closes_itself or (name in _VOID and not is_xml):
            continue
        if closing or (name in _CLOSED_BY_THE_NEXT and not is_xml):
            elements.close(name)
        if not closing:
            elements.open(name)


def _looks_shallow(text: str) -> bool:
    """A guess from counts alone, since following each tag costs more than parsing the page.

    End tags that close nothing can fool it, so it speaks only for pages too short to stall a parser at any depth.
    """
    starts = range(0, len(text), _STRETCH)
    counts = [text.count("<", start, start + _STRETCH) for start in starts]
    if (to_come := sum(counts)) > _FEW_TAGS:
        return False
    depth = 0
    for start, tags in zip(starts, counts, strict=True):
        if depth + to_come <= MAX_MARKUP_DEPTH:
            break
        closing = text.count("</", start, start + _STRETCH + 1) if tags else 0
        if depth + tags - closing > MAX_MARKUP_DEPTH:
            return False
        depth, to_come = max(0, depth + tags - 2 * closing), to_come - tags
    return True


class _OpenElements:
    def __init__(self) -> None:
        self._names: list[str] = []
        self._scopes: list[Counter[str]] = [Counter()]

    @property
    def in_drawing(self) -> bool:
        return bool(self._scopes[-1]["svg"] or self._scopes[-1]["math"])

    def open(self, name: str) -> None:
        self._names.append(name)
        if name in _SCOPES:
            self._scopes.append(Counter())
        self._scopes[-1][name] += 1
        if len(self._names) > MAX_MARKUP_DEPTH:
            raise too_deep(MAX_MARKUP_DEPTH)

    def close(self, name: str) -> None:
        if not self._scopes[-1][name] and (name in _CLOSED_BY_THE_NEXT or name not in self._names):
            return
        closed = None
        while closed != name:
            closed = self._names.pop()
            self._scopes[-1][closed] -= 1
            if closed in _SCOPES:
                self._scopes.pop()
