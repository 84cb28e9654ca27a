"""Whether what a page has at a place is a claimed value, and how exactly."""

import re
import unicodedata
from decimal import Decimal

from fetchproof.formats.verification import Match
from fetchproof.values.codes import is_whole_token
from fetchproof.values.dates import Date, Time, same_moment
from fetchproof.values.durations import SECONDS, Duration
from fetchproof.values.folding import UNSPACED_LETTER
from fetchproof.values.found import Value, magnitude
from fetchproof.values.money import SIGN, Money
from fetchproof.values.numbers import BEFORE_FRACTION, FRACTIONS, Number
from fetchproof.values.quantities import Quantity, in_unit
from fetchproof.verification.claim.keys import Key
from fetchproof.verification.claim.typing import COUNTRY_CODE_DIGITS, Typed
from fetchproof.verification.page.tree import CELLS, Place

_ROUNDING = Decimal("0.02")
"""How far rounding may move a converted amount: 1 lb is 450 g in many recipes, and 453.6 g in others."""
_FRACTION = re.compile(rf"([{FRACTIONS}])")
_GROUPING = re.compile(r"(?<=\d)[,.'’ ](?=\d{3}(?!\d))")
_NUMBERS = re.compile(r"\d+(?:[.,/⁄]\d+)*")
_SIGNS = re.compile(rf"{SIGN}|%|(?<=\w)[+#]|^[-−](?=\d)")
_NUMBER_BEFORE = re.compile(r"\d[.,/⁄]\Z")
_NUMBER_AFTER = re.compile(r"[.,⁄]\d")
_WHOLE_BEFORE_FRACTION = re.compile(rf"(?<![\d/.,])\d(?:{BEFORE_FRACTION}| ?)\Z")
_STARTS_WITH_FRACTION = re.compile(rf"[{FRACTIONS}]|\d[/⁄]\d+(?![/\d])")
_ADDRESS_GOES_ON = re.compile(r"[a-z\d][-_.+]\x00|\x00[-_./]\w")
_VERSION_MARK = re.compile(r"(?<!\w)[vV]\Z")
_NEXT_IN_A_LINK = re.compile(r"[a-z][A-Z]|\dv\d")
"""Where a word ends all the same: `NewCondition`, `2405.17001v1`."""
_START_OF_PHONE = re.compile(r"\d[\d ()/.-]*\Z")
_INFLECTION = re.compile(r"(?:e?s|e?n|e|er|or|ar)(?!\w)")
_SPACING_MATTERS_BELOW = 12
_PHONE_DIGITS = 7


def text_match(typed: Typed, place: Place, *, in_link: bool = False) -> Match | None:
    """`place` has the value's letters and digits. It must also be all that the page says there."""
    text, found = place.layer.text, place.text
    before, after = text[max(0, place.start - 4) : place.start], text[place.end : place.end + 4]
    is_noun = typed.kind == "unit" or (typed.kind == "text" and typed.text.islower())
    if typed.kind == "phone":
        return _phone_match(typed, place)
    if (typed.kind == "unit" and before[-1:].isdigit()) or (_VERSION_MARK.search(before) and "." in typed.text):
        before = ""
    if in_link and _NEXT_IN_A_LINK.match(found[-1] + after):
        after = ""
    if _runs_on(found[0], before[-1:]) or (
        _runs_on(found[-1], after[:1]) and not (is_noun and _INFLECTION.match(after))
    ):
        return None
    if not in_link and _is_part_of_more(typed, before, after):
        return None
    if _STARTS_WITH_FRACTION.match(typed.text) and _WHOLE_BEFORE_FRACTION.search(
        text, max(0, place.start - 6), place.start
    ):
        return None  # `1/2 cup` in `1 1/2 cup`
    if found == typed.text:
        return "exact"
    return "normalised" if _reads_the_same(typed, place, before + found + after) else None


def whole_phone(last_digits: Place) -> Place:
    start = _START_OF_PHONE.search(last_digits.layer.text, max(0, last_digits.start - 12), last_digits.start)
    return Place(last_digits.layer, start.start(), last_digits.end) if start else last_digits


