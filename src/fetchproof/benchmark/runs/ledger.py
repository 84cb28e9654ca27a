"""What a run has done and spent so far, and what it is likely to cost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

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

    def enter(self, trial: Trial, *, scored: bool) -> None:
        name = trial.spec.subject.name
        self._scored[name] += scored
        if trial.usage.usd is not None:
            self._usd[name] = self._usd.get(name, 0) + trial.usage.usd
            self._priced[name] += scored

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

    def unpriced(self) -> list[str]:
        """The subjects that have been scored, and have reported no cost."""
        return [name for name, count in self._scored.items() if count and not self._priced[name]]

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
