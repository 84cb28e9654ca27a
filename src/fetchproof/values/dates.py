"""Dates and times of day, and when two of them agree."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta


@dataclass(frozen=True, slots=True)
class Time:
    hour: int
    minute: int = 0
    second: int = 0
    offset: int | None = field(default=None, compare=False)
    """Minutes east of UTC, where a zone was given."""


@dataclass(frozen=True, slots=True)
class Date:
    year: int | None
    month: int
    day: int | None = None
    time: Time | None = None
    offset: int | None = None
    """Minutes east of UTC, where a zone was given."""


def same_moment(claimed: Date, shown: Date) -> bool:
    """Whether a claim says what is shown, or a part of it. Zones are converted where both have one.

    Zero seconds, and midnight beside a bare date, are how programs pad a date: they claim nothing.
    """
    if claimed.offset is not None and shown.offset is not None:
        shown = _in_zone(shown, claimed.offset)
    if claimed.month != shown.month or claimed.year not in (None, shown.year) or claimed.day not in (None, shown.day):
        return False
    if not claimed.time or not shown.time:
        return claimed.time in (None, Time(0))
    return claimed.time in (shown.time, Time(shown.time.hour, shown.time.minute))


def _in_zone(date: Date, offset: int) -> Date:
    if not (date.year and date.day and date.time and date.offset is not None):
        return date
    moment = datetime(date.year, date.month, date.day, date.time.hour, date.time.minute, date.time.second)
    moment += timedelta(minutes=offset - date.offset)
    return Date(moment.year, moment.month, moment.day, Time(moment.hour, moment.minute, moment.second), offset)