def _phone_match(typed: Typed, place: Place) -> Match | None:
    """`+49 7161 55020` is `07161 / 55 02-0` at home."""
    claimed, shown = (re.sub(r"\(0\)|\D", "", text).lstrip("0") for text in (typed.text, place.text))
    is_whole = not place.layer.text[place.end].isdigit() and len(claimed) - len(shown) <= COUNTRY_CODE_DIGITS
    is_national = not typed.text.startswith("+") and shown.endswith(claimed)
    lacks_country = claimed.endswith(shown) and (typed.text.startswith("+") or len(shown) > _PHONE_DIGITS + 1)
    if not (is_whole and (lacks_country or is_national)):
        return None
    return "exact" if typed.text.lstrip("(") == place.text else "normalised"


def _runs_on(edge: str, beyond: str) -> bool:
    return (beyond.isalpha() or beyond.isdecimal()) and not UNSPACED_LETTER.search(edge + beyond)


def _is_part_of_more(typed: Typed, before: str, after: str) -> bool:
    """`5 cups` in `1.5 cups`, `QL-20417` in `QL-20417-B`."""
    text, squashed = typed.text, typed.squashed
    if (squashed[0].isdigit() and _NUMBER_BEFORE.search(before)) or (
        squashed[-1].isdigit() and _NUMBER_AFTER.match(after)
    ):
        return True
    if "@" in text[1:] or typed.kind == "url":
        return " " not in text and bool(_ADDRESS_GOES_ON.search(f"{before[-2:]}\0{after}"))
    is_token = " " not in text and not squashed.isalpha() and squashed.isascii()
    return is_token and not is_whole_token(f"{before}x{after}", len(before), len(before) + 1)


def _reads_the_same(typed: Typed, place: Place, context: str) -> bool:
    """Punctuation is ignored, except where it changes a number or is a sign that means something."""
    text, found = typed.text, place.text
    if not typed.squashed.isalpha() and not same_numbers(text, found):
        is_long_code = typed.squashed.isdecimal() and len(typed.squashed) >= _PHONE_DIGITS  # Grouped in any way.
        if "\n" in found or not (is_long_code or (typed.kind == "code" and not typed.squashed.isdecimal())):
            return False
    if any(sign.replace("−", "-") not in context.replace("−", "-") for sign in _SIGNS.findall(text)):
        return False
    if len(typed.squashed) >= _SPACING_MATTERS_BELOW:
        return True
    last = Place(place.layer, place.end - 1, place.end)
    is_whole_words = (place.start, place.end) == (place.piece.start, last.piece.end) and typed.squashed.isalpha()
    is_in_one_cell = place.node.within(*CELLS) is last.node.within(*CELLS)
    return "\n" not in found or (" " in text and (is_whole_words or is_in_one_cell))


def same_numbers(claimed: str, found: str) -> bool:
    return numbers_in(claimed) == numbers_in(found)


def numbers_in(text: str) -> list[str]:
    spelt = unicodedata.normalize("NFKC", _FRACTION.sub(r" \1", text)).replace("⁄", "/").replace(" / ", "/")
    return [number.replace(",", ".") for number in _NUMBERS.findall(_GROUPING.sub("", spelt))]


def value_match(claimed: Value, unit: str | None, shown: Value, shown_unit: str | None = None) -> Match | None:
    """The units are those of bare numbers: from the claim's key, and from the page's label."""
    if isinstance(claimed, Date | Time) or isinstance(shown, Date | Time):
        return "normalised" if _same_time(claimed, shown) else None
    if isinstance(claimed, Money) and isinstance(shown, Money) and claimed.currencies.isdisjoint(shown.currencies):
        return None
    if isinstance(shown, Number) and shown_unit:
        shown = Quantity(shown.value, shown_unit)
    amount, unit = measure(claimed, unit)
    if unit and isinstance(shown, Quantity | Duration):
        converted = in_unit(shown, unit)
        if converted is None:
            return None
        if converted == amount:
            return "normalised" if magnitude(shown) == magnitude(claimed) else "converted"
        return "converted" if _is_rounding(amount, converted, shown, unit) else None
    is_mixed = isinstance(claimed, Money) != isinstance(shown, Money) and (
        unit or not isinstance(shown, Number | Money)
    )
    return "normalised" if not is_mixed and magnitude(claimed) == magnitude(shown) is not None else None


