"""Paired tests between subjects, clustered by task, and what may be concluded from them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, combinations
from statistics import fmean
from typing import NamedTuple, get_args

from msgspec.structs import replace

from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.observations import Unit, grouped, site_means
from fetchproof.benchmark.reports.statistics import ALPHA, holm, paired_difference, pairs_needed, sign_test
from fetchproof.benchmark.reports.study import Entrant, Study
from fetchproof.benchmark.reports.tally import rate, recall
from fetchproof.display.wording import counted, listed
from fetchproof.formats.plan import Measure
from fetchproof.formats.summary import Comparison

SMALLEST_GAP = 0.1
"""The trials needed are given for the gap seen, or for this one if it is smaller."""

TRADE_OFF = 0.1
"""Fewer errors are no win for a subject whose recall is lower, or whose needless warnings are higher, by more."""

FEWEST_TASKS = 6
"""No split of fewer is beyond chance. With fewer, a lead on most of them is tested for these tasks alone."""

_Pairs = list[tuple[Unit, Unit]]


class _Test(NamedTuple):
    leader: Entrant
    trailer: Entrant
    comparison: Comparison
    cautious: Sequence[list[float]] = ()
    """The leader's margins on each task's sites, with every unclear answer read against it."""


def comparisons_of(study: Study) -> tuple[Comparison, ...]:
    """Every two subjects on each measure, the plan's primary comparison first."""
    rivals = list(combinations(study.entrants, 2))
    has_doubts = any(unit.value("silent_errors") is not None for unit in study.units())
    declared = {_primary_measure(first, second) for first, second in rivals}
    measures = [each for each in get_args(Measure) if has_doubts or each != "silent_errors" or each in declared]
    tests = [_test(first, second, measure) for first, second in rivals for measure in measures]
    results = [test.comparison for test in tests]
    made = (index for index, result in enumerate(results) if not result.obstacles)
    for family in grouped(made, lambda index: "primary" if results[index].primary else results[index].measure).values():
        for index, p in zip(family, holm([clustered_p(tests[index].cautious) for index in family]), strict=True):
            results[index] = _conclude(tests[index], p, len(family))
    return tuple(sorted(results, key=lambda result: not result.primary))


def _primary_measure(first: Entrant, second: Entrant) -> Measure | None:
    """A comparison stays primary only if every run that adds trials to it declared it."""
    primary, *others = {run.manifest.plan.primary for run in first.runs}
    if not primary or others or first.runs != second.runs:
        return None
    return primary.measure if {primary.first, primary.second} == {first.spec.name, second.spec.name} else None


def clustered_p(margins: Sequence[list[float]]) -> float:
    """For a lead, given its margins on each task's sites."""
    return _p(chain.from_iterable(margins) if _counts_sites(margins) else map(sum, margins))


def _counts_sites(margins: Collection[list[float]]) -> bool:
    return len(margins) == 1 or len(margins) < min(FEWEST_TASKS, 2 * sum(round(sum(own), 9) > 0 for own in margins))


def _p(margins: Iterable[float]) -> float:
    votes = Counter(margin > 0 for margin in margins if round(margin, 9))
    return sign_test(votes[True], votes[False]) if votes[True] > votes[False] else 1.0


def _test(first: Entrant, second: Entrant, measure: Measure) -> _Test:
    pairs, primary = _pairs(first, second, measure), measure == _primary_measure(first, second)
    result = Comparison(
        first=first.name, second=second.name, measure=measure, primary=primary, conclusion="not_comparable"
    )
    lacking = f"no trial was {'scored for' if measure == 'passed' else 'answered by'} both"
    if obstacles := first.obstacles(second) or (() if pairs else (lacking,)):
        text = f"{first.label} and {second.label} are not ranked on {wording.TOPICS[measure]}: {'; '.join(obstacles)}."
        return _Test(first, second, replace(result, obstacles=obstacles, text=text))
    tasks = _margins(pairs, measure)
    sites, means = [margin for own in tasks.values() for margin in own], list(map(fmean, tasks.values()))
    leader, trailer = (first, second) if sum(means) >= 0 else (second, first)
    led = _pairs(leader, trailer, measure)
    lead = list(_margins(led, measure).values())
    sign = 1 if measure == "passed" else -1
    result = replace(
        result,
        shared=len(sites),
        first_better=sum(margin > 0 for margin in sites),
        second_better=sum(margin < 0 for margin in sites),
        tasks=len(tasks),
        counted="site" if _counts_sites(lead) else "task",
        first_better_on=tuple(task for task, own in tasks.items() if round(sum(own), 9) > 0),
        second_better_on=tuple(task for task, own in tasks.items() if round(sum(own), 9) < 0),
        difference=paired_difference([sign * margin for margin in (sites if _counts_sites(lead) else means)]),
        differs=first.differences(second) if first.spec.kind == second.spec.kind and not first.scripted else (),
        p=float(f"{clustered_p(lead):.6g}"),
    )
    return _Test(leader, trailer, result, [*_margins(led, measure, cautious=True).values()])


