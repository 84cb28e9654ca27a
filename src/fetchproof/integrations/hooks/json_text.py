"""Add to and take from JSON as text, so that its layout and comments stay and a removal undoes an addition exactly."""

import json
import re
from typing import Any, NamedTuple

_COMMENT = re.compile(r'("(?:\\.|[^"\\])*")|//[^\r\n]*|/\*.*?\*/|\ufeff', re.S)
_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Item(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def parse(text: str) -> Any:
    return json.loads(_blanked(text))


def append(text: str, path: list[str], key: str | None, value: object) -> str:
    """Add a member to the object at `path`, or with no key an item to the list there."""
    plain = _blanked(text)
    opening = _find(plain, path)
    items = _items(plain, opening)
    indented = re.search(r'^([ \t]+)"', plain, re.M)
    step, newline = indented[1] if indented else "  ", "\r\n" if "\r\n" in text else "\n"
    # An empty container on two lines is one that `remove` may take away with its last item.
    shown = json.dumps(value, indent=step) if value else "\n".join(json.dumps(value))
    added = f"\n{json.dumps(key)}: {shown}" if key else f"\n{shown}"
    added = added.replace("\n", newline + step * (len(path) + 1))
    at = items[-1].end if items else opening + 1
    return text[:at] + ("," if items else "") + added + text[at:]


def remove(text: str, path: list[str | int]) -> str:
    """Take out the value at `path`, and each container around it that `append` made and that is now empty."""
    plain = _blanked(text)
    opening = _find(plain, path[:-1])
    items = _items(plain, opening)
    index = [item.key for item in items].index(path[-1])
    if index:
        return text[: items[index - 1].end] + text[items[index].end :]
    if len(items) > 1:
        return text[: items[0].start] + text[items[1].start :]
    text = text[: opening + 1] + text[items[0].end :]
    return remove(text, path[:-1]) if path[:-1] and re.match(r"\r?\n\s*[\]}]", text[opening + 1 :]) else text


def _blanked(text: str) -> str:
    return _COMMENT.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def _find(plain: str, path: list[str] | list[str | int]) -> int:
    at = _skip(plain, 0)
    for key in path:
        at = {item.key: item.value_start for item in _items(plain, at)}[key]
    return at


def _items(plain: str, opening: int) -> list[_Item]:
    items: list[_Item] = []
    end = opening + 1
    while plain[start := _skip(plain, end)] not in "]}":
        key, end = _DECODER.raw_decode(plain, start) if plain[opening] == "{" else (len(items), start)
        value_start = _skip(plain, end)
        _, end = _DECODER.raw_decode(plain, value_start)
        items.append(_Item(key, start, value_start, end))
    return items


def _skip(plain: str, at: int) -> int:
    between = _BETWEEN.match(plain, at)
    return between.end() if between else at
