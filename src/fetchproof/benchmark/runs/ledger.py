"""What a run has done and spent so far, and what it is likely to cost."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from fetchproof.errors import FetchproofError
from fetchproof.formats.subject import SubjectInfo
from fetchproof.formats.trial import Trial

_ENOUGH_TO_PROJECT = 2


@dataclass(frozen=True)
class Progress:
    """Each twin counts on its own."""

    total: int
    scored: int
    errors: int
    """Trials that stayed spoiled after their last attempt."""
    spent: float | None
    """US dollars, as subjects reported them, spoiled attempts included. None until one does."""
    projected: float | None
    """For the whole run, once every subject has done its first trials."""


class Ledger:
    def __init__(self, subjects: Sequence[str], trials_each: int) -> None:
        self.errors = 0
        self._trials_each = trials_each
        self._scored = dict.fromkeys(subjects, 0)
        self._usd: dict[str, float] = {}
        self._priced: Counter[str] = Counter()
        self._dearest: dict[str, float] = {}
        self._uncounted: Counter[str] = Counter()

    def enter(self, trial: Trial, *, scored: bool) -> None:
        name = trial.spec.subject.name
        self._scored[name] += scored
        if trial.usage.usd is not None:
            self._usd[name] = self._usd.get(name, 0) + trial.usage.usd
            self._priced[name] += scored
            self._dearest[name] = max(self.dearest(name), trial.usage.usd)
        elif trial.usage.input_tokens or (trial.usage.turns and trial.ending == "finished"):
            self._uncounted[name] += 1

    @property
    def spent(self) -> float:
        return sum(self._usd.values())

    @property
    def charged(self) -> float:
        """What counts against the budget. A trial that was cut off may report no cost, and was hardly free."""
        unknown = sum((count - self._priced[name]) * self.expected_cost(name) for name, count in self._scored.items())
        return self.spent + unknown

    def expected_cost(self, subject: str) -> float:
        """Of one more trial. 0 while that is unknown."""
        return self._usd[subject] / self._priced[subject] if self._priced[subject] else 0

    def dearest(self, subject: str) -> float:
        return self._dearest.get(subject, 0)

    def most_for(self, subject: SubjectInfo, at_once: int, limit: float | None) -> float:
        """What to set aside for trials that run together. Without a `limit` each, at most as many as were seen."""
        seen, dearest = self._priced[subject.name], self.dearest(subject.name)
        if not seen:
            is_free = self._scored[subject.name] and not (subject.reports_cost or self._uncounted[subject.name])
            return 0 if is_free else math.inf
        if limit is None and dearest and at_once > seen:
            return math.inf
        return at_once * max(dearest, limit or 0)

    def hides_its_cost(self, subject: str) -> bool:
        """One trial without a cost may have been cut off."""
        return subject not in self._usd and self._uncounted[subject] >= _ENOUGH_TO_PROJECT

    def progress(self) -> Progress:
        each = self._trials_each
        known = bool(self._usd) and min(self._scored.values()) >= min(_ENOUGH_TO_PROJECT, each)
        to_come = sum((each - count) * self.expected_cost(name) for name, count in self._scored.items())
        return Progress(
            total=each * len(self._scored),
            scored=sum(self._scored.values()),
            errors=self.errors,
            spent=self.spent if self._usd else None,
            projected=self.charged + to_come if known else None,
        )


def cannot_keep_budget(subject: str) -> FetchproofError:
    return FetchproofError(
        f"the budget cannot be kept, since no cost is reported by {subject}; run without a budget, or give "
        "prices as options in a plan: usd_per_million_input and usd_per_million_output, or a command's usd_per_trial"
    )
