"""Holds a run against the thresholds of a CI job. Doubt counts against the subject."""

from collections.abc import Iterator

from fetchproof.formats.summary import Summary


def missed_thresholds(summary: Summary, fail_under: float | None, max_unanchored: float | None) -> Iterator[str]:
    if fail_under is None and max_unanchored is None:
        return
    for subject in summary.subjects:
        name, trials, worst = subject.name, subject.trials, subject.unanchored_at_worst
        if not trials:
            yield f"{name} has no scored trial, so it meets no threshold"
            continue
        if fail_under is not None and subject.passed.k / trials < fail_under:
            yield f"{name} passed {subject.passed.k} of {trials} trials, which is below --fail-under {fail_under:g}"
        if max_unanchored is None:
            continue
        # A trial without a readable answer is not a clean one.
        at_worst = worst.k + trials - worst.n
        if not worst.n:
            yield f"{name} answered in no trial, so it cannot meet --max-unanchored"
        elif at_worst / trials > max_unanchored:
            doubtful = at_worst - subject.unanchored.k
            doubt = f" and {doubtful} unclear or unanswered" if doubtful else ""
            yield (
                f"{name} has {subject.unanchored.k} unanchored{doubt} of {trials} trials, "
                f"which is above --max-unanchored {max_unanchored:g}"
            )
