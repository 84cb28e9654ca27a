"""The word lists in `words/`."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def words(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "words" / f"{name}.toml").read_text("utf-8"))


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """Matches whole words only, and tries the longer patterns first."""
    edge = r"(?:(?<!\w)|(?!\w))"
    return re.compile(f"{edge}(?:{'|'.join(sorted(patterns, key=len, reverse=True)) or '(?!)'}){edge}")


@cache
def cue(table: str, key: str) -> re.Pattern[str]:
    """A pattern of `claims.toml`."""
    return any_of(words("claims")[table].get(key, ()))
