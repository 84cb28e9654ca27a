"""Checks one statement against the run. Every verdict on a sentence comes from here."""

import operator
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from fetchproof.auditing.writeup.measures import MEASURES, OF_EFFORT, OF_VALUES, Figure, figure_of, looser_figures
from fetchproof.auditing.writeup.quotations import Sources
from fetchproof.benchmark.reports.wording import interval
from fetchproof.display.wording import listed, spaced
from fetchproof.formats.statement import COMPARISONS, Statement
from fetchproof.formats.summary import Rate, Summary

Outcome = Literal["refuted", "unconfirmed", "confirmed"]

DESIGN = ("subjects", "controls", "agents", "tasks", "repeats")
CHANGES = ("models", "tools", "skills", "version")
# How far "about" surely reaches, and how far some writers stretch it and a round number.
_ABOUT, _LOOSELY_ABOUT, _ROUND = 0.05, 0.4, 0.1
# From here on, a zero at a count's end may be rounding.
_ROUND_FROM = 100
_RATIOS = (*range(2, 11), 100)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Judgement(NamedTuple):
    statement: Statement
    outcome: Outcome
    evidence: tuple[str, ...] = ()
    is_of_whole: bool = False
    """It cannot be about a part of the trials: it gives their number, or more than they add up to."""


def evaluate(said: Statement, summary: Summary, quoted: Mapping[str, Sources]) -> Judgement:
    judge = _comparison if said.relation in COMPARISONS else _figure if said.measure in MEASURES else _design
    judge = _caveat if said.relation == "caveat" else judge
    return worst(
        _quotation(said, name, quoted[said.words]) if said.relation == "said" else judge(said, name, summary)
        for name in said.subjects or [""]
    )


def worst(judgements: Iterable[Judgement]) -> Judgement:
    return min(judgements, key=lambda each: ("refuted", "unconfirmed", "confirmed").index(each.outcome))


def _judged(said: Statement, holds: object, cannot_hold: object = False, *evidence: str) -> Judgement:
    is_refuted = cannot_hold and said.is_certain
    return Judgement(said, "confirmed" if holds else "refuted" if is_refuted else "unconfirmed", evidence)


def _figure(said: Statement, name: str, summary: Summary) -> Judgement:
    figure = figure_of(said.measure, summary, name, said.task, said.style)
    evidence = f"{name or 'the run'}{said.place}, {spaced(said.measure)}: {figure or 'not recorded'}"
    if said.relation == "blank":
        return _judged(said, not figure or not (figure.total or figure.of), False, evidence)
    if figure is None or (actual := _part(said, figure)) is None:
        return _judged(said, False, False, evidence)
    if said.aspect in ("low", "high"):
        # Intervals have several methods, so another one is not false.
        ends = interval(Rate(0, 1, figure.low or 0, figure.high or 0))
        return _judged(said, _fits(said, figure), False, f"{evidence}, with a 95% interval of {ends}")
    looser = [figure, *looser_figures(said, name, summary)]
    is_false = _is_closed(said, figure, summary) and not any(_fits(said, each, loosely=True) for each in looser)
    exceeds = said.relation == "=" and not (said.percent or said.of) and (said.value or 0) > (figure.of or actual)
    is_of_whole = (exceeds and said.aspect == "total") or (bool(said.of) and said.of == figure.of)
    return _judged(said, _fits(said, figure), is_false, evidence)._replace(is_of_whole=is_of_whole)


def _is_closed(said: Statement, figure: Figure, summary: Summary) -> bool:
    """Whether the run knows every way to arrive at such a figure."""
    counts_tasks = figure.of != said.of == len(summary.tasks)
    has_other_whole = said.of not in (None, figure.of) or (said.relation == "all" and not figure.of)
    has_lost_work = any(caveat.kind in ("spoiled", "retried", "redone") for caveat in summary.caveats)
    if said.measure in OF_EFFORT:
        return not has_other_whole and not (has_lost_work and (said.value or 0) > figure.total)
    if said.measure in OF_VALUES or not figure.of:
        return not has_other_whole and (said.measure == "recall" or not said.percent)
    # "One out of two trials" gives a rate.
    whole = said.of or 0
    is_ratio = whole in _RATIOS and whole != figure.of and round((figure.rate or 0) * whole) == said.value
    return not counts_tasks and not is_ratio


