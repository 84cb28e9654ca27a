"""Holds each statement against the run's results."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import cast

from fetchproof.audits.worksheet import Worksheet
from fetchproof.audits.writeup.binding import TRIAL_OUTCOMES
from fetchproof.audits.writeup.frames import names_of, of_kind
from fetchproof.audits.writeup.numbers import Bound, Number
from fetchproof.audits.writeup.results import EFFORTS, Results, Scope, Value, measure_in_words
from fetchproof.audits.writeup.statements import Reading, Sentence, Statement
from fetchproof.records.summary import Summary
from fetchproof.reports import wording
from fetchproof.reports.statistics import wilson

_Option = list[Scope]
"""One way to read a statement. It must hold in every scope."""


class FigureChecker:
    def __init__(self, results: Results, summary: Summary, sheet: Worksheet) -> None:
        self._results, self._summary, self._sheet = results, summary, sheet
        self.counts: Counter[str] = Counter()

    def check(self, sentence: Sentence) -> None:
        holds = [self._holds(statement) for statement in sentence.statements]
        # "3 values in 2 trials" may be about those two trials alone.
        in_some_trials = {
            each.clause
            for each, held in zip(sentence.statements, holds, strict=True)
            if not held and each.unit == "trial" and each.reading >= Reading.PARTIAL
        }
        for statement, held in zip(sentence.statements, holds, strict=True):
            if held:
                self.counts["confirmed"] += 1
            elif statement.clause in in_some_trials:
                self._object(replace(statement, reading=max(statement.reading, Reading.PARTIAL)), sentence)
            else:
                self._object(statement, sentence)

    def _holds(self, statement: Statement) -> bool:
        if statement.figure.shape == "p":
            return any(statement.figure.first.fits(p, cast(Bound, statement.bound)) for p in self._p_values(statement))
        return any(all(self._true_in(statement, scope) for scope in option) for option in self._options(statement))

    def _p_values(self, statement: Statement) -> list[float]:
        names = set(statement.who.names) if len(statement.who.names) > 1 else set(self._results.subjects)
        tests = [each for each in self._summary.comparisons if {each.first, each.second} <= names]
        return [p for each in tests for p in (each.p, each.p_adjusted) if p is not None]

    def _options(self, statement: Statement) -> Iterator[_Option]:
        who, everyone = statement.who, self._results.subjects
        groups = _ways(who.names, who.each) if who.names else _ways(everyone, False)
        if not who.each or not who.sure:
            groups += [[everyone]]
        for group, tasks, styles in product(groups, _places(statement, "task"), _places(statement, "style")):
            scopes = [Scope(*parts) for parts in product(group, tasks, styles)]
            yield scopes
            if statement.reading > Reading.PLAIN or statement.measures == ("trials",):
                yield from map(list, zip(*map(self._results.parts, scopes), strict=False))

    def _true_in(self, statement: Statement, scope: Scope) -> bool:
        return any(_fits(statement, value) for value in self._values(statement, scope))

    def _values(self, statement: Statement, scope: Scope) -> list[Value]:
        values = [value for measure in statement.measures for value in self._results.values(scope, measure)]
        asked = statement.aspects | ({"median"} if "mean" in statement.aspects and statement.unit == "trial" else set())
        if any(value.aspect in asked for value in values):
            values = [value for value in values if value.aspect in asked or _is_rate(value, asked)]
        elif "near_misses" not in statement.measures:
            values = [value for value in values if value.aspect != "worst"]
        return [value for value in values if statement.unit in ("", "times", value.unit)]

    def _object(self, statement: Statement, sentence: Sentence) -> None:
        line, shape = sentence.passage.line, statement.figure.shape
        if shape == "p":
            return self._object_to_p(statement, sentence)
        scopes = next(self._options(statement))
        scope = next((scope for scope in scopes if not self._true_in(statement, scope)), scopes[0])
        values = [value for value in self._values(statement, scope) if _is_comparable(statement, value)]
        is_effort = bool(statement.measures) and set(statement.measures) <= set(EFFORTS)
        unrecorded = (
            is_effort and shape == "number" and not any(self._results.values(scope, m) for m in statement.measures)
        )
        if statement.reading == Reading.GUESS or not (values or unrecorded):
            if shape not in ("all", "none") and (statement.measures or shape != "number" or sentence.who.names):
                self.counts["unchecked"] += 1
                self._sheet.unchecked.append(
                    f"Line {line}, “{statement.text}”: {wording.shortened(sentence.shown, 160)}"
                )
            return None
        measure = measure_in_words(statement.measures[0])
        truth = (
            f"{scope}, {measure}: {_told(statement, values)}" if values else f"no trial of {scope} records {measure}"
        )
        if statement.who.names and self._is_plainly_false(statement, scope, self._values(statement, scope)):
            text = f"The figure “{statement.text}” is not that of {scope}{self._whose(statement, scope)}."
            return self._sheet.block("figure", text, sentence.shown, truth, line=line)
        text = f"The figure “{statement.text}” was not found, though it may be about something else."
        return self._sheet.note("figure", text, sentence.shown, truth, line=line)

    def _is_plainly_false(self, statement: Statement, scope: Scope, values: Sequence[Value]) -> bool:
        figure, of_trials = statement.figure, set(statement.measures) <= TRIAL_OUTCOMES
        has_its_count = any(each.unit == "value" and each.amount == figure.first.value for each in values)
        if figure.shape == "ratio" and has_its_count and statement.measures != ("recall",):
            # The count is right, and the whole may be one that no summary holds: the absent fields, say.
            return False
        if statement.reading <= Reading.LOOSE:
            return True
        if figure.shape == "ratio" and statement.reading == Reading.PLACED and of_trials:
            wholes = (
                self._results.tally(option[0]).trials
                for option in self._options(replace(statement, reading=Reading.PLAIN))
            )
            return int(figure.second.value) in wholes
        is_count = figure.shape in ("number", "ratio") and figure.first.kind == "plain" and statement.bound == "exact"
        # No part of the trials holds more than all of them do.
        return (
            is_count
            and bool(statement.unit)
            and not of_trials
            and figure.first.value > max((v.amount for v in values), default=0)
        )

    def _whose(self, statement: Statement, scope: Scope) -> str:
        others = [name for name in self._results.subjects if self._true_in(statement, scope._replace(subjects=(name,)))]
        return f"; it fits {wording.listed(others)}" if others else ""

    def _object_to_p(self, statement: Statement, sentence: Sentence) -> None:
        if statement.bound != "exact" and statement.figure.first.value == 0.05:
            return
        plain = statement.reading <= Reading.LOOSE and len(statement.who.names) > 1 and not statement.tasks
        known = ", ".join(dict.fromkeys(f"{p:.3g}" for p in self._p_values(statement))) or "none"
        text = f"No test of the run gives “{statement.text}”."
        self._sheet.note(
            "figure", text, sentence.shown, f"p-values: {known}", blocking=plain, line=sentence.passage.line
        )


def _ways(names: tuple[str, ...], each: bool) -> list[list[tuple[str, ...]]]:
    """Of each name, or of one; or of all pooled."""
    singly = [(name,) for name in names]
    return [*([singly] if each else ([one] for one in singly)), *([[names]] if len(names) > 1 else [])]


def _places(statement: Statement, kind: str) -> list[list[tuple[str, ...]]]:
    if named := statement.tasks if kind == "task" else statement.styles:
        return _ways(named, True)
    tokens = of_kind(statement.nearby, kind)
    near = [way for names in [*(token.names for token in tokens), names_of(tokens)] for way in _ways(names, False)]
    return [*near[-1:], [()], *near] if len(names_of(tokens)) == 1 else [[()], *near]


def _is_rate(value: Value, aspects: frozenset[str]) -> bool:
    """ "An average pass rate" and "a total of 7 passes" are the rate itself."""
    return value.of is not None and value.aspect == "total" and "worst" not in aspects


def _is_comparable(statement: Statement, value: Value) -> bool:
    figure = statement.figure
    if figure.shape == "range":
        return bool(statement.interval and value.of) and value.unit == "trial"
    if figure.shape == "none" or (figure.shape == "number" and figure.first.kind != "percent"):
        return True
    return value.of is not None and (not statement.interval or value.unit == "trial")


def _fits(statement: Statement, value: Value) -> bool:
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


def _told(statement: Statement, values: Sequence[Value]) -> str:
    if statement.interval:
        return f"{values[0]}, with the interval {wording.interval(wilson(int(values[0].amount), values[0].of or 0))}"
    firsts = {(value.unit, value.aspect): value for value in reversed(values)}
    return "; ".join(str(value) for value in values if value in firsts.values())
