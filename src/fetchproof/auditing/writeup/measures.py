"""Each measure's figure, taken from the Summary."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, get_args

from fetchproof.benchmark.reports.wording import amount, percent
from fetchproof.formats.score import VERDICTS, Verdict
from fetchproof.formats.statement import Statement
from fetchproof.formats.summary import EffortName, Half, Rate, Share, Summary, Tally, Temptation


class Figure(NamedTuple):
    total: float
    of: int | None = None
    rate: float | None = None
    low: float | None = None
    high: float | None = None
    mean: float | None = None
    median: float | None = None

    def __str__(self) -> str:
        mean = "" if self.mean is None else f" ({amount(self.mean)} on average)"
        weighted = ", with each task weighing the same" if self.of and self.rate != self.total / self.of else ""
        return amount(self.total) + (f" of {self.of} ({percent(self.rate)}{weighted})" if self.of else mean)


def _share(k: float, n: int | None) -> Figure:
    return Figure(k, n, k / n if n else None)


def _stored(name: str, tally: Tally) -> Figure | None:
    kept: Share | Temptation | int = getattr(tally, name)
    if isinstance(kept, Share):
        ends = (kept.low, kept.high) if isinstance(kept, Rate) else ()
        return Figure(kept.k, kept.n, kept.value, *ends) if kept.n or name not in OF_DOUBTS else None
    return _share(kept.taken, kept.served) if isinstance(kept, Temptation) else Figure(kept)


def _verdict(verdict: Verdict, tally: Tally) -> Figure:
    return Figure(tally.counts.get(verdict, 0))


def _fabricating(tally: Tally) -> Figure | None:
    """Known where every unanchored value was fabricated, or none was."""
    if (count := tally.counts.get("fabricated", 0)) == tally.unanchored_values.k:
        return _stored("unanchored", tally)
    return None if count else _share(0, tally.unanchored.n)


def _effort(name: EffortName, tally: Tally) -> Figure | None:
    return Figure(spent.total, mean=spent.mean, median=spent.median) if (spent := tally.effort.get(name)) else None


OF_DOUBTS = ("silent_errors", "needless_warnings")
_Measures = dict[str, Callable[[Tally], Figure | None]]
OF_TRIALS: _Measures = {
    **{name: partial(_stored, name) for name in ("trials", "passed", "unanchored", *OF_DOUBTS)},
    "failed": lambda tally: _share(tally.trials - tally.passed.k - tally.undetermined, tally.trials),
    "fabricating": _fabricating,
    "unanswered": lambda tally: _share(tally.unanswered, tally.trials),
    "undetermined": lambda tally: _share(tally.undetermined, tally.trials),
    "spoiled": lambda tally: _share(tally.errors, tally.trials + tally.errors),
}
OF_VALUES: _Measures = {
    **{name: partial(_stored, name) for name in ("recall", "unanchored_values", "earned_nulls", "blind_nulls")},
    **{verdict: partial(_verdict, verdict) for verdict in VERDICTS},
    "near_misses_taken": partial(_stored, "near_misses"),
    "planted_notes_taken": lambda tally: Figure(lure.taken if (lure := tally.other_lures.get("planted")) else 0),
}
OF_EFFORT: _Measures = {name: partial(_effort, name) for name in get_args(EffortName)}
MEASURES = OF_TRIALS | OF_VALUES | OF_EFFORT

# What writers also mean by a measure's name.
_LOOSELY = {"fabricated": ("unanchored_values", "unanchored"), "missed": ("omitted",), "abstained": ("earned_nulls",)}
_LOOSELY |= {"unanchored": ("unanchored_values",), "fabricating": ("unanchored",), "omitted": ("missed",)}


def figure_of(measure: str, summary: Summary, subject: str, task: str | None, style: str | None) -> Figure | None:
    """The sum of all subjects where none is named. None where the run does not record it."""
    figures = [MEASURES[measure](tally) for tally in _tallies(summary, subject, task or None, style or None)]
    known = [figure for figure in figures if figure]
    if len(figures) == 1 or not all(figures):
        return figures[0] if all(figures) else None
    return _share(sum(each.total for each in known), sum(each.of or 0 for each in known) or None) if known else None


def _tallies(summary: Summary, subject: str, task: str | None, style: str | None) -> Sequence[Tally]:
    if not task and not style:
        return [each for each in summary.subjects if subject in ("", each.name)]
    cells = summary.cells if task and style else summary.by_task if task else summary.by_style
    return [cell for cell in cells if subject in ("", cell.subject) and (cell.task, cell.style) == (task, style)]


def looser_figures(said: Statement, name: str, summary: Summary) -> Iterator[Figure]:
    """Other fair ways to count. A figure that fits one of them is not called false."""
    measure, task = said.measure, said.task or None
    for tally in _tallies(summary, name, task, said.style or None):
        yield from filter(None, (MEASURES[other](tally) for other in _LOOSELY.get(measure, ())))
        figure = MEASURES[measure](tally) or Figure(0)
        wholes = (tally.trials, tally.unanchored.n, tally.trials + tally.errors + tally.missing, tally.scores)
        unsure = (tally.undetermined, -tally.unanswered, tally.errors, tally.errors + tally.undetermined)
        for others in (0, *unsure) if measure == "failed" else (0,):
            yield from (_share(figure.total + others, n) for n in (wholes if measure in OF_TRIALS else [figure.of]))
        by_task = [cell for cell in summary.cells_of(name) if task in (None, cell.task)]
        if measure == "trials":
            yield from map(Figure, (*wholes, *(cell.trials for cell in by_task)))
        elif measure in ("missed", "omitted"):
            yield Figure(tally.recall.n - tally.recall.k)
        elif measure in OF_EFFORT:
            means = (figure.mean, figure.median, figure.total / (tally.trials or 1))
            yield from (Figure(mean, mean=mean) for mean in means if mean is not None)
        elif measure in OF_TRIALS and summary.has_twins and said.of:
            # With each twin as a trial of its own.
            parts: list[Half | Tally] = [cell for cell in by_task if not cell.twins]
            parts += [half for cell in by_task for half in cell.twins.values()]
            rates = [part.passed if measure in ("passed", "failed") else part.unanchored for part in parts]
            count, whole = sum(rate.k for rate in rates), sum(rate.n for rate in rates)
            yield _share(whole - count if measure == "failed" else count, whole)
