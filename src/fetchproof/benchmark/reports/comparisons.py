"""Paired tests between subjects, and what may be concluded from them."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations
from typing import get_args

from msgspec.structs import replace

from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.conditions import Conditions, conditions_of
from fetchproof.benchmark.reports.observations import Site, Unit
from fetchproof.benchmark.reports.statistics import ALPHA, holm, pairs_needed, sign_test
from fetchproof.benchmark.reports.study import Entrant, Study
from fetchproof.benchmark.reports.tally import recall
from fetchproof.formats.plan import Measure
from fetchproof.formats.summary import Comparison

SMALLEST_GAP = 0.1
"""The trials needed are given for the gap seen, or for this one if it is smaller."""

RECALL_MARGIN = 0.1
"""Fewer unanchored values are no win for a subject whose recall is lower by more than this."""

_MEASURES: tuple[Measure, ...] = get_args(Measure)
_TOPICS: dict[Measure, str] = {"passed": "trials passed", "unanchored": "unanchored values"}

_Pairs = list[tuple[Unit, Unit]]


@dataclass(frozen=True)
class _Test:
    first: Entrant
    second: Entrant
    comparison: Comparison
    cautious_p: float = 1.0


def compare(study: Study) -> tuple[Comparison, ...]:
    """Every two subjects on both measures, the plan's primary comparison first."""
    declared = {(frozenset(primary[:2]), primary.measure) for primary in study.primaries}
    conditions = [conditions_of(entrant, study) for entrant in study.entrants]
    tests = [
        _test(first, second, measure, (frozenset((first.entrant.name, second.entrant.name)), measure) in declared)
        for first, second in combinations(conditions, 2)
        for measure in _MEASURES
    ]
    results = [test.comparison for test in tests]
    families: dict[object, list[int]] = {}
    for index, result in enumerate(results):
        if not result.obstacles:
            families.setdefault("primary" if result.primary else result.measure, []).append(index)
    for family in families.values():
        for index, p in zip(family, holm([tests[index].cautious_p for index in family]), strict=True):
            results[index] = _conclude(tests[index], p, len(family))
    return tuple(sorted(results, key=lambda result: not result.primary))


def _test(one: Conditions, other: Conditions, measure: Measure, primary: bool) -> _Test:
    first, second = one.entrant, other.entrant
    pairs = _pairs(first, second, measure)
    blank = Comparison(
        first=first.name, second=second.name, measure=measure, primary=primary, conclusion="not_comparable"
    )
    lacking = "no trial was answered by both" if measure == "unanchored" else "no trial was scored for both"
    if obstacles := one.obstacles(other) or (() if pairs else (lacking,)):
        text = f"{first.label} and {second.label} are not ranked on {_TOPICS[measure]}: {'; '.join(obstacles)}."
        return _Test(first, second, replace(blank, obstacles=obstacles, text=text))
    wins, losses, shared = _signs(pairs, measure)
    leader = 0 if wins >= losses else 1
    cautious = _signs(pairs, measure, against=leader)
    cautious_p = sign_test(*cautious[:2]) if cautious[leader] > cautious[1 - leader] else 1.0
    p = sign_test(wins, losses)
    comparison = replace(blank, shared=shared, first_better=wins, second_better=losses, p=_rounded(p))
    return _Test(first, second, comparison, max(p, cautious_p))


def _pairs(first: Entrant, second: Entrant, measure: Measure) -> _Pairs:
    def usable(entrant: Entrant) -> dict[tuple[Site, str], Unit]:
        units = (unit for unit in entrant.units if (unit.counts if measure == "passed" else unit.answered))
        return {(unit.site, unit.style): unit for unit in units}

    others = usable(second)
    return [(unit, others[key]) for key, unit in usable(first).items() if key in others]


def _signs(pairs: _Pairs, measure: Measure, against: int | None = None) -> tuple[int, int, int]:
    """Sites that the first won, lost and shared. A site's styles and sizes are not independent, so it votes once."""
    lead: Counter[tuple[str, str]] = Counter()
    for pair in pairs:
        one, other = (_is_good(pair[side], measure, None if against is None else side != against) for side in (0, 1))
        lead[pair[0].site.task, pair[0].site.seed] += one - other
    return sum(margin > 0 for margin in lead.values()), sum(margin < 0 for margin in lead.values()), len(lead)


def _is_good(unit: Unit, measure: Measure, benefit_of_doubt: bool | None) -> bool:
    if measure == "passed":
        return unit.state == "passed" or (unit.state == "undetermined" and benefit_of_doubt is True)
    return not (unit.unanchored or (unit.unclear and benefit_of_doubt is False))


def _conclude(test: _Test, p: float, family: int) -> Comparison:
    result = replace(test.comparison, p_adjusted=_rounded(p))
    first_leads = result.first_better >= result.second_better
    leader, trailer = (test.first, test.second) if first_leads else (test.second, test.first)
    evidence = _evidence(test, p, family)
    if p >= ALPHA:
        return _no_difference(test, result, evidence, family)
    if result.measure == "passed":
        text = f"{leader.label} passed more often than {trailer.label}. {evidence}"
        return replace(result, conclusion="difference", better=leader.name, text=text)
    # Unanswered trials count here, or a subject could win by answering only where it is sure.
    scored = _pairs(test.first, test.second, "passed")
    recalls = [recall(half for pair in scored for half in pair[side].halves).value for side in (0, 1)]
    ahead, behind = recalls if first_leads else reversed(recalls)
    text = f"{trailer.label} gave unanchored values more often than {leader.label}. {evidence}"
    text += f" Recall on the sites that both met was {wording.percent(behind)} for {trailer.name}"
    text += f" and {wording.percent(ahead)} for {leader.name}"
    if ahead == 0 or (ahead or 0) < (behind or 0) - RECALL_MARGIN:
        return replace(result, conclusion="trade_off", text=f"{text}, so neither is shown to be better.")
    return replace(result, conclusion="difference", better=leader.name, text=f"{text}.")


def _evidence(test: _Test, p: float, family: int) -> str:
    result = test.comparison
    ties = result.shared - result.first_better - result.second_better
    split = f"{result.first_better} favoured {result.first}, {result.second_better} favoured {result.second}"
    corrected = f", corrected for {family} tests" if family > 1 else ""
    strength = f"{wording.p_value(p)}{corrected}; {'primary' if result.primary else 'exploratory'}"
    return f"Of {wording.counted(result.shared, 'shared site')}, {split} and {ties} neither ({strength})."


def _no_difference(test: _Test, result: Comparison, evidence: str, family: int) -> Comparison:
    text = f"No difference shown between {test.first.label} and {test.second.label} in {_TOPICS[result.measure]}"
    text = f"{text}. {evidence}"
    if test.cautious_p >= ALPHA > (result.p or 0):
        return replace(
            result, conclusion="no_difference", text=f"{text} The gap rests on how unclear answers are read."
        )
    gap = max(abs(result.first_better - result.second_better) / result.shared, SMALLEST_GAP)
    discordant = max((result.first_better + result.second_better) / result.shared, gap)
    needed = pairs_needed(gap, discordant, ALPHA / family)
    more = f"Showing a gap of {gap * 100:.0f} points would take about {needed} shared sites."
    return replace(result, conclusion="no_difference", needed=needed, needed_for=round(gap, 6), text=f"{text} {more}")


def _rounded(p: float) -> float:
    return float(f"{p:.6g}")
