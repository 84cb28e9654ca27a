"""Counts, lists and values, as every report words them."""

import json
from collections.abc import Iterable

from fetchproof.formats.storage import Json

_as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: Iterable[str]) -> str:
    *most, last = [*names] or ["none"]
    return f"{', '.join(most)} and {last}" if most else last


def spaced(name: str) -> str:
    return name.replace("_", " ")


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… [{len(text) - limit} more characters]"


def shown(value: Json, limit: int) -> str:
    """A claimed or true value as JSON, so that null and "null" differ."""
    return shortened(_as_json(value), limit)
