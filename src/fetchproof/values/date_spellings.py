"""Reads the date or the time of day that starts at a digit, or at the month's name before it."""

import re
from calendar import monthrange
from decimal import Decimal

from fetchproof.data_files import toml_file
from fetchproof.values.dates import Date, Time
from fetchproof.values.durations import Duration
from fetchproof.values.found import Found, Value
from fetchproof.values.lexicon import LETTER, Lexicon, months_of_major_languages
from fetchproof.values.locales import word_list

# As POSIX reads a year of two digits.
_FIRST_SHORT_YEAR = 69
# "1h30" is more often a length of time, and "19h30" a time of day.
_FIRST_WAKING_HOUR = 7

_YEAR = r"(?P<year>[12]\d{3})"
_NAME = rf"(?P<name>(?:{LETTER}|[\u0900-\u0dff]){{3,12}})\.?"
_ORDINAL = r"(?:st|nd|rd|th|er|\.?[º°]|\.)?"
_DAYS = rf"(?P<day>\d\d?){_ORDINAL}(?: ?- ?(?P<last>\d\d?){_ORDINAL}(?![\d:]| ?[ap]m))?"
_NO_MORE = r"(?![.,:/]?\d)"
_YEAR_FIRST = (
    re.compile(rf"{_YEAR}(?P<mark>[-/]|\. ?)(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?![./]?\d)"),
    re.compile(rf"{_YEAR} ?[年년] ?(?P<month>\d\d?) ?[月월](?: ?(?P<day>\d\d?) ?[日일号])?"),
    re.compile(rf"{_YEAR}(?:\. |[ /-]){_NAME}[ /-](?P<day>\d\d?)(?![\d:]|,? \d{{4}})"),
    re.compile(rf"{_YEAR}[-/](?P<month>\d\d)(?![\w/-]|[.,]\d)"),
)
_LONG_OR_SHORT_YEAR = r"(?P<year>[12]\d{3}|(?<! )\d\d)"
_DAY_FIRST = (
    re.compile(rf"(?P<day>\d\d?)(?P<turn>[-/]|\. ?)(?P<month>\d\d?)(?P=turn){_LONG_OR_SHORT_YEAR}(?![./]?\d|-\d+-)"),
    re.compile(
        rf"{_DAYS}[ /-]?(?:(?:of|de) )?{_NAME}(?:,?[ /-]?(?:del? )?(?P<year>[12]\d{{3}}|(?<=[-/])\d\d){_NO_MORE})?"
    ),
    re.compile(r"(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일号]"),
    re.compile(rf"(?P<month>\d\d|\d(?=/))[/.](?P<year>(?:19|20)\d\d){_NO_MORE}"),
)
# One quick look, which spares most numbers all the spellings.
_DATE_GOES_ON = re.compile(
    rf"{_ORDINAL}(?: ?[-/.] ?\d|(?<=\.) ?\d| ?[年년月월]|[ /-]?(?:(?:of|de) )?{_NAME}(?P<year>,?[ /-]?(?:del? )?\d)?)"
)
_AFTER_MONTH = tuple(
    map(re.compile, (rf"{_YEAR}(?!\w){_NO_MORE}", rf"{_DAYS}(?:(?:, ?|[ /-]){_YEAR})?(?![\w%]){_NO_MORE}"))
)
_DAY_AND_YEAR = re.compile(rf"\d\d?, {_YEAR}")
_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?:(?P<mark>[:.]| ?h ?(?=\d\d(?! ?m|\d))|[時时시] ?)(?P<minute>\d\d)[分분]?"
    r"(?::(?P<second>\d\d)(?:\.\d+)?)?)?(?!\d|:\d)"
    r"(?P<word> ?(?:(?P<half>[ap])(?:\. ?m\b\.?|m\b)|(?:uhr|o'clock)\b|時(?!間)|시(?!간)))?",
    re.IGNORECASE,
)
_ZONE = re.compile(r"(?: ?\(?(?P<name>Z|[A-Z]{2,4})\b)?(?: ?(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?")
_HALF_BEFORE = {"午後": "p", "下午": "p", "晚上": "p", "오후": "p", "午前": "a", "上午": "a", "오전": "a"}
_GAP_WORDS = re.compile(r"[^\W\d]+")
# ", a las " and "(火) " are as far as a time is from its date.
_WIDEST_GAP = 10


def dates_at(text: str, at: int, digits: int, words: Lexicon) -> list[Found]:
    """`digits` is the length of the run of digits at `at`. A range of days gives two dates."""
    following = _DATE_GOES_ON.match(text, at + digits)
    if not following or (
        following["name"] and not following["year"] and following["name"].casefold() not in words.months
    ):
        return []
    for spelling in _YEAR_FIRST if digits == 4 else _DAY_FIRST if digits <= 2 else ():
        if (found := spelling.match(text, at)) and (dates := _dates(found, at, found.groupdict(), words)):
            return dates
    return []


