"""Lengths of time."""

from dataclasses import dataclass, field
from decimal import Decimal

_DAY = 86_400
# A year is 365 days and a month a twelfth of that, so that 12 months are a year.
SECONDS = {
    "ms": Decimal("0.001"),
    "s": Decimal(1),
    "min": Decimal(60),
    "h": Decimal(3600),
    "day": Decimal(_DAY),
    "week": Decimal(7 * _DAY),
    "month": Decimal(365 * _DAY // 12),
    "year": Decimal(365 * _DAY),
}


@dataclass(frozen=True, slots=True)
class Duration:
    seconds: Decimal
    written: Decimal | None = field(default=None, compare=False)
    """The number as it was written, where there was only one."""


def iso_duration(text: str) -> Duration | None:
    """`PT45M` or `P0DT1H`."""
    import isodate

    try:
        parsed = isodate.parse_duration(text, as_timedelta_if_possible=False)
    except (ValueError, ArithmeticError):
        return None
    months = Decimal(parsed.years * 12 + parsed.months)
    parts = "".join(sign if sign in "0123456789." else " " for sign in text).split()
    written = [number for number in map(Decimal, parts) if number]
    seconds = months * SECONDS["month"] + Decimal(str(parsed.tdelta.total_seconds()))
    return Duration(seconds, written[0] if len(written) == 1 else None)
