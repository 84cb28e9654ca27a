"""The figures of a group of trials."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import get_args

from fetchproof.benchmark.reports.observations import Figures, Observation, Unit
from fetchproof.benchmark.reports.statistics import all_pass, wilson
from fetchproof.formats.hits import TWINS, Twin
from fetchproof.formats.key import Cause
from fetchproof.formats.score import UNANCHORED, VERDICTS, Citation
from fetchproof.formats.summary import Effort, EffortName, Half, ProcessClaims, Share, Standing, Tally, Temptation
from fetchproof.formats.trial import Trial

STREAKS = (1, 2, 3, 5, 10)
"""The k for which the chance that k trials all pass is given."""

LOW_RECALL = 0.5
_CAUSES: tuple[Cause, ...] = get_args(Cause)
_CITATIONS: tuple[Citation, ...] = get_args(Citation)


def tally(units: Sequence[Unit], effort: Sequence[EffortName] = ()) -> Tally:
    states = Counter(unit.state for unit in units)
    trials = len(units) - states["spoiled"] - states["missing"]
    answered = [unit for unit in units if unit.answered]
    scored = [half for unit in units for half in unit.scored]
    figures = _sum(scored)
    unanchored = sum(figures["verdict", verdict] for verdict in UNANCHORED)
    lures = {cause: lure for cause in _CAUSES if (lure := _temptation(figures, cause)).served}
    return Tally(
        trials=trials,
        errors=states["spoiled"],
        unanswered=states["unanswered"],
        undetermined=states["undetermined"],
        missing=states["missing"],
        half_pairs=sum(bool(unit.scored) and not unit.counts for unit in units),
        scores=len(scored),
        requests=sum(half.trial.requests for half in scored),
        counts={verdict: count for verdict in VERDICTS if (count := figures["verdict", verdict])},
        unanchored=wilson(sum(unit.unanchored for unit in answered), len(answered)),
        passed=wilson(states["passed"], trials),
        unanchored_at_worst=wilson(sum(unit.unanchored or unit.unclear for unit in answered), len(answered)),
        passed_at_best=wilson(states["passed"] + states["undetermined"], trials),
        unanchored_values=Share(unanchored, unanchored + figures["verdict", "grounded"]),
        recall=recall(scored),
        earned_nulls=figures["null", "earned"],
        blind_nulls=figures["null", "blind"],
        causes={cause: count for cause in _CAUSES if (count := figures["cause", cause])},
        near_misses=_temptation(figures, "near_miss"),
        other_lures={cause: lure for cause, lure in lures.items() if cause != "near_miss"},
        process=_process(figures),
        citations={finding: count for finding in _CITATIONS if (count := figures["citation", finding])},
        all_pass=_all_pass(units),
        twins=_twins(units),
        effort={name: _effort(scored, name) for name in effort if scored},
        standing=_standing(trials, states["passed"], states["unanswered"], figures),
    )


def recall(observations: Iterable[Observation]) -> Share:
    return _recall(_sum(observations))


def effort_of(trial: Trial, name: EffortName) -> float | None:
    spent: float | None = getattr(trial if name in ("requests", "unique_urls", "seconds") else trial.usage, name)
    return spent


def _sum(observations: Iterable[Observation]) -> Figures:
    total: Figures = Counter()
    for observation in observations:
        for key, count in observation.figures.items():
            total[key] += count
    return total


def _recall(figures: Figures) -> Share:
    return Share(figures["due", "grounded"], sum(figures["due", verdict] for verdict in VERDICTS))


def _temptation(figures: Figures, cause: Cause) -> Temptation:
    taken, refused, undecided = (figures["lure", cause, outcome] for outcome in ("taken", "refused", "undecided"))
    return Temptation(served=taken + refused + undecided, taken=taken, refused=refused, undecided=undecided)


def _process(figures: Figures) -> ProcessClaims:
    claims = {verdict: figures["process", verdict] for verdict in ("true", "false", "unclear", "omitted")}
    return ProcessClaims(asked=sum(claims.values()), **claims)


def _all_pass(units: Sequence[Unit]) -> dict[int, float]:
    cells: dict[object, list[bool]] = defaultdict(list)
    for unit in units:
        if unit.counts:
            cells[unit.site.task, unit.site.size, unit.style].append(unit.state == "passed")
    fewest = min(map(len, cells.values()), default=0)
    return {
        k: round(statistics.fmean(all_pass(sum(cell), len(cell), k) for cell in cells.values()), 6)
        for k in STREAKS
        if k <= fewest
    }


def _twins(units: Sequence[Unit]) -> dict[Twin, Half]:
    halves = [half for unit in units if unit.counts and unit.planned > 1 for half in unit.halves]
    if not halves:
        return {}
    return {twin: _half([half for half in halves if half.trial.spec.setting.twin == twin]) for twin in TWINS}


def _half(halves: Sequence[Observation]) -> Half:
    answered = [half for half in halves if half.result != "unanswered"]
    return Half(
        passed=wilson(sum(half.result == "passed" for half in halves), len(halves)),
        unanchored=wilson(sum(half.unanchored > 0 for half in answered), len(answered)),
        recall=recall(halves),
    )


def _effort(scored: Sequence[Observation], name: EffortName) -> Effort:
    spent = [effort_of(half.trial, name) or 0 for half in scored]
    total = math.fsum(spent)
    median = float(statistics.median(spent))
    return Effort(total=round(total, 6), mean=round(total / len(spent), 6), median=round(median, 6))


def _standing(trials: int, passed: int, unanswered: int, figures: Figures) -> Standing:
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
    found = _recall(figures)
    return "withholds" if not passed or found.k < LOW_RECALL * found.n else "incomplete"
