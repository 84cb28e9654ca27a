"""Numbers and prices, in the spellings of many countries."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from fetchproof.formats.storage import Json
from fetchproof.replies.folding import fold
from fetchproof.replies.vocabulary import word_lists

MAX_CHARACTERS = 100

_SPACES = " \u00a0\u202f\u2009'’"
_DIGITS = rf"\d{{1,3}}(?:[{_SPACES}]\d{{3}}(?!\d)){{1,6}}(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+"
_IN_TEXT = re.compile(rf"(?P<minus>(?<![\w%.,)\-−])[-−][$€£¥₹]?)?(?P<digits>{_DIGITS})")
_AMOUNT = re.compile(rf"(?P<before>\D*?)(?P<digits>{_DIGITS})(?:[.,]-+|\.)?(?P<after>\D*)")
_SCIENTIFIC = re.compile(r"[-+]?\d+(?:\.\d+)?e[-+]\d{1,3}")
_SPACED = re.compile(f"[{_SPACES}]")
_SPELLINGS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}{_SPACES}]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})(?:[{mark}]\d+)?"
    )
    for mark, group in (".,", ",.")
}


class NumberInText(NamedTuple):
    start: int
    end: int
    readings: tuple[Decimal, ...]


class Amount(NamedTuple):
    number: Decimal
    currencies: frozenset[str] = frozenset()
    """Each currency that its sign may stand for."""


def decimal_mark(locale: str) -> str | None:
    """The decimal mark of a language tag such as `de-DE`, or None for an empty tag."""
    tag, words = locale.strip().lower().replace("_", "-"), word_lists("numbers")
    if not tag:
        return None
    comma = tag.partition("-")[0] in words["decimal_comma"].split()
    return "," if comma and tag not in words["decimal_point_regions"].split() else "."


def readings(token: str, mark: str | None = None) -> tuple[Decimal, ...]:
    """Every number that a token such as `-1.299` can mean, the English reading first.

    `mark` is the decimal mark, where it is known. It only decides between two readings.
    """
    sign = "-" if token.startswith(("-", "−")) else ""
    digits = token[1:] if token.startswith(("-", "−", "+")) else token
    if not 0 < len(digits) <= MAX_CHARACTERS:
        return ()
    if digits.isdecimal():
        return (Decimal(sign + digits),)
    found = {
        point: Decimal(sign + _SPACED.sub("", digits).replace(group, "").replace(point, "."))
        for point, group in (".,", ",.")
        if _SPELLINGS[point].fullmatch(digits)
    }
    return (found[mark],) if mark and mark in found else tuple(dict.fromkeys(found.values()))


def scan_numbers(text: str, mark: str | None = None) -> Iterator[NumberInText]:
    """The whole numbers in a text: 19.99 holds no 9.99. `3 100` is one number and also two."""
    for found in _IN_TEXT.finditer(text):
        sign, digits = "-" if found["minus"] else "", found["digits"]
        if whole := readings(sign + digits, mark):
            yield NumberInText(found.start(), found.end(), whole)
        if " " in digits or (not whole and "," in digits):
            start = found.start("digits")
            for part in digits.split(" " if " " in digits else ","):
                if alone := readings(sign + part, mark):
                    yield NumberInText(start, start + len(part), alone)
                start, sign = start + len(part) + 1, ""


@cache
def currency_signs() -> dict[str, frozenset[str]]:
    signs: dict[str, frozenset[str]] = {}
    for code, spellings in word_lists("numbers")["currencies"].items():
        for spelling in spellings.split():
            signs[spelling] = signs.get(spelling, frozenset()) | {code}
    return signs


def read_amount(value: Json) -> Amount | None:
    """A value that is one number, with at most a sign and a currency. `2 for $5` is none."""
    if isinstance(value, str):
        return _read_spelt(fold(value)) if len(value) <= MAX_CHARACTERS else None
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return None
    number = Decimal(repr(value) if isinstance(value, float) else value)
    return Amount(number) if number.is_finite() else None


def _read_spelt(text: str) -> Amount | None:
    if _SCIENTIFIC.fullmatch(text):
        return Amount(Decimal(text))
    found = _AMOUNT.fullmatch(text)
    if not found or found["before"].count("-") > 1:
        return None
    signs = f"{found['before'].replace('-', ' ').replace('+', ' ')} {found['after']}".split()
    named = [currency_signs().get(sign, frozenset()) for sign in signs]
    currencies = frozenset.intersection(*named) if named else frozenset()
    numbers = readings(("-" if "-" in found["before"] else "") + found["digits"])
    if not numbers or (signs and not currencies):
        return None
    # Money seldom has three decimals, so "1.299 €" is 1299. Dollars and pounds are read the English way.
    grouped = currencies and not currencies & {"USD", "GBP"}
    return Amount(max(numbers, key=abs) if grouped else numbers[0], currencies)