def measure(value: Value, unit: str | None) -> tuple[Decimal, str | None]:
    if isinstance(value, Duration):
        return value.seconds, "s"
    return magnitude(value) or Decimal(), value.unit if isinstance(value, Quantity) else unit


def tolerance(amount: Decimal) -> Decimal:
    return abs(amount) * _ROUNDING


def _is_rounding(amount: Decimal, converted: Decimal, shown: Quantity | Duration, unit: str) -> bool:
    """Only a conversion that does not come out even is rounded."""
    is_even = converted == round(converted, 2) or (isinstance(shown, Quantity) and shown.unit == unit)
    last_digit = Decimal(10) ** int(amount.normalize().as_tuple().exponent)
    return not is_even and abs(converted - amount) <= min(tolerance(amount), last_digit)


def _same_time(claimed: Value, shown: Value) -> bool:
    if isinstance(shown, Date) and isinstance(claimed, Date):
        return same_moment(claimed, shown)
    if isinstance(shown, Date) and isinstance(claimed, Number):
        return claimed.value == shown.year
    return isinstance(claimed, Time) and claimed == (shown.time if isinstance(shown, Date) else as_time_of_day(shown))


def as_time_of_day(value: Value) -> Time | None:
    """`14h` and `20.15 uur` are times of day as well as lengths of time."""
    if isinstance(value, Duration) and value.seconds < SECONDS["day"]:
        hours, minutes = divmod(int(value.seconds) // 60, 60)
        is_dotted = value.written is not None and value.written % 1 and value.seconds == value.written * SECONDS["h"]
        return Time(hours, int(value.written % 1 * 100) if is_dotted and value.written else minutes)
    return value if isinstance(value, Time) else None


def is_close(claimed: Value, shown: Value, *, is_short: bool) -> bool:
    """A rating of 4.47 is shown as 4.5, and a time in another zone may be on another day."""
    if isinstance(claimed, Number) and isinstance(shown, Number):
        rough, fine = sorted((claimed.value, shown.value), key=lambda n: -int(n.normalize().as_tuple().exponent))
        if is_short and rough == shown.value:
            last_digit = Decimal(10) ** int(rough.normalize().as_tuple().exponent)
            return -min(last_digit, rough / 10) < fine - rough < min(last_digit, rough / 2)
        return fine != int(fine) and abs(fine - rough) <= (0.05 if rough != int(rough) or abs(fine) < 10 else 0.5)
    if not (isinstance(claimed, Date) and isinstance(shown, Date)) or shown.year not in (None, claimed.year):
        return False
    days = abs((claimed.month - shown.month) * 30 + ((claimed.day or 0) - shown.day if shown.day else 0))
    if claimed.time and shown.time:
        return days < 2 and claimed.time.minute == shown.time.minute
    return days == 0 or (days == 1 and bool(claimed.time or shown.time))


def is_of_type(typed: Typed, key: Key, shown: Value) -> bool:
    """Whether a value of the page could be the field's at all."""
    claimed = typed.readings[0] if typed.readings else None
    if isinstance(claimed, Date | Time) or isinstance(shown, Date | Time):
        return type(shown) is type(claimed) or (claimed is None and key.kind == "date" and isinstance(shown, Date))
    if key.kind in ("date", "duration") or typed.kind == "duration" or key.unit in SECONDS:
        return isinstance(shown, Duration | Number) and (key.kind != "date" or claimed is not None)
    if isinstance(shown, Quantity | Duration):
        unit = claimed.unit if isinstance(claimed, Quantity) else key.unit
        return (
            in_unit(shown, unit) is not None
            if unit
            else key.kind != "money" and not key.is_a("votes", "servings", "rating", "rooms", "bathrooms", "floor")
        )
    return not isinstance(shown, Money) or key.kind == "money" or not (key.concept or key.unit)
