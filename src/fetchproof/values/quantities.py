"""Measured amounts, their units, and conversion between them."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Any

from fetchproof.data_files import toml_file
from fetchproof.values.durations import SECONDS, Duration
from fetchproof.values.locales import UNKNOWN, Locale, sources_of
from fetchproof.values.money import word_key

if TYPE_CHECKING:
    import babel

_WORDS = re.compile(r"[^\W\d_]")


@dataclass(frozen=True, slots=True)
class Quantity:
    amount: Decimal
    unit: str
    """As `unit_named` gives it: `g`, `kg`, `cm`, `tbsp`, `%`."""


def _dimensions() -> dict[str, dict[str, list[Any]]]:
    return toml_file(__package__, "words/units.toml")


@cache
def _sizes() -> dict[str, tuple[str, Decimal]]:
    """Each unit's dimension, and its size in that dimension's base unit."""
    return {
        unit: (dimension, Decimal(SECONDS.get(unit) or str(size)))
        for dimension, units in _dimensions().items()
        for unit, (size, _, _) in units.items()
    }


@cache
def unit_words(language: str, territory: str) -> dict[str, str]:
    """Each spelling's unit, by `word_key`. The page's own language wins over our list, and that over English."""
    sources = reversed(sources_of(language, territory))
    return {word: unit for source in sources for word, unit in _cldr_words(source).items()}


@cache
def _cldr_words(source: "babel.Locale") -> dict[str, str]:
    rows = [(unit, name, extra) for units in _dimensions().values() for unit, (_, name, extra) in units.items()]
    words, patterns = {}, source._data["unit_patterns"]
    for unit, name, _ in reversed(rows):
        for length in ("short", "long"):
            for count, pattern in patterns.get(name, {}).get(length, {}).items():
                word = word_key(pattern.removeprefix("{0}").strip())
                # CLDR's single letters (a, c, j, T) are mostly other things; our list has those that are not.
                if count != "per" and pattern.startswith("{0}") and not (len(word) == 1 and word < "\u2e80"):
                    words[word] = unit
    if source.language == "en":
        words |= {word_key(word.replace("_", " ")): unit for unit, _, extra in rows for word in extra.split()}
    return words


def unit_named(word: str, locale: Locale = UNKNOWN) -> str | None:
    """The unit that a word of a key or a label names: `g` for "grams", `min` for "minutes", `%` for "pct"."""
    words = unit_words(locale.language, locale.territory)
    key = word_key(word.strip())
    return words.get(key) or words.get(key.swapcase() if _WORDS.fullmatch(key) else "")


def in_unit(value: Quantity | Duration, unit: str) -> Decimal | None:
    """The amount in another unit, unrounded. None where that measures something else."""
    amount, own = (value.seconds, "s") if isinstance(value, Duration) else (value.amount, value.unit)
    if own == unit:
        return amount
    source, target = _sizes().get(own), _sizes().get(unit) or _sizes().get(unit_named(unit) or "")
    if not source or not target or source[0] != target[0]:
        return None
    if source[0] == "temperature" and source != target:
        return amount * 9 / 5 + 32 if own == "°C" else (amount - 32) * 5 / 9
    return amount * source[1] / target[1]