def dates_after_month(text: str, at: int, name: str, start: int, words: Lexicon) -> list[Found]:
    """`March 5, 2024` or `März 2024`, where `name` at `start` is the word before the digits."""
    key = name.casefold().rstrip(".")
    is_month = key in words.months or (_DAY_AND_YEAR.match(text, at) and key in months_of_major_languages())
    for spelling in _AFTER_MONTH if is_month and not text[at - 1].isalpha() else ():
        if found := spelling.match(text, at):
            parts = found.groupdict() | {"name": name.rstrip(".")}
            # Only English puts the month first, and writes it with a capital.
            if parts["year"] or name[0].isupper():
                return _dates(found, start, parts, words)
    return []


def _dates(found: re.Match[str], start: int, parts: dict[str, str], words: Lexicon) -> list[Found]:
    year = int(parts["year"]) if parts.get("year") else None
    if year is not None and year < 100:
        year += 2000 if year < _FIRST_SHORT_YEAR else 1900
    day = int(parts["day"]) if parts.get("day") else None
    month = _month(parts["name"], bool(year), bool(day), words) if "name" in parts else int(parts["month"])
    orders = [(month, day)]
    if day and parts.get("turn") in ("/", "-"):
        orders = [(month, day), (day, month)] if words.locale.day_first else [(day, month), (month, day)]
    dates = tuple(dict.fromkeys(Date(year, month, day) for month, day in orders if _exists(year, month, day)))
    if not dates:
        return []
    end = found.end() - (found[0].endswith(".") and not year)
    if parts.get("last") and day and day < int(parts["last"]) and _exists(year, month, int(parts["last"])):
        last = Found(found.start("last"), end, (Date(year, month, int(parts["last"])),), "high")
        return [Found(start, found.end("day"), dates, "low"), last]
    return [Found(start, end, dates if words.locale.day_first is None else dates[:1])]


def _month(name: str, has_year: bool, has_day: bool, words: Lexicon) -> int:
    if not has_year and name in word_list("dates", "also_words"):
        return 0
    key = name.casefold()
    if key not in words.months and has_year and has_day and key not in words.meanings:
        return months_of_major_languages().get(key, 0)
    return words.months.get(key, 0)


def _exists(year: int | None, month: int, day: int | None) -> bool:
    return 1 <= month <= 12 and (day is None or 1 <= day <= monthrange(year or 2000, month)[1])


def time_at(text: str, at: int) -> Found | None:
    """`7:30 pm`, `19h30` or `20 Uhr`. `1h30` and `3:45` are also lengths of time."""
    found = _CLOCK.match(text, at)
    if not found or not (found["word"] or found["mark"] not in (None, ".")):
        return None
    hour, minute, second = int(found["hour"]), int(found["minute"] or 0), int(found["second"] or 0)
    half = (found["half"] or _HALF_BEFORE.get(text[max(0, at - 3) : at].strip()[-2:], "")).lower()
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    offset, end = _zone(text, found.end(), is_stamp=bool(found["second"]) or text[at - 1 : at] == "T")
    readings: list[Value] = [Time(hour, minute, second, offset)] if hour < 24 else []
    is_bare = not half and not found["word"] and offset is None
    if is_bare and "h" in found["mark"].lower():
        readings.insert(hour >= _FIRST_WAKING_HOUR, Duration(Decimal(hour * 3600 + minute * 60)))
    elif is_bare and found["mark"] == ":" and (found["second"] or not readings or len(found["hour"]) == 1):
        readings.append(
            Duration(Decimal(hour * 3600 + minute * 60 + second if found["second"] else hour * 60 + minute))
        )
    return Found(at, end, tuple(readings)) if minute < 60 and second < 60 and readings else None


def _zone(text: str, at: int, is_stamp: bool) -> tuple[int | None, int]:
    """The offset in minutes, and where it ends. The end of `10:00-12:00` is no offset."""
    found = _ZONE.match(text, at)
    assert found
    named = toml_file(__package__, "words/dates.toml")["zones"].get(found["name"])
    if found["sign"] and (named == 0 or (not found["name"] and (is_stamp or found["sign"] == "+"))):
        return int(found["sign"] + "1") * (int(found["hours"]) * 60 + int(found["minutes"] or 0)), found.end()
    if named is None:
        return None, found.end("name") if found["name"] in ("ET", "CT", "MT", "PT", "IST") else at
    return named * 60, found.end("name")


def with_time(text: str, first: Found, second: Found) -> Found | None:
    """One moment, where a date and a time of day are next to each other in either order."""
    dated, timed = (first, second) if isinstance(first.readings[0], Date) else (second, first)
    dates = [date for date in dated.readings if isinstance(date, Date) and date.day and not date.time]
    time = next((time for time in timed.readings if isinstance(time, Time)), None)
    if not dates or not time or second.start - first.end > _WIDEST_GAP:
        return None
    joiners = word_list("dates", "joiners")
    gap = _GAP_WORDS.findall(text, first.end, second.start)
    if not all(word.lower() in joiners or len(word) == 1 or word in _HALF_BEFORE for word in gap):
        return None
    moments = tuple(Date(date.year, date.month, date.day, time, time.offset) for date in dates)
    return Found(first.start, second.end, moments, dated.range_end)
