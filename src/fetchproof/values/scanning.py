"""Every typed value in a text: one pass over its runs of digits, looking around each."""

import re
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from fetchproof.values.amount_spellings import Amount, amount_at, take_minus
from fetchproof.values.date_spellings import dates_after_month, dates_at, time_at, with_time
from fetchproof.values.dates import Date, Time
from fetchproof.values.durations import SECONDS, Duration, iso_duration
from fetchproof.values.found import Found, Value, magnitude
from fetchproof.values.lexicon import Lexicon, lexicon, word_before
from fetchproof.values.locales import UNKNOWN, Locale, major_languages, word_list
from fetchproof.values.numbers import FRACTIONS, Number
from fetchproof.values.quantities import Quantity, in_unit

# A date with its weekday, time and zone is shorter.
MAX_VALUE_CHARACTERS = 100

# One character for one, so that offsets hold.
_PLAIN = dict(zip("．，：％￥＄／（）٫٬’″”～〜×", '.,:%¥$/().,\'""~~x', strict=True))
_PLAIN |= dict.fromkeys("\xa0\u2007\u2009\u202f\u3000\u200e\u200f", " ") | dict.fromkeys("‐‑‒–—−－", "-")
_NOT_PLAIN = re.compile(f"[{''.join(_PLAIN)}]")
_DIGITS = re.compile(rf"\d+|[{FRACTIONS}]")
_ADDRESS = re.compile(
    r"(?:https?://|www\.|(?<![^\s(])/[a-z][\w-]*/|\.(?:com|org|net)/)\S+|(?<!\S)[\w.+-]+@\w[\w.-]+\.\w+"
)
_ISO_DURATION = re.compile(r"PT?(?:[\d.]{1,12}[YMWDHS]T?){1,7}\b")
_TIME_GOES_ON = re.compile(r"[:.]\d| ?[AaPpHhUuOo時时시]")
_REST_OF_CODE = re.compile(r"(?:[A-Za-z\d_]|[-./](?=[A-Za-z\d]))*")
_CHAIN = re.compile(r"\d+(?:-\d+){2}|0\d+-\d|\d+-0\d")
_BETWEEN_PARTS = re.compile(r"\.?,? ?(?:(?:and|und|et|y|e|en|och|og|i|и|&) )?")
_TWO_PARTS = {("ft", "in"), ("lb", "oz")}
_COMPACT_DATE = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)")
_WORDS = re.compile(r"[^\W\d_]+")


def scan(text: str, locale: Locale = UNKNOWN) -> list[Found]:
    """The values of one block of text, from left to right. A span holds the value's sign and unit."""
    if not _DIGITS.search(text):
        return []
    return list((_scan_short if len(text) <= MAX_VALUE_CHARACTERS else _scan)(text, locale))


def _scan(text: str, locale: Locale) -> list[Found]:
    plain = text if text.isascii() else _NOT_PLAIN.sub(lambda found: _PLAIN[found[0]], text)
    return _Scanner(plain, lexicon(locale)).values()


# A site's pages repeat their prices, counts and menus.
_scan_short = lru_cache(maxsize=2048)(_scan)


def read(text: str, locale: Locale = UNKNOWN) -> tuple[Value, ...]:
    """The readings of a text that is exactly one value. A date may have its weekday."""
    if len(text) > MAX_VALUE_CHARACTERS:
        return ()
    text = " ".join(text.split())
    readings = _whole(text, locale)
    if compact := _COMPACT_DATE.fullmatch(text):
        return readings + _whole("-".join(compact.groups()), locale)
    if not readings and not locale.language and text[:1].isdecimal() and text[-1].isalpha() and " " in text:
        others = (Locale(code, "", locale.decimal_mark, locale.day_first) for code in major_languages())
        return next(filter(None, (_whole(text, other) for other in others)), ())
    return readings