def _part(said: Statement, figure: Figure) -> float | None:
    rate = figure.total / figure.of if said.of and figure.of else figure.rate
    part: float | None = rate if said.percent and said.aspect == "total" else getattr(figure, said.aspect)
    return part * 100 if part is not None and said.percent else part


def _fits(said: Statement, figure: Figure, loosely: bool = False) -> bool:
    """Rounded at its last digit. Loosely, it may also be cut off there, or a round number."""
    if (actual := _part(said, figure)) is None or said.of not in (None, figure.of):
        return False
    if said.value is None:
        return {"all": 0 < actual == figure.of, "none": actual == 0, "some": actual > 0}.get(said.relation, False)
    value, digit = float(said.value), 10.0 ** int(said.value.as_tuple().exponent)
    if said.relation in _ORDERS:
        return bool(_ORDERS[said.relation](actual, value))
    is_round = loosely and value >= _ROUND_FROM and not (value % 10 or said.percent or said.of)
    slack = (_LOOSELY_ABOUT if loosely else _ABOUT) if said.relation == "about" else _ROUND * is_round
    is_extreme = not loosely and (value == 0 or (said.percent and value == 100))
    return abs(actual - value) <= max(slack * value, 0 if is_extreme else digit * (0.999 if loosely else 0.50001))


def _comparison(said: Statement, name: str, summary: Summary) -> Judgement:
    rivals = [said.rival] if said.rival else [each.name for each in summary.subjects if each.name != name]
    return worst(_against(said, name, rival, summary) for rival in rivals or [name])


def _against(said: Statement, name: str, rival: str, summary: Summary) -> Judgement:
    measure = said.measure if said.measure in MEASURES else "passed"
    own, other = (figure_of(measure, summary, each, said.task, said.style) for each in (name, rival))
    if not own or not other:
        return _judged(said, False)
    leads = [own.total > other.total, own.total > other.total if own.rate is None else own.rate > (other.rate or 0)]
    evidence = [f"{spaced(measure)}{said.place}: {name} {own}; {rival} {other}"]
    if said.relation == "more":
        return _judged(said, all(leads), not any(leads), *evidence)
    # Tests pool the tasks, and say nothing of one.
    tests = [each for each in summary.comparisons if {each.first, each.second} == {name, rival} and not said.place]
    tests = [each for each in tests if said.measure in ("", each.measure)]
    conclusions, winners = {each.conclusion for each in tests}, {each.better for each in tests}
    evidence += [each.text for each in tests]
    if said.relation == "no_difference":
        return _judged(said, conclusions == {"no_difference"}, conclusions == {"difference"}, *evidence)
    is_shown = name in winners and rival not in winners and (measure != "passed" or all(leads))
    is_denied = tests and name not in winners and "trade_off" not in conclusions
    return _judged(said, is_shown, is_denied and (said.relation == "clearly_better" or rival in winners), *evidence)


def _quotation(said: Statement, name: str, sources: Sources) -> Judgement:
    if name in sources.trials or (not name and sources.trials):
        return _judged(said, name in sources.speakers, False, "The words are in the trials, but not as its own, whole.")
    where = f"only in trials of {listed(sorted(sources.trials))}" if sources.trials else "in no transcript or page"
    return _judged(said, False, True, f"The words are {where}.")._replace(is_of_whole=True)


def _caveat(said: Statement, name: str, summary: Summary) -> Judgement:
    """Never refuted: a subject may have changed in ways that the run did not record."""
    if said.measure in CHANGES:
        return _judged(said, name and said.measure in summary.subject(name).changed)
    kinds = [each.kind for each in summary.caveats if name in ("", each.subject)]
    return _judged(said, said.measure in (*kinds, "conflict", "byline"))


def _design(said: Statement, name: str, summary: Summary) -> Judgement:
    """Never refuted: "we ran two tasks" is true of a run of three."""
    everyone, scripted = len(summary.subjects), sum(each.scripted for each in summary.subjects)
    counts = (everyone, scripted, everyone - scripted, len(summary.tasks), summary.runs[0].trials)
    count = counts[DESIGN.index(said.measure)]
    return _judged(said, _fits(said, Figure(count)), False, f"{spaced(said.measure)}: {count}")
