"""Equal values are equal however they are spelt, and different ones never are."""

import html
import json
import re
from collections.abc import Hashable, Iterable
from decimal import Decimal
from functools import lru_cache

from fetchproof.formats.key import Kind
from fetchproof.formats.storage import Json
from fetchproof.values.codes import is_whole_token
from fetchproof.values.dates import Date
from fetchproof.values.folding import fold
from fetchproof.values.found import Value, magnitude
from fetchproof.values.money import Money
from fetchproof.values.numbers import Number
from fetchproof.values.scanning import read, scan
from fetchproof.values.urls import normal_url

_ENTITY = re.compile(r"&#?\w{2,8};")
_SPACED_DASH = re.compile(r" ?- ?")
_URL_GOES_ON = re.compile(r"[\w/%=&~-]|[.?]\w")


def amount_of(value: Json) -> Money | None:
    """A value that is one number, with or without a currency. `2 for $5` is none, and nor is `5%`."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    if not isinstance(value, str):
        number = Decimal(repr(value) if isinstance(value, float) else value)
        return Money(number, frozenset()) if number.is_finite() else None
    first = next(iter(read(value)), None)
    return Money(first.value, frozenset()) if isinstance(first, Number) else first if isinstance(first, Money) else None


def days_of(value: Json) -> list[Date]:
    """The days that a value may be, if it is one whole date."""
    return _days(read(value)) if isinstance(value, str) else []


def _days(readings: Iterable[Value]) -> list[Date]:
    return [Date(one.year, one.month, one.day) for one in readings if isinstance(one, Date) and one.year and one.day]


def canonical(value: Json, kind: Kind) -> Hashable:
    """A key for matching long lists. It drops the currency, and takes `03/04/2025` month first."""
    if value is None or isinstance(value, bool | dict | list):
        return "json", json.dumps(value, sort_keys=True)
    if kind == "number" and (amount := amount_of(value)):
        return amount.amount
    if kind == "date" and (days := days_of(value)):
        return days[0]
    if kind == "url":
        return normal_url(str(value))
    return _SPACED_DASH.sub("-", _plain(value)) if kind == "code" else _plain(value)


def same_value(claimed: Json, true: Json, kind: Kind) -> bool:
    has_number = not (isinstance(claimed, str) and isinstance(true, str))
    if kind == "number" or (kind == "text" and has_number):
        first, second = amount_of(claimed), amount_of(true)
        if first and second:
            clash = first.currencies and second.currencies and not first.currencies & second.currencies
            return first.amount == second.amount and not clash
    if kind == "date" and set(days_of(claimed)) & set(days_of(true)):
        return True
    return canonical(claimed, kind) == canonical(true, kind)


def typed_forms(value: Json, kind: Kind) -> list[Decimal] | list[Date]:
    """What to look for among a text's `typed_values`, where the value is a number or a date."""
    if (kind == "number" or not isinstance(value, str)) and (amount := amount_of(value)):
        return [amount.amount]
    return days_of(value) if kind == "date" else []


@lru_cache(maxsize=64)
def typed_values(text: str) -> frozenset[Decimal | Date | None]:
    """The numbers and the days that a text holds."""
    readings = [reading for found in scan(text) for reading in found.readings]
    return frozenset((*map(magnitude, readings), *_days(readings)))


def appears_in(value: Json, text: str, kind: Kind) -> bool:
    """Whether the text holds the value whole: 9.99 is not in 19.99, nor 20417 in QL-20417, nor AB-1 in AB-1-X."""
    if value is None or isinstance(value, dict | list):
        return False
    if forms := typed_forms(value, kind):
        return not typed_values(text).isdisjoint(forms)
    sought, folded = fold(value) if kind == "url" and isinstance(value, str) else _plain(value), _folded(text)
    if not sought or sought not in folded:
        return False
    spans = (found.span() for found in re.finditer(re.escape(sought), folded))
    if kind == "url":
        return any(not _URL_GOES_ON.match(folded, end) for _, end in spans)
    return any(is_whole_token(folded, *span, hyphens_join=kind == "code") for span in spans)


def _unescaped(text: str) -> str:
    return fold(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


_folded = lru_cache(maxsize=64)(_unescaped)


def _plain(value: Json) -> str:
    """Folded, without the quotes, emphasis or full stop that a writer put around it."""
    text = _unescaped(str(int(value) if isinstance(value, float) and value.is_integer() else value))
    if text.endswith(".") and not text.endswith(".."):
        text = text[:-1]
    for _ in range(3):
        if len(text) > 2 and text[0] == text[-1] and text[0] in "\"'*":
            text = text[1:-1].strip()
    return text
