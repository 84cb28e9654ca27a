"""A typed value, and where a text holds one."""

from decimal import Decimal
from typing import Literal, NamedTuple, TypeAlias

from fetchproof.values.dates import Date, Time
from fetchproof.values.durations import Duration
from fetchproof.values.money import Money
from fetchproof.values.numbers import Number
from fetchproof.values.quantities import Quantity

Value: TypeAlias = Number | Money | Quantity | Duration | Date | Time


class Found(NamedTuple):
    start: int
    end: int
    readings: tuple[Value, ...]
    """Several only where the locale cannot decide, the likeliest first."""
    range_end: Literal["low", "high"] | None = None


def magnitude(value: Value) -> Decimal | None:
    """The number as written: 4 for "4 kg" and 45 for "45 min". A date and "1 hr 15 min" have none."""
    if isinstance(value, Number):
        return value.value
    if isinstance(value, Money | Quantity):
        return value.amount
    return value.written if isinstance(value, Duration) else None
