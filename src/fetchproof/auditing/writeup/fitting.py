"""Whether a figure, in any of its shapes, stands for a value."""

from typing import cast

from fetchproof.auditing.writeup.numbers import Bound, Number
from fetchproof.auditing.writeup.results import Value
from fetchproof.auditing.writeup.statements import Statement
from fetchproof.benchmark.reports.statistics import wilson


def is_comparable(statement: Statement, value: Value) -> bool:
    figure = statement.figure
    if figure.shape == "range":
        return bool(statement.interval and value.of) and value.unit == "trial"
    if figure.shape == "none" or (figure.shape == "number" and figure.first.kind != "percent"):
        return True
    return value.of is not None and (not statement.interval or value.unit == "trial")


def fits(statement: Statement, value: Value) -> bool:
    figure, bound = statement.figure, cast(Bound, statement.bound)
    first, second = figure.first, figure.second
    if figure.shape == "none":
        return value.amount == 0
    if figure.shape == "number" and not statement.interval and first.kind != "percent":
        is_whole = value.of is not None or (value.aspect == "total" and first.kind == "plain" and value.amount % 1 == 0)
        if first.fits(value.amount, bound, whole=is_whole) and (is_whole or bound != "exact" or _is_fine(first, value)):
            return True
        if not statement.percent and first.step == 1:
            return False
    if value.of is None:
        return False
    if figure.shape == "all":
        return value.amount == value.of or (bound == "about" and value.amount >= 0.8 * value.of)
    if figure.shape in ("ratio", "odds"):
        if (
            first == second
            and value.unit == "value"
            and statement.measures != ("grounded",)
            and first.value == value.amount
        ):
            return statement.measures != ("recall",) or value.amount == value.of
        if second.value == value.of and first.fits(value.amount, bound, whole=True):
            return True
        scales = figure.shape == "odds" or bound != "exact"
        share = Number(first.value / (second.value or 1), 0.01, "percent")
        return bool(scales and value.of) and share.fits(value.amount / value.of, bound)
    return bool(value.of) and _fits_rate(statement, value.amount, value.of, value.unit == "trial")


def _is_fine(number: Number, value: Value) -> bool:
    """A mean of a few, cut off to a whole number, would let almost any small count through."""
    return value.unit == "effort" or number.step < 1 or number.value == value.amount


def _fits_rate(statement: Statement, k: float, n: int, of_trials: bool) -> bool:
    figure = statement.figure
    first, second = (_as_rate(number, statement.percent) for number in (figure.first, figure.second))
    if not statement.interval and figure.shape == "number":
        return first.fits(k / n, cast(Bound, statement.bound))
    rate = wilson(int(k), n)
    bound: Bound = "about" if statement.bound == "about" else "exact"
    if figure.shape == "range":
        # The ends of an interval may be rounded outwards.
        high = second.fits(rate.high, bound) or 0 < second.value - rate.high < second.step
        return of_trials and first.fits(rate.low, bound) and high
    side = {"less": "high", "more": "low"}.get(statement.bound, statement.interval)
    ends = {"low": [rate.low], "high": [rate.high]}.get(side, [rate.low, rate.high, k / n])
    if (
        statement.bound in ("more", "less")
        and first.value * 20 % 1 < 1e-9
        and first.fits(ends[0], cast(Bound, statement.bound))
    ):
        return abs(first.value - ends[0]) < 0.1
    return of_trials and any(first.fits(end, bound) for end in ends)


def _as_rate(number: Number, percent: bool) -> Number:
    is_hundredths = number.kind == "plain" and (percent or number.value > 1)
    return Number(number.value / 100, number.step / 100, "percent") if is_hundredths else number
