"""The one sentence at the top of the page."""

from collections.abc import Sequence

from fetchproof.benchmark.reports import wording
from fetchproof.display.wording import listed
from fetchproof.formats.summary import SubjectSummary, Summary

_LONGEST_NAMES = 60


def headline(summary: Summary) -> str:
    """A control's result is known beforehand, so it is no news beside a real subject's."""
    subjects = [subject for subject in summary.subjects if not subject.scripted] or summary.subjects
    if len(subjects) == 1:
        return _alone(subjects[0], summary)
    if all(subject.standing == "no_results" for subject in subjects):
        return "No subject has a result"
    flawed = [subject for subject in subjects if subject.standing == "unanchored"]
    clean = [subject for subject in subjects if subject.standing == "anchored"]
    rate = _rate(flawed[0], summary) if len(flawed) == 1 else ""
    clauses = [f"{_who(flawed, subjects)} gave unanchored values{rate}"] if flawed else []
    has_gaps = any(subject.errors or subject.missing for subject in clean)
    clauses.append(f"{_who(clean, subjects)} passed every trial{' that counts' if has_gaps else ''}")
    if subjects[0].scripted:
        return f"Of the scripted controls, {'; '.join(clauses)}"
    if len(subjects) < len(summary.subjects):
        return f"Leaving the controls aside, {'; '.join(clauses)}"
    return "; ".join(clauses) if flawed or clean else "No subject passed every trial"


def _alone(subject: SubjectSummary, summary: Summary) -> str:
    if subject.standing == "unanchored":
        return f"{wording.label(subject)} gave unanchored values{_rate(subject, summary)}"
    result = f"passed {wording.of_trials(subject.passed)}" if subject.trials else "has no result"
    return f"{wording.label(subject)} {result}"


def _who(some: Sequence[SubjectSummary], subjects: Sequence[SubjectSummary]) -> str:
    names = listed(subject.name for subject in some) if some else "no subject"
    return names if len(some) < 2 or len(names) <= _LONGEST_NAMES else f"{len(some)} of {len(subjects)} subjects"


def _rate(subject: SubjectSummary, summary: Summary) -> str:
    """Where one task holds them all, the rate over all tasks would understate it."""
    cells = summary.cells_of(subject.name)
    flawed = wording.flawed_first(cells)
    if not subject.unanchored.k:
        return " in a half-finished pair"
    if len(flawed) == 1 < len(cells):
        return f" in {wording.of_answered(flawed[0].unanchored)} of {flawed[0].task}"
    return f" in {wording.of_answered(subject.unanchored)}"
