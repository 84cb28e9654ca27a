"""Plain numbers, in the spellings of many countries."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from fetchproof.data_files import toml_file
from fetchproof.values.folding import fold
from fetchproof.values.locales import UNKNOWN, Locale, sources_of

# Far above any real number, and a bound on the work for a long run of digits.
MAX_DIGITS = 100
FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
BEFORE_FRACTION = " (?:and|&|und|et|en|e|y|и) |と"
"""A pattern for what joins the parts of `2 and 1/2`."""

_SPELLINGS = {
    mark: re.compile(
        rf"(?:\d*|(?!0)\d{{1,3}}(?:[{group} ']\d{{3}})+|(?!0)\d\d?(?:[{group}]\d\d)+[{group}]\d{{3}})(?:[{mark}]\d+)?"
    )
    for mark, group in (".,", ",.")
}


@dataclass(frozen=True, slots=True)
class Number:
    value: Decimal


def digit_readings(digits: str, mark: str | None = None) -> tuple[Decimal, ...]:
    """Every number that digits such as `1.299` can mean, the English reading first.

    `mark` is the decimal mark, where it is known. It only decides between two readings.
    """
    if len(digits) > MAX_DIGITS:
        return ()
    if digits.isdecimal():
        return (Decimal(digits),)
    bare = digits.replace(" ", "").replace("'", "")
    found = []
    for point, group in (",.", ".,") if mark == "," else (".,", ",."):
        if _SPELLINGS[point].fullmatch(digits):
            found.append(Decimal(bare.replace(group, "").replace(point, ".")))
            if mark:
                break
    return tuple(dict.fromkeys(found))


def fraction(text: str) -> Decimal | None:
    """`½` or `3/4`. Other pairs, such as a rating of `4/5` or `24/7`, are two numbers."""
    above, _, below = unicodedata.normalize("NFKC", text).replace("⁄", "/").partition("/")
    top, bottom = int(above), int(below)
    is_usual = bottom in (2, 3, 4, 8, 16, 32) and top < bottom and (top % 2 or bottom == 3)
    return Decimal(top) / bottom if bottom and (is_usual or "/" not in text) else None


def scale_words(language: str, territory: str) -> dict[str, int]:
    """What `million`, `Mio.` or `万` multiplies by."""
    words = dict(toml_file(__package__, "words/numbers.toml")["scales"])
    for source in reversed(sources_of(language, territory)):
        for plurals in source.compact_decimal_formats.values():
            for patterns in plurals.values():
                for size, spelt in patterns.items():
                    zeros, word = spelt.pattern.count("0"), spelt.pattern.lstrip("0").replace("'", "").strip()
                    # CLDR's single Latin letters (L, B, T) mean other things far more often.
                    if zeros == 1 and word and not (len(word) == 1 and word.isascii()):
                        words[word] = int(size)
    return words


def spelt_number(word: str, locale: Locale = UNKNOWN) -> Decimal | None:
    """One to twelve, a dozen or a half, in the locale's language or English; in any, where the language is unknown."""
    return _spelt_numbers(locale.language).get(fold(word))


@cache
def _spelt_numbers(language: str) -> dict[str, Decimal]:
    lists = toml_file(__package__, "words/numbers.toml")["spelt"]
    values = [*map(Decimal, range(1, 13)), Decimal(12), Decimal("0.5")]
    return {
        fold(word): value
        for code in ((language, "en") if language else reversed(lists))
        for value, words in zip(values, lists.get(code, "").split(), strict=False)
        for word in words.split("/")
    }
