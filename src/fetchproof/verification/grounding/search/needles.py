"""A claimed value, in each form in which a page may hold it."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from fetchproof.replies.dates import read_date
from fetchproof.replies.numbers import read_amount
from fetchproof.verification.grounding.pages.layer import Layer, Place
from fetchproof.verification.grounding.squashing import SEPARATOR, squash

_LINK = re.compile(r"(?:https?:/)?/\S+", re.IGNORECASE)
_PADDED = re.compile(r"0\d+")
_DIGIT = re.compile(r"\d")
_SHORTEST_CODE = 5


@dataclass(frozen=True, eq=False, slots=True)
class Needle:
    """One for each distinct pair of a value and its field's name."""

    text: str
    key: str
    squashed: str
    """Empty where the value is not looked for as text."""
    number: Decimal | None = None
    currencies: frozenset[str] = frozenset()
    dates: tuple[date, ...] = ()
    is_link: bool = False


class Hit(NamedTuple):
    place: Place
    layer: Layer
    start: int
    end: int
    exact: bool = True
    """No other word touches it: `Widget` is not exact in `Widget Pro`."""


def make_needle(value: str | float, key: str) -> Needle:
    text = str(value).replace(SEPARATOR, " ").strip()
    if not isinstance(value, str):
        amount = read_amount(value)
        return Needle(text, key, "", amount.number if amount else None)
    squashed = squash(text)
    if _LINK.fullmatch(text):
        return Needle(text, key, squashed, is_link=True)
    if len(text) > 60 or not _DIGIT.search(text) or _PADDED.fullmatch(text):
        return Needle(text, key, squashed)
    if amount := read_amount(text):
        may_be_text = not squashed.isdecimal() or (text.isdecimal() and len(text) >= _SHORTEST_CODE)
        return Needle(text, key, squashed if may_be_text else "", amount.number, amount.currencies)
    return Needle(text, key, squashed, dates=read_date(text) if len(squashed) > 3 else ())
