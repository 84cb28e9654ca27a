"""A claimed value, typed by its spelling and its key."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from fetchproof.formats.storage import Json
from fetchproof.replies.stance import is_plain_absence
from fetchproof.values.booleans import availability, read_boolean
from fetchproof.values.codes import is_code
from fetchproof.values.dates import Date, Time
from fetchproof.values.durations import SECONDS, Duration
from fetchproof.values.found import Value
from fetchproof.values.locales import country_named, language_named
from fetchproof.values.money import Money, currencies_named
from fetchproof.values.numbers import Number
from fetchproof.values.quantities import Quantity, unit_named
from fetchproof.values.scanning import read
from fetchproof.values.urls import is_url
from fetchproof.verification.claim.keys import Key
from fetchproof.verification.page.data import without_markup
from fetchproof.verification.page.model import LINK_STARTS
from fetchproof.verification.squashing import squash
from fetchproof.verification.vocabulary import concept_named, has_word, meaning_of, words_of

Kind = Literal[
    "null", "boolean", "availability", "text", "code", "url", "phone", "currency", "language", "country", "unit",
    "number", "money", "quantity", "duration", "date",
]  # fmt: skip

_KINDS: dict[type, Kind] = {
    Number: "number", Money: "money", Quantity: "quantity", Duration: "duration", Date: "date", Time: "date",
}  # fmt: skip
_PATH = re.compile(r"\.{0,2}/\S+|\?\w+=\S+|[\w./%-]+\.(?:html?|php|jpe?g|png|webp|gif|svg|pdf)(?:\?\S*)?")
_CODE_OF_DIGITS = re.compile(r"0\d+|\+?\d{7,}")
_INTERNATIONAL = re.compile(r"\+\d[\d ()/.-]{8,22}")
_NATIONAL = re.compile(r"[\d ()/.-]{9,22}")
_FEWEST_PHONE_DIGITS = 9
COUNTRY_CODE_DIGITS = 3
_COUNTED = re.compile(r"(\d[\d.,]*) ([^\W\d_][^\d]{1,20})")
_MOST_WORDS = 10
"""A date with its weekday, time and zone has fewer."""
_LARGEST_EXPONENT = 30


@dataclass(frozen=True, eq=False, slots=True)
class Typed:
    """Fields with one key and one value share one, so it is compared by identity, which is quick."""

    kind: Kind
    text: str = ""
    squashed: str = ""
    """Empty where the value is not sought as text."""
    readings: tuple[Value, ...] = ()
    unit: str | None = None
    """Of a bare number, from its key."""
    names: frozenset[str] = frozenset()
    """What it may mean, where it is a name of something: currencies, a language, a state of stock, true or false."""


def typed(value: Json, key: Key) -> Typed:
    if isinstance(value, str) and is_plain_absence(value):
        return Typed("null", value, squash(value))
    if value is None or value in ([], {}) or (isinstance(value, float) and math.isnan(value)) or not str(value).strip():
        return Typed("null")
    if isinstance(value, bool):
        return _boolean(value, key)
    if isinstance(value, str):
        return _spelt(without_markup(value).strip() or value, key)
    number = Decimal(repr(value))
    if not number.is_finite() or abs(number.adjusted()) > _LARGEST_EXPONENT:
        return Typed("text", str(value), squash(str(value)))
    if key.kind == "code" and number == int(number):
        return Typed("code", str(int(number)), str(abs(int(number))))
    if key.kind == "money" and has_word(key.name, "in_cents"):
        number /= 100
    return Typed("number", str(value), "", _readings(number, key), key.unit)


def _readings(number: Decimal, key: Key) -> tuple[Value, ...]:
    """A key may name a scale, as `revenue_millions` does. A time whose key has no unit is in minutes or seconds."""
    units: tuple[str, ...] = (
        ("min", "s") if key.kind == "duration" and not key.unit and not key.is_a("warranty") else ()
    )
    # `rest_min` may be minutes, though `age_min` is not.
    units = ("min",) if key.range_end == "low" and not key.kind and words_of(key.name)[-1] == "min" else units
    is_saving = key.is_a("saving") or meaning_of(key.name, is_key=True).concept == concept_named("saving")
    return (
        Number(number),
        *([Number(-number)] if is_saving and number else []),  # -40%
        *([Number(number * key.scale)] if key.scale > 1 else []),
        *(Duration(number * SECONDS[unit]) for unit in units),
    )


def _boolean(is_so: bool, key: Key, text: str = "") -> Typed:
    if key.concept and key.kind == "availability":
        states = ("in_stock",) if is_so != key.is_a("sold_out") else ("out_of_stock", "discontinued")
        return Typed("availability", text, names=frozenset((*states, "preorder", "backorder")))
    return Typed("boolean", text, squash(text), names=frozenset((str(is_so),)))


def _spelt(text: str, key: Key) -> Typed:
    squashed = squash(text.replace("\0", ""))
    is_flag = key.declared.type == "boolean" or key.kind == "availability" or text.lower() in ("true", "false")
    if is_flag and (is_so := read_boolean(text)) is not None:
        return _boolean(is_so, key, text)
    if named := _named(text, key):
        return Typed(named[0], text, squashed, names=named[1])
    is_file = text.startswith(LINK_STARTS) and _PATH.fullmatch(text.rpartition(" ")[2])  # Names of files have spaces.
    if is_url(text) or is_file or _PATH.fullmatch(text) or key.declared.format in ("uri", "uri-reference"):
        return Typed("url", text, squashed)
    if _INTERNATIONAL.fullmatch(text) and len(digits := squash(text.replace("(0)", ""))) > _FEWEST_PHONE_DIGITS:
        return Typed("phone", text, digits[COUNTRY_CODE_DIGITS + 1 :])
    if key.is_a("phone", "fax") and _NATIONAL.fullmatch(text) and len(squashed) >= _FEWEST_PHONE_DIGITS:
        return Typed("phone", text, squashed[COUNTRY_CODE_DIGITS:])
    is_numeric = key.declared.type in ("number", "integer") or key.kind in ("money", "number", "date")
    if key.kind == "code" or (_CODE_OF_DIGITS.fullmatch(text) and not is_numeric):
        return Typed("code", text, squashed, read(text) if key.kind != "code" else ())
    counted = _COUNTED.fullmatch(text)
    if readings := (read(text) if any(map(str.isnumeric, text[:20])) and text.count(" ") < _MOST_WORDS else ()) or (
        read(counted[1]) if counted and _restates(counted[2], key) else ()
    ):
        kind = _KINDS[type(readings[0])]
        is_bare = kind == "number" and not counted
        if isinstance(readings[0], Number) and len(readings) == 1:
            readings = _readings(readings[0].value, key)
        return Typed(kind, text, "" if is_bare else squashed, readings, key.unit if kind == "number" else None)
    return Typed("code" if is_code(text) else "text", text, squashed)


def _restates(noun: str, key: Key) -> bool:
    """`4 servings` under `yield` is the number 4."""
    meaning = meaning_of(noun)
    return meaning.words <= key.words or (meaning.is_exact and meaning.concept == key.near)


def _named(text: str, key: Key) -> tuple[Kind, frozenset[str]] | None:
    is_sign = len(text) < 4 and not text.isalnum()
    if (key.kind == "currency" or is_sign) and (currencies := currencies_named(text)):
        return "currency", currencies
    is_status = key.kind == "availability" or "schema.org/" in text or "status" in key.words
    if is_status and not any(map(str.isdigit, text)) and (state := availability(text)):
        gone = ("out_of_stock", "discontinued")
        return "availability", frozenset(gone if state in gone else (state,))
    if key.kind == "language" and (language := language_named(text)):
        return "language", frozenset((language,))
    if key.kind == "country" and (country := country_named(text)):
        return "country", frozenset((country,))
    return (
        ("unit", frozenset(filter(None, [unit_named(text)]))) if key.kind == "unit" and not text[:1].isdigit() else None
    )
