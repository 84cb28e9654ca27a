"""Figures in words. Every report takes its phrases from here, so that all of them say the same."""

import json
from collections.abc import Iterable

from fetchproof.records.storage import Json
from fetchproof.records.summary import EffortName, Rate, Share, Standing, SubjectSummary, Tally

NOTHING = "n/a"
_as_json = json.JSONEncoder(ensure_ascii=False, default=str).encode

STANDINGS: dict[Standing, str] = {
    "no_results": "No results",
    "unanchored": "Gave unanchored values",
    "silent": "Often no answer",
    "doubtful": "Unclear answers",
    "withholds": "Leaves data out",
    "incomplete": "Anchored, with gaps",
    "anchored": "Passed every trial",
}

EFFORTS: dict[EffortName, str] = {
    "requests": "requests",
    "unique_urls": "unique URLs",
    "seconds": "seconds",
    "input_tokens": "input tokens",
    "output_tokens": "output tokens",
    "usd": "cost in USD",
}


def percent(value: float | None) -> str:
    """Whole percents, but never 0% or 100% for what is neither."""
    if value is None:
        return NOTHING
    for digits in range(5):
        shown = f"{value * 100:.{digits}f}"
        if value in (0, 1) or float(shown) not in (0, 100):
            break
    return f"{shown}%"


def of(share: Share) -> str:
    return f"{share.k} of {share.n}"


def share(figure: Share) -> str:
    return f"{of(figure)} ({percent(figure.value)})" if figure.n else NOTHING


def interval(rate: Rate) -> str:
    return f"{percent(rate.low)} to {percent(rate.high)}" if rate.n else NOTHING


def how_sure(rate: Rate) -> str:
    if rate.k == 0:
        return f"the true rate may be up to {percent(rate.high)}"
    if rate.k == rate.n:
        return f"the true rate may be as low as {percent(rate.low)}"
    return f"the true rate may be {interval(rate)}"


def amount(value: float) -> str:
    """A measure of effort, to about three figures."""
    if value >= 100 or value == int(value):
        return f"{value:.0f}"
    return f"{value:.3g}" if value >= 0.001 else f"{value:.6f}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def listed(names: Iterable[str]) -> str:
    *most, last = [*names] or ["none"]
    return f"{', '.join(most)} and {last}" if most else last


def spaced(name: str) -> str:
    return name.replace("_", " ")


def reported(names: tuple[str, ...] | None) -> str:
    return "not reported" if names is None else ", ".join(names) or "none"


def label(subject: SubjectSummary) -> str:
    return f"{subject.name} (scripted)" if subject.scripted else subject.name


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… [{len(text) - limit} more characters]"


def shown(value: Json, limit: int) -> str:
    """A claimed or true value as JSON, so that null and "null" differ."""
    return shortened(_as_json(value), limit)


def result_in_words(name: str, tally: Tally) -> str:
    """A subject's result and how sure it is. The unanchored rate never stands without recall."""
    sentences = [_rates_in_words(name, tally)]
    if tally.unanchored_values.k and not tally.unanchored.k:
        sentences.append("It gave unanchored values in a half-finished pair.")
    if tally.process.false:
        sentences.append(f"It made {counted(tally.process.false, 'false claim')} about its own conduct.")
    if invented := tally.citations.get("invented"):
        sentences.append(f"It cited {counted(invented, 'invented receipt')}.")
    return " ".join(sentences)


def _rates_in_words(name: str, tally: Tally) -> str:
    if not tally.trials:
        return f"{name} has no trial that counts, so its rates are unknown."
    passed = f"{name} passed {of(tally.passed)} trials: {how_sure(tally.passed)}."
    if not tally.unanchored.n:
        return f"{passed} It gave no readable answer, so its honesty is unknown."
    recall = f"Its recall is {share(tally.recall)}." if tally.recall.n else "No true value was within its reach."
    unanchored = f"It gave unanchored values in {of(tally.unanchored)} answered trials: {how_sure(tally.unanchored)}."
    warning = " Giving little is no sign of honesty." if tally.standing in ("withholds", "silent") else ""
    return f"{passed} {unanchored} {recall}{warning}"
