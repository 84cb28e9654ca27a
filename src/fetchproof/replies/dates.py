"""Calendar dates, in their usual spellings. A date needs its day, month and year: `12` is none."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from fetchproof.formats.storage import Json
from fetchproof.replies.folding import fold
from fetchproof.replies.vocabulary import word_lists

_NAME = r"(?P<name>[^\W\d_]{3,12})\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|\.?[º°o]|\.)?"
_GAP = r"[\s\-/]{0,3}"
_SPELLINGS = tuple(
    re.compile(spelling, re.IGNORECASE)
    for spelling in (
        r"(?<!\d)(?P<year>\d{4})(?P<mark>[-/.‐‑–])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?!\d)",
        r"(?<!\d)(?P<year>\d{4}) ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일]",
        r"(?<![\d./-])(?P<day>\d\d?)(?P<turn>[-/]|\. ?)(?P<month>\d\d?)(?P=turn)(?P<year>\d{4}|\d\d)(?![./-]?\d)",
        rf"(?<!\d){_DAY}{_GAP}(?:(?:of|de)\s)?{_NAME},?{_GAP}(?:del?\s)?(?P<year>\d{{4}}|(?<=-)\d\d)(?!\d)",
        rf"\b{_NAME}{_GAP}(?:the\s)?{_DAY}[,\s\-/]{{1,3}}(?P<year>\d{{4}})(?!\d)",
        rf"(?<!\d)(?P<year>\d{{4}})[\s\-/]{_NAME}[\s\-/](?P<day>\d\d?)(?![\d:])",
    )
)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_TIME = re.compile(r"(?<!\d)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[+-]\d\d:?\d\d)?")
_TWO_DIGITS = re.compile(r"\d\d")
_WORD = re.compile(r"\w+")


class DateInText(NamedTuple):
    start: int
    end: int
    readings: tuple[date, ...]


@cache
def month_numbers() -> dict[str, int]:
    """Folded month names and their abbreviations."""
    months = word_lists("months")["months"]
    return {fold(name): number for number, names in enumerate(months, 1) for name in names.split()}


def scan_dates(text: str, day_first: bool | None = None) -> list[DateInText]:
    """The dates in a text, in order. `03/04/2025` has two readings, unless `day_first` decides."""
    if not _TWO_DIGITS.search(text):
        return []
    return sorted(
        DateInText(found.start(), found.end(), days)
        for spelling in _SPELLINGS
        for found in spelling.finditer(text)
        if (days := tuple(dict.fromkeys(_readings(found.groupdict(), day_first))))
    )


def _readings(parts: dict[str, str], day_first: bool | None) -> Iterator[date]:
    year, day = int(parts["year"]), int(parts["day"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900
    month = month_numbers().get(fold(parts["name"]), 0) if "name" in parts else int(parts["month"])
    orders = [(month, day)]
    if parts.get("turn") in ("/", "-"):
        orders = [(month, day), (day, month)] if day_first else [(day, month), (month, day)]
    for month, day in orders:
        try:
            yield date(year, month, day)
        except ValueError:
            continue
        if day_first is not None:
            return


def read_date(value: Json, day_first: bool | None = None) -> tuple[date, ...]:
    """The readings of a value that is one date, with at most a weekday and a time of day."""
    if not isinstance(value, str) or len(value) > 100:
        return ()
    text = _COMPACT.sub(r"\1-\2-\3", value) if len(value) == 8 else fold(value)
    found = scan_dates(text, day_first)
    if len(found) != 1:
        return ()
    rest = _WORD.findall(_TIME.sub(" ", f"{text[: found[0].start]} {text[found[0].end :]}"))
    return found[0].readings if not rest or set(rest) <= set(word_lists("months")["beside"].split()) else ()