def _whole(text: str, locale: Locale) -> tuple[Value, ...]:
    found = scan(text, locale)
    if len(found) != 1:
        return ()
    rest = f"{text[: found[0].start].lstrip('+')} {text[found[0].end :].rstrip('.')}".strip()
    if rest and isinstance(found[0].readings[0], Date):
        words = [word.casefold() for word in _WORDS.findall(rest)]
        weekdays = lexicon(locale).weekdays
        is_filler = all(word in weekdays or word in word_list("dates", "joiners") for word in words)
        return found[0].readings if is_filler and not _DIGITS.search(rest) else ()
    return () if rest else found[0].readings


class _Scanner:
    def __init__(self, text: str, words: Lexicon) -> None:
        self._text, self._reversed, self._words = text, text[::-1], words
        self._found: list[Found] = []
        self._amounts: list[Amount] = []
        """The last values' amounts, while each may still take its unit from the next: 40 x 60 x 75 cm."""

    def values(self) -> list[Found]:
        text, at = self._text, 0
        addresses = list(_ADDRESS.finditer(text))[::-1] if "/" in text or "@" in text or "www." in text else []
        while digits := _DIGITS.search(text, at):
            while addresses and addresses[-1].end() <= digits.start():
                addresses.pop()
            at = addresses[-1].end() if addresses and addresses[-1].start() <= digits.start() else self._read(digits)
        return self._found

    def _read(self, digits: re.Match[str]) -> int:
        """Reads what starts at the digits, and gives the place to go on from."""
        text, at = self._text, digits.start()
        floor = self._found[-1].end if self._found else 0
        before = word_before(self._reversed, at - text.startswith("$.", max(0, at - 2), at))
        if moments := self._moments(digits, *before, floor):
            for found in moments:
                self._add_moment(found)
            return moments[-1].end
        amount = amount_at(text, at, floor, before, self._words)
        if text[at - 1 : at] == "_" or (text[digits.end() : digits.end() + 1] == "-" and _CHAIN.match(text, at)):
            amount.numbers = ()
        if amount.numbers and not self._joins_last(amount):
            if text[amount.start - 1 : amount.start] == "-":
                take_minus(text, self._reversed, amount, floor, self._words)
            if amount.numbers:
                self._add(amount)
        if amount.numbers:
            return amount.end
        rest = _REST_OF_CODE.match(text, amount.end)
        return rest.end() if rest else amount.end

    def _moments(self, digits: re.Match[str], word: str, start: int, floor: int) -> list[Found]:
        """The dates, the time of day or the coded duration at the digits."""
        text, (at, end) = self._text, digits.span()
        if word in ("P", "PT") and (iso := _ISO_DURATION.match(text, start)) and (duration := iso_duration(iso[0])):
            return [Found(start, iso.end(), (duration,))]
        if word in self._words.currencies and not word.isalpha() and start >= floor:
            return []
        dates = dates_at(text, at, end - at, self._words)
        if not dates and start >= floor and len(word) > 2:
            dates = dates_after_month(text, at, word, start, self._words)
        if dates or end - at > 2 or not _TIME_GOES_ON.match(text, end):
            return dates
        time = time_at(text, at)
        return [time] if time else []

    def _add_moment(self, found: Found) -> None:
        last = self._found[-1] if self._found else None
        if last and (moment := with_time(self._text, last, found)):
            self._found[-1] = moment
        elif last and self._is_range(last.end, found.start) and (low := _low_end(last, found.readings[0])):
            self._found[-1:] = [last._replace(readings=low, range_end="low"), found._replace(range_end="high")]
        else:
            self._found.append(found)
        self._amounts = []

    def _add(self, amount: Amount) -> None:
        self._found.append(Found(amount.start, amount.end, amount.readings()))
        self._amounts = [amount]

    def _is_range(self, end: int, start: int) -> bool:
        gap = self._text[end:start].strip() if start - end <= len(" till ") else ""
        return gap in ("-", "~") or gap in word_list("numbers", "range_words")

    def _joins_last(self, amount: Amount) -> bool:
        """Adds an amount that goes with the one before it: in a range, in a size, or as a smaller part."""
        if not self._found or amount.start - self._found[-1].end > len("., and "):
            return False
        gap = self._text[self._found[-1].end : amount.start]
        if _BETWEEN_PARTS.fullmatch(gap):
            return self._add_part(amount)
        if not self._amounts:
            return False
        if gap.strip().lower() in ("x", "х", "*"):
            self._add_side(amount)
            return True
        return self._is_range(self._found[-1].end, amount.start) and self._add_high_end(amount, gap)

    def _add_part(self, amount: Amount) -> bool:
        """The `15 min` of `1 hr 15 min`, the `4 oz` of `2 lb 4 oz`, or the `2000円` of `1万2000円`."""
        last, unit = self._found[-1], "min" if amount.unit == "m" else amount.unit or ""
        whole, number = last.readings[-1], amount.numbers[0]
        larger = self._amounts[-1] if self._amounts else None
        larger_unit = ("min" if larger.may_be_minutes else larger.unit) or "" if larger else ""
        total: Value
        if isinstance(whole, Duration) and unit in SECONDS and number * SECONDS[unit] < SECONDS.get(larger_unit, 0):
            total = Duration(whole.seconds + number * SECONDS[unit])
            amount.unit = unit
        elif larger and last.end == amount.start and isinstance(whole, Number) and number * amount.scale < larger.scale:
            total = replace(amount, numbers=(whole.value + number * amount.scale,), scale=1).readings()[0]
        elif isinstance(whole, Quantity) and (whole.unit, unit) in _TWO_PARTS:
            total = Quantity((in_unit(whole, unit) or Decimal()) + number, unit)
        else:
            return False
        self._found[-1], self._amounts = last._replace(end=amount.end, readings=(total,)), [amount]
        return True

    def _add_side(self, amount: Amount) -> None:
        """Every side of `40 x 75 cm` is in centimetres; the 6 of `6 x 330 ml` is a count."""
        sides = [side for side in self._amounts if not side.unit and not side.currencies]
        if amount.unit and len(sides) == len(self._amounts) and in_unit(Quantity(Decimal(1), amount.unit), "m"):
            for back, side in enumerate(reversed(sides), 1):
                side.unit = amount.unit
                self._found[-back] = self._found[-back]._replace(readings=side.readings())
        self._add(amount)
        self._amounts = [*sides[-2:], amount]

    def _add_high_end(self, high: Amount, gap: str) -> bool:
        low = self._amounts[-1]
        if (low.currencies and high.unit) or (low.unit and high.currencies):
            return False
        scale = high.scale if low.scale == 1 and low.numbers[0] <= high.numbers[0] else low.scale
        has_two_units = low.unit and high.unit and low.unit != high.unit
        if not has_two_units and low.numbers[0] * scale >= high.numbers[0] * high.scale:
            if gap != "-":
                return False
            self._add(high)  # A score of 3-1 holds no minus.
            return True
        last = self._found[-1]
        if not low.unit:
            low.scale, low.unit, low.currencies = scale, high.unit, low.currencies or high.currencies
            last = last._replace(readings=low.readings())
        high.currencies = high.currencies or low.currencies
        self._found[-1:] = [last._replace(range_end="low"), Found(high.start, high.end, high.readings(), "high")]
        self._amounts = [high]
        return True


def _low_end(low: Found, high: Value) -> tuple[Value, ...]:
    """The start of a range of dates or times, with the year or the `pm` that only its end spells out."""
    first = low.readings[0]
    if isinstance(first, Date) and isinstance(high, Date):
        year = high.year and high.year - (first.month > high.month)
        return low.readings if first.year else (Date(year, first.month, first.day, first.time, first.offset),)
    if isinstance(high, Date) and isinstance(first, Number) and first.value in range(1, high.day or 0):
        return (*low.readings, Date(high.year, high.month, int(first.value)))
    if not isinstance(high, Time):
        return ()
    if (hour := magnitude(first)) is not None and hour in range(24):
        first = Time(int(hour))
    if not isinstance(first, Time):
        return ()
    is_bare = low.end - low.start <= len("7:30") and first.hour + 12 < high.hour + (first.minute < high.minute)
    return (Time(first.hour + 12, first.minute), first) if is_bare else (first,)