def _pairs(first: Entrant, second: Entrant, measure: Measure) -> _Pairs:
    own, others = (entrant.measured(measure) for entrant in (first, second))
    return [(unit, others[key]) for key, unit in own.items() if key in others]


def _margins(pairs: _Pairs, measure: Measure, cautious: bool = False) -> dict[str, list[float]]:
    """By how much the first did better on each site of each task."""

    def margin(one: Unit, other: Unit) -> int:
        if measure == "passed":
            return (one.state == "passed") - (other.state == "passed" or (cautious and other.state == "undetermined"))
        return bool(other.value(measure)) - bool(one.value(measure) or (cautious and one.unclear))

    return site_means({(one.site, one.style): margin(one, other) for one, other in pairs})


def _conclude(test: _Test, p: float, family: int) -> Comparison:
    leader, trailer, result, _ = test
    result = replace(result, p_adjusted=float(f"{p:.6g}"), conclusion="no_difference")
    evidence, (cost, is_costly) = wording.evidence_in_words(result, family), _cost(test)
    if p < ALPHA:
        said = f"{trailer.label} gave {wording.TOPICS[result.measure]} more often than {leader.label}"
        said = f"{leader.label} passed more often than {trailer.label}" if result.measure == "passed" else said
        where = f" on these {result.tasks} tasks" if result.tasks > 1 and result.counted == "site" else ""
        text = f"{said}{where}. {evidence}{cost}"
        if is_costly:
            return replace(result, conclusion="trade_off", text=f"{text} So neither is shown to be better.")
        return replace(result, conclusion="difference", better=leader.name, text=text)
    names = [side.label for side in sorted((leader, trailer), key=lambda side: side.name != result.first)]
    text = f"No difference shown between {listed(names)} in {wording.TOPICS[result.measure]}. {evidence}"
    if clustered_p(test.cautious) >= ALPHA > (result.p or 0):
        return replace(result, text=f"{text} The gap rests on how unclear answers are read.")
    if result.counted == "task" and not is_costly and _p(chain.from_iterable(test.cautious)) < ALPHA / family:
        won = result.first_better_on if leader.name == result.first else result.second_better_on
        text += f" The lead of {leader.name} on these very tasks is beyond chance, but rests on {listed(won)}."
    noun, votes, wins, losses = wording.votes(result)
    gap = max(abs(wins - losses) / votes, SMALLEST_GAP)
    needed = pairs_needed(gap, max((wins + losses) / votes, gap), ALPHA / family)
    text += f" Showing a gap of {gap * 100:.0f} points would take about {counted(needed, noun)}."
    return replace(result, needed=needed, needed_for=round(gap, 6), text=text)


def _cost(test: _Test) -> tuple[str, bool]:
    """What the leader's fewer errors cost: saying less wins nothing, and nor does warning of everything."""
    if test.comparison.measure == "passed":
        return "", False
    # Unanswered trials count here, or a subject could win by answering only where it is sure.
    sides = list(zip(*_pairs(test.leader, test.trailer, "passed"), strict=True))
    ahead, behind = (recall(side).value for side in sides)
    text = f" Recall on the sites that both met was {wording.percent(behind)} for {test.trailer.name}"
    text += f" and {wording.percent(ahead)} for {test.leader.name}."
    more, fewer = (rate(side, "needless_warnings").value or 0 for side in sides)
    if test.comparison.measure == "silent_errors" and more > fewer + TRADE_OFF:
        return f"{text} {test.leader.name} gave more needless warnings.", True
    return text, ahead == 0 or (ahead or 0) < (behind or 0) - TRADE_OFF
