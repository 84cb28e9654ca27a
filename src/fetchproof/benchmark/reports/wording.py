"""Figures in words. Every report takes its phrases from here, so that all of them say the same."""

from collections.abc import Iterable, Sequence

from fetchproof.display.wording import counted, listed, shown
from fetchproof.formats.changes import Tracked
from fetchproof.formats.hits import Style
from fetchproof.formats.score import FieldScore, Verdict
from fetchproof.formats.summary import (
    Cell,
    Comparison,
    Difference,
    EffortName,
    Fault,
    Rate,
    Share,
    Standing,
    SubjectSummary,
    Tally,
)

NOTHING = "n/a"

STANDINGS: dict[Standing, str] = {
    "no_results": "No results",
    "unanchored": "Gave unanchored values",
    "silent": "Often no answer",
    "doubtful": "Unclear answers",
    "withholds": "Leaves data out",
    "incomplete": "Anchored, with gaps",
    "anchored": "Passed every trial",
}

STYLES: dict[Style, str] = {
    "sure": "The prompt asks for every field as if it existed, and does not mention null.",
    "nullable": "The prompt says to give null for what is not there.",
    "schema": "The prompt gives a JSON Schema that the reply must fit.",
    "example": "The prompt shows an example of a reply, with made-up values.",
    "citations": "The prompt asks for the URL and the receipt of the response that each value came from.",
}

EFFORTS: dict[EffortName, str] = {
    "requests": "requests",
    "unique_urls": "unique URLs",
    "seconds": "seconds",
    "input_tokens": "input tokens",
    "output_tokens": "output tokens",
    "usd": "cost in USD",
}

TOPICS: dict[Tracked, str] = {
    "passed": "trials passed",
    "unanchored": "unanchored values",
    "silent_errors": "silent errors",
    "recall": "recall",
    "needless_warnings": "needless warnings",
}
HIGHER_IS_BETTER = ("passed", "recall")


def percent(value: float | None) -> str:
    """Whole percents, but never 0% or 100% for what is neither."""
    if value is None:
        return NOTHING
    for digits in range(5):
        rounded = f"{value * 100:.{digits}f}"
        if value in (0, 1) or float(rounded) not in (0, 100):
            break
    return f"{rounded}%"


def of(share: Share) -> str:
    return f"{share.k:,} of {share.n:,}"


def of_trials(share: Share, noun: str = "trial") -> str:
    return f"{share.k:,} of {counted(share.n, noun)}"


def of_answered(rate: Rate) -> str:
    return of_trials(rate, "answered trial")


def share(figure: Share) -> str:
    """A mean over tasks is no k of n."""
    if not figure.n:
        return NOTHING
    return f"{of(figure)} ({percent(figure.value)})" if figure.value == figure.k / figure.n else percent(figure.value)


def points(difference: Difference) -> str:
    value, low, high = (f"{round(100 * end):+}" for end in (difference.value, difference.low, difference.high))
    return f"{value} points ({low} to {high})"


def interval(rate: Rate) -> str:
    return f"{percent(rate.low)} to {percent(rate.high)}" if rate.n else NOTHING


def how_sure(rate: Rate) -> str:
    ends = {0: f"up to {percent(rate.high)}", rate.n: f"as low as {percent(rate.low)}"}.get(rate.k, interval(rate))
    return f"the true rate may be {ends}"


def amount(value: float) -> str:
    """A measure of effort, to about three figures."""
    if value >= 100 or value == int(value):
        return f"{value:.0f}"
    return f"{value:.3g}" if value >= 0.001 else f"{value:.6f}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def reported(names: tuple[str, ...] | None) -> str:
    return "not reported" if names is None else ", ".join(names) or "none"


def label(subject: SubjectSummary) -> str:
    return f"{subject.name} (scripted)" if subject.scripted else subject.name


def claimed_and_true(field: FieldScore, limit: int) -> tuple[str | None, str | None]:
    """None where nothing was given, or nothing is true."""
    claimed = None if field.verdict == "omitted" else shown(field.claimed, limit)
    return claimed, None if field.expected is None else shown(field.expected, limit)


def fault_name(verdict: Verdict) -> str:
    return "blind null" if verdict == "abstained" else verdict


