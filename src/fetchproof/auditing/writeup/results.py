"""Every value that a figure could rightly stand for, for any subjects on any tasks."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, product
from statistics import fmean, median
from typing import Literal, NamedTuple

from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.observations import Unit
from fetchproof.benchmark.reports.study import Study
from fetchproof.benchmark.reports.tally import effort_of, tally
from fetchproof.formats.hits import TWINS
from fetchproof.formats.score import UNANCHORED, VERDICTS
from fetchproof.formats.summary import EffortName, Tally
from fetchproof.formats.trial import Trial

EFFORTS: dict[str, tuple[EffortName, ...]] = {name: (name,) for name in wording.EFFORTS}
EFFORTS["tokens"] = ("input_tokens", "output_tokens")


def measure_in_words(measure: str) -> str:
    return {"usd": "cost", "errors": "spoiled"}.get(measure, wording.spaced(measure))


class Scope(NamedTuple):
    """Pooled. No task or style means all of them."""

    subjects: tuple[str, ...]
    tasks: tuple[str, ...] = ()
    styles: tuple[str, ...] = ()
    twin: str | None = None

    def __str__(self) -> str:
        places = [*self.tasks, *(f"the {style} style" for style in self.styles)]
        return wording.listed(self.subjects) + (f" on {wording.listed(places)}" if places else "")


@dataclass(frozen=True)
class Value:
    amount: float
    of: int | None = None
    unit: Literal["trial", "value", "effort"] = "trial"
    aspect: str = "total"

    def __str__(self) -> str:
        if self.of is None:
            return f"{wording.amount(self.amount)} ({self.aspect})"
        share = f" ({wording.percent(self.amount / self.of)})" if self.of else ""
        return f"{self.amount:g} of {self.of} {self.unit}s{share}"


class Results:
    def __init__(self, study: Study) -> None:
        self._units = list(study.units())
        self._groups: dict[Scope, list[_Group]] = {}
        self.subjects = tuple(entrant.name for entrant in study.entrants)
        self.unscripted = {entrant.name for entrant in study.entrants if not entrant.scripted}
        self.plan = study.runs[0].manifest.plan

    def values(self, scope: Scope, measure: str) -> list[Value]:
        """The usual reading comes first. Where there are twins, the figure with each on its own is true as well."""
        return list(
            dict.fromkeys(value for group in self._grouped(scope) if group.units for value in group.values(measure))
        )

    def tally(self, scope: Scope) -> Tally:
        return self._grouped(scope)[0].tally

    def parts(self, scope: Scope) -> list[Scope]:
        """The tasks, styles and twins within it, one by one."""
        tasks = [scope.tasks, *((task,) for task in scope.tasks or self.plan.tasks)]
        styles = [scope.styles, *((style,) for style in scope.styles or self.plan.styles)]
        return [Scope(scope.subjects, *part) for part in product(tasks, styles, (None, *TWINS))]

    def _grouped(self, scope: Scope) -> list["_Group"]:
        if scope not in self._groups:
            units = [
                unit
                for unit in self._units
                if unit.subject in scope.subjects
                and unit.site.task in (scope.tasks or [unit.site.task])
                and unit.style in (scope.styles or [unit.style])
            ]
            halves = [replace(unit, planned=1, halves=(half,)) for unit in units for half in unit.halves]
            if scope.twin:
                units = halves = [half for half in halves if half.halves[0].trial.spec.setting.twin == scope.twin]
            self._groups[scope] = [_Group(units), *([_Group(halves)] if len(halves) > len(units) else [])]
        return self._groups[scope]


@dataclass
class _Group:
    units: Sequence[Unit]

    @cached_property
    def tally(self) -> Tally:
        return tally(self.units)

    def values(self, measure: str) -> Iterator[Value]:
        if measure in EFFORTS:
            return self._effort(EFFORTS[measure])
        if measure == "accuracy":
            return self._accuracy()
        if measure in (*VERDICTS, "unanchored"):
            return self._verdict(measure)
        return self._other(measure)

    def _accuracy(self) -> Iterator[Value]:
        """No report has such a measure, so any share of right trials or values may be meant."""
        counts = self.tally.counts
        yield from chain(self._other("passed"), self._other("recall"), self._verdict("grounded"))
        yield Value(counts.get("grounded", 0) + counts.get("abstained", 0), sum(counts.values()), "value")

    def _other(self, measure: str) -> Iterator[Value]:
        figures, near = self.tally, self.tally.near_misses
        failed, planned = figures.trials - figures.passed.k, len(self.units)
        in_trials = {
            "passed": [figures.passed.k],
            "failed": [failed, failed - figures.undetermined, failed - figures.undetermined - figures.unanswered],
            "errors": [figures.errors],
            "undetermined": [figures.undetermined],
            "unanswered": [figures.unanswered],
            "timeouts": [sum(any(half.trial.ending == "timeout" for half in unit.halves) for unit in self.units)],
            "trials": [figures.trials, planned, figures.unanchored.n],
        }
        if figures.errors:
            in_trials["failed"] += [figures.errors, failed + figures.errors]
        for count in in_trials.get(measure, ()):
            yield from (Value(count, of) for of in (figures.trials, planned, figures.unanchored.n) if of >= count)
        if measure == "passed":
            yield Value(figures.passed_at_best.k, figures.trials, aspect="worst")
        elif measure == "recall":
            yield Value(figures.recall.k, figures.recall.n, "value")
        elif measure in ("earned_nulls", "blind_nulls"):
            yield from self._counted(
                [("null", measure.removesuffix("_nulls"))], figures.earned_nulls + figures.blind_nulls
            )
        elif measure == "near_misses":
            yield from (Value(getattr(near, how), near.served, "value", how) for how in ("taken", "refused", "served"))
            for how in ("taken", "refused"):
                yield replace(next(self._counted([("lure", "near_miss", how)])), aspect=how)

    def _verdict(self, measure: str) -> Iterator[Value]:
        figures = self.tally
        wholes = figures.unanchored_values.n, sum(figures.counts.values())
        due = [figures.recall.n] if measure in ("grounded", "missed", "omitted") else []
        # People say "fabricated" for any unanchored value, and "abstained" for any null.
        loosely: dict[str, list[Collection[str]]] = {
            "fabricated": [UNANCHORED],
            "abstained": [{"abstained", "missed"}],
            "missed": [{"missed", "omitted"}],
        }
        strictly: Collection[str] = UNANCHORED if measure == "unanchored" else [measure]
        for verdicts in [strictly, *loosely.get(measure, [])]:
            yield from self._counted([("verdict", verdict) for verdict in verdicts], *wholes, *due)
        if measure == "unanchored":
            yield Value(figures.unanchored_at_worst.k, figures.unanchored.n, aspect="worst")

    def _counted(self, keys: Sequence[tuple[str, ...]], *wholes: int) -> Iterator[Value]:
        counts = [(unit, sum(half.figures[key] for half in unit.scored for key in keys)) for unit in self.units]
        trials = sum(count > 0 for unit, count in counts if unit.answered)
        total = sum(count for _, count in counts)
        yield Value(trials, self.tally.unanchored.n)
        yield from (Value(total, whole, "value") for whole in wholes if whole >= total)
        yield Value(trials, self.tally.trials)
        yield Value(total / (self.tally.trials or 1), None, "value", "mean")

    def _effort(self, names: tuple[EffortName, ...]) -> Iterator[Value]:
        for chosen in dict.fromkeys([names, *((name,) for name in names)]):
            known = [[_spent(half.trial, chosen) for half in unit.scored] for unit in self.units if unit.scored]
            spent = [sum(filter(None, halves)) for halves in known if any(half is not None for half in halves)]
            if spent:
                yield Value(sum(spent), None, "effort")
                yield Value(fmean(spent), None, "effort", "mean")
                yield Value(median(spent), None, "effort", "median")
                spoiled = [half for unit in self.units for half in unit.halves if not half.result]
                yield Value(sum(spent) + sum(_spent(half.trial, chosen) or 0 for half in spoiled), None, "effort")


def _spent(trial: Trial, names: tuple[EffortName, ...]) -> float | None:
    known = [amount for name in names if (amount := effort_of(trial, name)) is not None]
    return sum(known) if known else None
