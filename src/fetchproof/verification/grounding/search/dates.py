"""The dates of a page that equal a claimed one, however they are spelt."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime

from fetchproof.replies.dates import scan_dates
from fetchproof.verification.grounding.pages.layer import Layer
from fetchproof.verification.grounding.search.needles import Hit, Needle
from fetchproof.verification.grounding.squashing import SEPARATOR

_YEAR = re.compile(r"[12][0-9]{3}(?![0-9])|[0-9][./-]\w{1,3}[./-]([0-9][0-9])(?![0-9])")
_CLOCK = re.compile(r"(?<![\d:+])(\d\d?)[:h](\d\d)(?::\d\d)?(?:\s?([ap])\.?m\b)?", re.IGNORECASE)
_INSTANT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:?\d\d)")
_SHORT_NUMBERS = re.compile(r"(?<!\d)\d\d?(?!\d)")
_BEFORE, _AFTER = 32, 28
_FEW_DAYS = 20


class DateFinder:
    def __init__(self, needles: Iterable[Needle]) -> None:
        self._by_day: dict[tuple[date, int | None], list[Needle]] = defaultdict(list)
        self._by_instant: dict[datetime, list[Needle]] = defaultdict(list)
        self._days: dict[str, set[int]] = defaultdict(set)
        for needle in needles:
            for day in needle.dates:
                self._by_day[day, next(iter(_minutes(needle.text)), 0) or None].append(needle)
                self._days[f"{day.year % 100:02}"].add(day.day)
            if needle.dates and (instant := _instant(needle.text)):
                self._by_instant[instant].append(needle)

    def may_hold(self, source: str, is_open: Callable[[Needle], bool]) -> bool:
        if len(self._by_day) > _FEW_DAYS:
            return True
        days = [day for (day, _), needles in self._by_day.items() if any(map(is_open, needles))]
        return any(re.search(rf"{day.year}(?:-{day:%m}-{day:%d}|(?<=[ ./]....)\b)", source) for day in days)

    def hits(self, layer: Layer, language: str) -> Iterator[tuple[Needle, Hit]]:
        seen = set()
        for year in _YEAR.finditer(layer.joined) if self._days else ():
            if (days := self._days.get(year[0][-2:])) is None:
                continue
            low, high = (0, len(layer.joined)) if layer.flows else layer.bounds(year.start())
            low, high = max(low, year.start() - _BEFORE), min(high, year.end() + _AFTER)
            window = layer.joined[low:high].replace(SEPARATOR, " ")
            if days.isdisjoint(map(int, _SHORT_NUMBERS.findall(window))) and not self._by_instant:
                continue
            for start, end, needle in self._in_window(window, year.end() - low, _day_first(language)):
                if (low + start, needle) not in seen:
                    seen.add((low + start, needle))
                    yield needle, Hit(layer.place(layer.piece_at(low + start)), layer, low + start, low + end)

    def _in_window(self, window: str, year_end: int, day_first: bool | None) -> Iterator[tuple[int, int, Needle]]:
        for start, end, days in scan_dates(window, day_first):
            if not start < year_end <= end:
                continue
            times = [None, *(_minutes(window[end:])[:1] or _minutes(window[:start])[-1:])]
            needles = [needle for day in days for time in times for needle in self._by_day.get((day, time), ())]
            if instant := _instant(window[start:]):
                needles += self._by_instant.get(instant, ())
            yield from ((start, end, needle) for needle in needles)


def _minutes(text: str) -> list[int]:
    """Each time of day, in minutes from midnight."""
    return [
        (int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)) * 60 + int(minute)
        for hour, minute, half in _CLOCK.findall(text)
    ]


def _instant(text: str) -> datetime | None:
    found = _INSTANT.match(text)
    try:
        return datetime.fromisoformat(found[0]).replace(microsecond=0) if found else None
    except ValueError:
        return None


def _day_first(language: str) -> bool | None:
    tag = language.lower().replace("_", "-")
    return None if tag in ("", "en", "en-ca") else tag != "en-us"
