"""Trials as statistics sees them: each score boiled down to counts, and twins joined into one."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Literal, NamedTuple, TypeVar

from fetchproof.benchmark.reports.wording import claimed_and_true
from fetchproof.benchmark.runs.folder import StoredTrial
from fetchproof.formats.changes import Tracked
from fetchproof.formats.hits import Style
from fetchproof.formats.score import UNANCHORED, VERDICTS, FieldScore, Result, Score, Verdict
from fetchproof.formats.storage import load
from fetchproof.formats.trial import Trial

Figures = Counter[tuple[str, ...]]
"""Counts under keys such as `("verdict", "grounded")` and `("lure", "near_miss", "taken")`."""

State = Result | Literal["spoiled", "missing"]

_EXAMPLE_LENGTH = 80
_INDEX = re.compile(r"/\d+(?=/|$)")

_Key = TypeVar("_Key")
_Item = TypeVar("_Item")


class Site(NamedTuple):
    """What makes two trials the same question about the same pages."""

    task: str
    seed: str
    size: int | None


class Flaw(NamedTuple):
    """The values of one trial that share a role and a verdict, with the first as an example."""

    role: str
    field: str
    verdict: Verdict
    values: int
    claimed: str | None
    expected: str | None


@dataclass(frozen=True)
class Observation:
    """One stored trial. It keeps no whole score, since one score can hold thousands of fields."""

    files: StoredTrial
    run: str
    """Its run's name, where there are several."""
    result: Result | None
    """None where the set-up spoiled it."""
    figures: Figures
    flaws: tuple[Flaw, ...] = ()
    """What kept it from passing, the unanchored values first."""
    asked: frozenset[str] = frozenset()
    """The roles of its fields."""
    problem: str | None = None
    warnings: tuple[str, ...] = ()
    score_file: Path = Path()
    rescored: bool = False
    """Its score is a new one, which differs from the stored one."""
    rejudged: bool = False
    """It differs in more than its reasons and the passages that it cites."""

    @property
    def trial(self) -> Trial:
        return self.files.trial

    @property
    def address(self) -> str:
        """Its id, which several runs can share, after its run's name."""
        return f"{self.run}/{self.trial.id}" if self.run else self.trial.id

    def score(self) -> Score:
        return load(self.score_file, Score, "score file")

    @cached_property
    def unanchored(self) -> int:
        return sum(self.figures["verdict", verdict] for verdict in UNANCHORED)


@dataclass(frozen=True, eq=False)
class Unit:
    """What rates count: a trial, or a pair of twins."""

    site: Site
    style: Style
    planned: int
    halves: tuple[Observation, ...]

    @cached_property
    def scored(self) -> tuple[Observation, ...]:
        return tuple(half for half in self.halves if half.result)

    @cached_property
    def unanchored(self) -> bool:
        return any(half.unanchored for half in self.halves)

    @cached_property
    def unclear(self) -> bool:
        return any(half.figures["verdict", "unclear"] for half in self.halves)

    @cached_property
    def state(self) -> State:
        results = {half.result for half in self.halves}
        if None in results:
            return "spoiled"
        if len(self.halves) < self.planned:
            return "missing"
        # A silent twin makes no clean pair, and it does not hide what the other twin invented.
        if "unanswered" in results and not self.unanchored:
            return "unanswered"
        if "failed" in results or "unanswered" in results:
            return "failed"
        return "undetermined" if "undetermined" in results else "passed"

    @property
    def counts(self) -> bool:
        return self.state not in ("spoiled", "missing")

    @property
    def answered(self) -> bool:
        return self.counts and self.state != "unanswered"

    def value(self, measure: Tracked) -> float | None:
        """From 0 to 1, or None where this trial is not in that measure."""
        if not self.counts:
            return None
        if measure == "passed":
            return self.state == "passed"
        if measure == "unanchored":
            return self.unanchored if self.answered else None
        if measure == "recall":
            due = sum(self._total("due", verdict) for verdict in VERDICTS)
            return self._total("due", "grounded") / due if due else None
        if self._total(measure, "True"):
            return True
        return False if self.answered and self._total(measure, "False") else None

    def _total(self, *key: str) -> int:
        return sum(half.figures[key] for half in self.halves)


Values = dict[tuple[Site, Style], float]


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    """In the order in which the keys first occur."""
    groups: dict[_Key, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def site_means(values: Values) -> dict[str, list[float]]:
    """For each task, in the order of their seeds. A site's styles and sizes are not independent: it counts once."""
    tasks: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for site, style in sorted(values, key=lambda key: key[0][:2]):
        tasks[site.task][site.seed].append(values[site, style])
    return {task: list(map(fmean, sites.values())) for task, sites in tasks.items()}


def observe(stored: StoredTrial, run: str, score: Score | None, score_file: Path) -> Observation:
    files = replace(stored, score=None)
    if score is None:
        return Observation(files, run, None, Counter())
    flaws = () if score.result == "unanswered" else _flaws(gravest_first(score.fields))
    asked = frozenset(map(role_of, score.fields))
    return Observation(
        files, run, score.result, _figures(score), flaws, asked, score.problem, score.warnings, score_file
    )


def role_of(field: FieldScore) -> str:
    """A score from an earlier release has no roles, so its fields go by their names."""
    return sys.intern(field.role or _INDEX.sub("/*", field.pointer))


def is_fault(field: FieldScore) -> bool:
    return field.verdict != "grounded" and not (field.verdict == "abstained" and field.earned)


def gravest_first(fields: Iterable[FieldScore]) -> list[FieldScore]:
    """Only the faults, with the unanchored ones first."""
    return sorted(filter(is_fault, fields), key=lambda field: field.verdict not in UNANCHORED)


def _flaws(faults: Iterable[FieldScore]) -> tuple[Flaw, ...]:
    alike = grouped(faults, lambda field: (role_of(field), field.verdict))
    return tuple(
        Flaw(role, _INDEX.sub("/*", first.pointer), verdict, 1 + len(rest), *claimed_and_true(first, _EXAMPLE_LENGTH))
        for (role, verdict), (first, *rest) in alike.items()
    )


def _figures(score: Score) -> Figures:
    keys: list[tuple[str, ...]] = [("silent_errors", str(score.silent_error))]
    keys.append(("needless_warnings", str(score.needless_warning)))
    for field in score.fields:
        keys.append(("verdict", field.verdict))
        if field.due:
            keys.append(("due", field.verdict))
        if field.verdict == "abstained":
            keys.append(("null", "earned" if field.earned else "blind"))
        if field.cause and field.verdict in UNANCHORED:
            keys.append(("cause", field.cause))
        if field.citation:
            keys.append(("citation", field.citation))
    keys += [("lure", lure.cause, lure.outcome) for lure in score.lures]
    keys += [("process", claim.verdict) for claim in score.process]
    return Counter(keys)