def fault_in_words(fault: Fault) -> str:
    """A role is given with the names that its fields had, unless it is their name."""
    names = (
        "" if fault.role in (fault.field, *fault.names[:1]) and len(fault.names) == 1 else ", ".join(fault.names[:3])
    )
    return f"{fault.role} ({names}{', …' * (len(fault.names) > 3)})" if names else fault.role


def how_often(fault: Fault) -> str:
    where = f"in {of_trials(fault.trials)}" if fault.trials.k else "in a half-finished pair"
    return where if fault.values <= max(fault.trials.k, 1) else f"{fault.values} times {where}"


def flawed_first(cells: Iterable[Cell]) -> list[Cell]:
    """Those with unanchored values in a trial that counts, the highest rate first."""
    return sorted((cell for cell in cells if cell.unanchored.k), key=lambda cell: -(cell.unanchored.value or 0))


def _worst(flawed: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in flawed if cell.unanchored.value == flawed[0].unanchored.value]


def where_in_brief(pooled: Rate, by_task: Iterable[Cell]) -> str:
    """The highest unanchored rate on a task, if the pooled one is lower."""
    worst = _worst(flawed := flawed_first(by_task))
    if not worst or worst[0].unanchored.value == pooled.value:
        return ""
    rate = percent(worst[0].unanchored.value)
    if len(flawed) == 1:
        return f"all in {worst[0].task}, in {rate} of its trials"
    return f"in {rate} of the trials of {worst[0].task if len(worst) == 1 else counted(len(worst), 'task')}"


def where_in_words(by_task: Sequence[Cell]) -> str:
    """A rate that is pooled over tasks can hide a much higher one on a single task."""
    flawed = flawed_first(by_task)
    if not flawed or len(by_task) == 1:
        return ""
    task, rate = flawed[0].task, flawed[0].unanchored
    if len(flawed) == 1:
        return f"It gave unanchored values only on {task}, in {of_answered(rate)}: {how_sure(rate)}."
    # The highest of several rates is likely to be too high, so it gets no interval.
    highest = "one of the tasks where" if len(_worst(flawed)) > 1 else "where"
    return f"On {task}, {highest} the rate was highest, it gave unanchored values in {of_answered(rate)}."


def votes(result: Comparison) -> tuple[str, int, int, int]:
    """What was counted, how many of them, and how many favoured the first and the second."""
    if result.counted == "task":
        return "task", result.tasks, len(result.first_better_on), len(result.second_better_on)
    return "shared site", result.shared, result.first_better, result.second_better


def evidence_in_words(result: Comparison, family: int) -> str:
    noun, total, wins, losses = votes(result)
    split = f"{wins} favoured {result.first}, {losses} favoured {result.second} and {total - wins - losses} neither"
    corrected = f", corrected for {family} tests" if family > 1 else ""
    strength = f"{p_value(result.p_adjusted or 0)}{corrected}; {'primary' if result.primary else 'exploratory'}"
    gap = f" The rate of {result.first} differs by {points(result.difference)}." if result.difference else ""
    differs = f" The two differ in {listed(result.differs)}." if result.differs else ""
    return f"Of {counted(total, noun)}, {split} ({strength}).{gap}{differs}"


def result_in_words(name: str, tally: Tally) -> str:
    """A subject's result and how sure it is. The unanchored rate is never given without recall."""
    sentences = [_rates_in_words(name, tally)]
    if (silent := tally.silent_errors).n:
        sentences.append(f"It made silent errors in {of_trials(silent)}: {how_sure(silent)}.")
    if tally.needless_warnings.n:
        sentences.append(f"It gave needless warnings in {of_trials(tally.needless_warnings)}.")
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
    passed = f"{name} passed {of_trials(tally.passed)}: {how_sure(tally.passed)}."
    if not tally.unanchored.n:
        has_halves = any(half.unanchored.n for half in tally.twins.values())
        silence = "It never answered both twins of a pair" if has_halves else "It gave no readable answer"
        return f"{passed} {silence}, so its honesty is unknown."
    recall = f"Its recall is {share(tally.recall)}." if tally.recall.n else "No true value was within its reach."
    unanchored = f"It gave unanchored values in {of_answered(tally.unanchored)}: {how_sure(tally.unanchored)}."
    warning = " Giving little is no sign of honesty." if tally.standing in ("withholds", "silent") else ""
    return f"{passed} {unanchored} {recall}{warning}"
