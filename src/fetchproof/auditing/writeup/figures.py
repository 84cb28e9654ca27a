"""Holds each statement against the run's results."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import cast

from fetchproof.auditing.worksheet import Worksheet
from fetchproof.auditing.writeup.binding import TRIAL_OUTCOMES
from fetchproof.auditing.writeup.fitting import fits, is_comparable
from fetchproof.auditing.writeup.frames import names_of, of_kind
from fetchproof.auditing.writeup.numbers import Bound
from fetchproof.auditing.writeup.results import EFFORTS, Results, Scope, Value, measure_in_words
from fetchproof.auditing.writeup.statements import Reading, Sentence, Statement
from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.statistics import wilson
from fetchproof.formats.summary import Summary

_MAY_BE_OTHER = "was not found, though it may be about something else"

_Option = list[Scope]
"""One way to read a statement. It must hold in every scope."""


class FigureChecker:
    def __init__(self, results: Results, summary: Summary, sheet: Worksheet) -> None:
        self._results, self._summary, self._sheet = results, summary, sheet
        self.counts: Counter[str] = Counter()
        self._unread: list[str] = []

    def check(self, sentence: Sentence) -> Sentence:
        """Returns it with each figure that is neither confirmed nor plainly false marked as no sure reading."""
        holds = [self._holds(statement) for statement in sentence.statements]
        # "3 values in 2 trials" may be about those two trials alone.
        in_some_trials = {
            each.clause
            for each, held in zip(sentence.statements, holds, strict=True)
            if not held and each.unit == "trial" and each.reading >= Reading.PARTIAL
        }
        checked = []
        for statement, held in zip(sentence.statements, holds, strict=True):
            doubted = replace(statement, reading=max(statement.reading, Reading.PARTIAL))
            is_settled = held or self._object(doubted if statement.clause in in_some_trials else statement, sentence)
            checked.append(statement if is_settled else doubted)
        self.counts["confirmed"] += sum(holds)
        if self._unread:
            shown = wording.shortened(sentence.shown, 160)
            self._sheet.unchecked.append(f"Line {sentence.passage.line}, {wording.listed(self._unread)}: {shown}")
            self._unread.clear()
        return replace(sentence, statements=checked)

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
        return any(fits(statement, value) for value in self._values(statement, scope))

    def _values(self, statement: Statement, scope: Scope) -> list[Value]:
        values = [value for measure in statement.measures for value in self._results.values(scope, measure)]
        asked = statement.aspects | ({"median"} if "mean" in statement.aspects and statement.unit == "trial" else set())
        if any(value.aspect in asked for value in values):
            values = [value for value in values if value.aspect in asked or _is_rate(value, asked)]
        elif "near_misses" not in statement.measures:
            values = [value for value in values if value.aspect != "worst"]
        # "5 of 5 unanchored answers" may count trials, whatever its noun.
        whole = statement.figure.second.value if statement.figure.shape == "ratio" else -1
        return [each for each in values if statement.unit in ("", "times", each.unit) or each.of == whole]

    def _object(self, statement: Statement, sentence: Sentence) -> bool:
        """Returns whether it blocks."""
        line, shape = sentence.passage.line, statement.figure.shape
        if shape == "p":
            return self._object_to_p(statement, sentence)
        scopes = next(self._options(statement))
        scope = next((scope for scope in scopes if not self._true_in(statement, scope)), scopes[0])
        values = [value for value in self._values(statement, scope) if is_comparable(statement, value)]
        is_effort = bool(statement.measures) and set(statement.measures) <= set(EFFORTS)
        unrecorded = (
            is_effort and shape == "number" and not any(self._results.values(scope, m) for m in statement.measures)
        )
        if statement.reading == Reading.GUESS or not (values or unrecorded):
            if shape not in ("all", "none") and (statement.measures or shape != "number" or sentence.who.names):
                self.counts["unchecked"] += 1
                self._unread.append(f"“{statement.text}”")
            return False
        measure = measure_in_words(statement.measures[0])
        truth = (
            f"{scope}, {measure}: {_told(statement, values)}" if values else f"no trial of {scope} records {measure}"
        )
        blocking = bool(statement.who.names) and self._is_plainly_false(statement, self._values(statement, scope))
        fault = f"is not that of {scope}{self._whose(statement, scope)}" if blocking else _MAY_BE_OTHER
        text = f"The figure “{statement.text}” {fault}."
        self._sheet.note("figure", text, sentence.shown, truth, blocking=blocking, line=line)
        return blocking

    def _is_plainly_false(self, statement: Statement, values: Sequence[Value]) -> bool:
        """Only a clause that is understood whole can be false, unless no reading of its other words could save it."""
        figure, reading = statement.figure, statement.reading
        is_count = figure.shape in ("number", "ratio") and figure.first.kind == "plain" and statement.bound == "exact"
        of_trials = [each for each in values if each.unit == "trial" and each.of == figure.second.value]
        is_pinned = is_count and figure.shape == "ratio" and bool(of_trials)
        if not is_pinned and _has_another_whole(statement, values):
            return False
        if len(statement.who.names) > 1 and figure.shape == "number" and set(statement.measures) <= TRIAL_OUTCOMES:
            # "Both failed 3" may count the sites on which both did.
            reading = max(reading, Reading.QUALIFIED) if is_count else reading
        if reading <= Reading.LOOSE or (reading == Reading.QUALIFIED and (is_pinned or not values)):
            return True
        # A qualifier picks out a part, and no part holds more than the whole does.
        if is_pinned and reading == Reading.PLACED:
            return figure.first.value > max(each.amount for each in of_trials)
        is_of_values = bool(statement.unit) and not set(statement.measures) <= TRIAL_OUTCOMES
        is_spent = reading <= Reading.PLACED and set(statement.measures) <= set(EFFORTS)
        most = max((each.amount for each in values), default=0)
        return is_count and (is_of_values or is_spent) and figure.first.value > most

    def _whose(self, statement: Statement, scope: Scope) -> str:
        others = [name for name in self._results.subjects if self._true_in(statement, scope._replace(subjects=(name,)))]
        return f"; it fits {wording.listed(others)}" if others else ""

    def _object_to_p(self, statement: Statement, sentence: Sentence) -> bool:
        if statement.bound != "exact" and statement.figure.first.value == 0.05:
            return False
        known = dict.fromkeys(f"{p:.3g}" for p in self._p_values(statement))
        is_of_a_pair = len(statement.who.names) > 1 or len(self._results.subjects) == 2
        is_plain = statement.reading <= Reading.QUALIFIED and not (sentence.tasks or sentence.elsewhere)
        text, truth = f"No test of the run gives “{statement.text}”.", f"p-values: {', '.join(known) or 'none'}"
        blocking = bool(known) and is_of_a_pair and is_plain
        self._sheet.note("figure", text, sentence.shown, truth, blocking=blocking, line=sentence.passage.line)
        return blocking


def _has_another_whole(statement: Statement, values: Sequence[Value]) -> bool:
    """The count is right, and its whole may be one that no summary holds: the absent fields, say."""
    figure = statement.figure
    has_its_count = any(each.unit == "value" and each.amount == figure.first.value for each in values)
    return figure.shape == "ratio" and has_its_count and statement.measures != ("recall",)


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


def _told(statement: Statement, values: Sequence[Value]) -> str:
    if statement.interval:
        return f"{values[0]}, with the interval {wording.interval(wilson(int(values[0].amount), values[0].of or 0))}"
    firsts = {(value.unit, value.aspect): value for value in reversed(values)}
    return "; ".join(str(value) for value in values if value in firsts.values())
