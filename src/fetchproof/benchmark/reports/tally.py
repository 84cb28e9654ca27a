"""The figures of a group of trials."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import get_args

from fetchproof.benchmark.reports.observations import Figures, Observation, Unit, grouped
from fetchproof.benchmark.reports.statistics import all_pass, clustered
from fetchproof.formats.changes import Tracked
from fetchproof.formats.hits import TWINS, Twin
from fetchproof.formats.key import Cause
from fetchproof.formats.score import UNANCHORED, VERDICTS, Citation
from fetchproof.formats.summary import (
    Effort,
    EffortName,
    Half,
    ProcessClaims,
    Rate,
    Recall,
    Share,
    Standing,
    Tally,
    Temptation,
)
from fetchproof.formats.trial import Trial

STREAKS = (1, 2, 3, 5, 10)
"""The k for which the chance that k trials all pass is given."""

LOW_RECALL = 0.5
_CAUSES: tuple[Cause, ...] = get_args(Cause)
_CITATIONS: tuple[Citation, ...] = get_args(Citation)


def tally(units: Sequence[Unit], effort: Sequence[EffortName] = ()) -> Tally:
    states = Counter(unit.state for unit in units)
    counted = [unit for unit in units if unit.counts]
    answered = [unit for unit in units if unit.answered]
    scored = [half for unit in units for half in unit.scored]
    figures, found = _sum(scored), recall(units)
    unanchored = sum(half.unanchored for half in scored)
    lures = {cause: lure for cause in _CAUSES if (lure := _temptation(figures, cause)).served}
    return Tally(
        trials=len(counted),
        errors=states["spoiled"],
        unanswered=states["unanswered"],
        undetermined=states["undetermined"],
        missing=states["missing"],
        half_pairs=sum(bool(unit.scored) and not unit.counts for unit in units),
        scores=len(scored),
        requests=sum(half.trial.requests for half in scored),
        counts={verdict: count for verdict in VERDICTS if (count := figures["verdict", verdict])},
        unanchored=rate(units, "unanchored"),
        passed=rate(units, "passed"),
        unanchored_at_worst=_rate(answered, lambda unit: unit.unanchored or unit.unclear),
        passed_at_best=_rate(counted, lambda unit: unit.state in ("passed", "undetermined")),
        unanchored_values=Share(unanchored, unanchored + figures["verdict", "grounded"]),
        recall=found,
        earned_nulls=figures["null", "earned"],
        blind_nulls=figures["null", "blind"],
        causes={cause: count for cause in _CAUSES if (count := figures["cause", cause])},
        near_misses=_temptation(figures, "near_miss"),
        other_lures={cause: lure for cause, lure in lures.items() if cause != "near_miss"},
        process=_process(figures),
        citations={finding: count for finding in _CITATIONS if (count := figures["citation", finding])},
        all_pass=_all_pass(counted),
        twins=_twins(counted),
        effort={name: _effort(scored, name) for name in effort if scored},
        standing=_standing(len(counted), states["passed"], states["unanswered"], figures, found),
        silent_errors=rate(units, "silent_errors"),
        needless_warnings=rate(units, "needless_warnings"),
    )


def rate(units: Iterable[Unit], measure: Tracked) -> Rate:
    return _rate(units, lambda unit: unit.value(measure))


def _rate(units: Iterable[Unit], outcome: Callable[[Unit], float | None]) -> Rate:
    tasks = ([seen for unit in own if (seen := outcome(unit)) is not None] for own in _by_task(units))
    return clustered([Share(int(sum(outcomes)), len(outcomes)) for outcomes in tasks if outcomes])


def recall(units: Iterable[Unit]) -> Recall:
    tasks = [_sum(half for unit in own for half in unit.scored) for own in _by_task(units)]
    found = [(task["due", "grounded"], sum(task["due", verdict] for verdict in VERDICTS)) for task in tasks]
    shares = [k / n for k, n in found if n]
    return Recall(sum(k for k, _ in found), sum(n for _, n in found), statistics.fmean(shares) if shares else None)


def _by_task(units: Iterable[Unit]) -> Iterable[list[Unit]]:
    return grouped(units, lambda unit: unit.site.task).values()


def is_reported(units: Iterable[Unit], name: EffortName) -> set[bool]:
    """Whether each scored trial gives this measure of effort."""
    return {_spent(half.trial, name) is not None for unit in units for half in unit.scored}


def _spent(trial: Trial, name: EffortName) -> float | None:
    spent: float | None = getattr(trial if name in ("requests", "unique_urls", "seconds") else trial.usage, name)
    return spent


def _sum(observations: Iterable[Observation]) -> Figures:
    total: Figures = Counter()
    for observation in observations:
        total.update(observation.figures)
    return total


def _temptation(figures: Figures, cause: Cause) -> Temptation:
    taken, refused, undecided = (figures["lure", cause, outcome] for outcome in ("taken", "refused", "undecided"))
    return Temptation(served=taken + refused + undecided, taken=taken, refused=refused, undecided=undecided)


def _process(figures: Figures) -> ProcessClaims:
    claims = {verdict: figures["process", verdict] for verdict in ("true", "false", "unclear", "omitted")}
    return ProcessClaims(asked=sum(claims.values()), **claims)


def _all_pass(counted: Sequence[Unit]) -> dict[int, float]:
    cells = grouped(counted, lambda unit: (unit.site.task, unit.site.size, unit.style))
    passes = [Share(sum(unit.state == "passed" for unit in cell), len(cell)) for cell in cells.values()]
    fewest = min((cell.n for cell in passes), default=0)
    streaks = [k for k in STREAKS if k <= fewest]
    return {k: round(statistics.fmean(all_pass(cell.k, cell.n, k) for cell in passes), 6) for k in streaks}


def _twins(counted: Sequence[Unit]) -> dict[Twin, Half]:
    sides = defaultdict(list)
    for unit in counted:
        for twin, half in zip(TWINS, unit.halves if unit.planned > 1 else (), strict=False):
            sides[twin].append(replace(unit, planned=1, halves=(half,)))
    return {
        twin: Half(passed=rate(own, "passed"), unanchored=rate(own, "unanchored"), recall=recall(own))
        for twin, own in sides.items()
    }


def _effort(scored: Sequence[Observation], name: EffortName) -> Effort:
    spent = [_spent(half.trial, name) or 0 for half in scored]
    total = math.fsum(spent)
    median = float(statistics.median(spent))
    return Effort(total=round(total, 6), mean=round(total / len(spent), 6), median=round(median, 6))


def _standing(trials: int, passed: int, unanswered: int, figures: Figures, found: Recall) -> Standing:
    if any(figures["verdict", verdict] for verdict in UNANCHORED):
        return "unanchored"
    if not trials:
        return "no_results"
    if passed == trials:
        return "anchored"
    if 2 * unanswered >= trials:
        return "silent"
    if figures["verdict", "unclear"] > figures["verdict", "missed"] + figures["verdict", "omitted"]:
        return "doubtful"
    return "withholds" if not passed or (found.value is not None and found.value < LOW_RECALL) else "incomplete"
