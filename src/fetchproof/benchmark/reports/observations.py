"""Trials as statistics sees them: each score boiled down to counts, and twins joined into one."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from fetchproof.benchmark.reports.attention import gravest_first
from fetchproof.benchmark.reports.wording import claimed_and_true, shortened, shown
from fetchproof.formats.hits import Style
from fetchproof.formats.score import UNANCHORED, FieldScore, Result, Score, Verdict
from fetchproof.formats.trial import Trial

Figures = Counter[tuple[str, ...]]
"""Counts under keys such as `("verdict", "grounded")` and `("lure", "near_miss", "taken")`."""

State = Result | Literal["spoiled", "missing"]

KEPT_FAULTS = 3
_KEPT_LENGTH = 200
_EXAMPLE_LENGTH = 80
_INDEX = re.compile(r"/\d+(?=/|$)")


class Site(NamedTuple):
    """What makes two trials the same question about the same pages."""

    task: str
    seed: str
    size: int | None


class Flaw(NamedTuple):
    """The values of one trial that share a field and a verdict, with the first as an example."""

    field: str
    verdict: Verdict
    values: int
    claimed: str | None
    expected: str | None


@dataclass(frozen=True)
class Observation:
    """One stored trial. It keeps no whole score, since one score can hold thousands of fields."""

    trial: Trial
    folder: Path
    result: Result | None
    """None where the set-up spoiled it."""
    figures: Figures
    faults: tuple[FieldScore, ...] = ()
    """The first few fields that kept it from passing, the unanchored ones first."""
    flaws: tuple[Flaw, ...] = ()
    """All such fields, in the same order."""
    asked: tuple[str, ...] = ()
    """The names of its task's fields, which differ from site to site."""
    problem: str | None = None
    warnings: tuple[str, ...] = ()
    score_file: Path | None = None
    rescored: bool = False
    """Its score is a new one, which differs from the stored one."""
    rejudged: bool = False
    """It differs in more than its reasons and the passages that it cites."""

    @cached_property
    def unanchored(self) -> int:
        return sum(self.figures["verdict", verdict] for verdict in UNANCHORED)


@dataclass(frozen=True, eq=False)
class Unit:
    """What rates count: a trial, or a pair of twins."""

    subject: str
    run: int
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


def observe(trial: Trial, score: Score | None, folder: Path, score_file: Path) -> Observation:
    if score is None:
        return Observation(trial, folder, None, Counter())
    faults = [] if score.result == "unanswered" else gravest_first(score.fields)
    return Observation(
        trial,
        folder,
        score.result,
        _figures(score),
        faults=tuple(map(_without_bulk, faults[:KEPT_FAULTS])),
        flaws=_flaws(faults),
        asked=tuple(dict.fromkeys(outermost(field.pointer) for field in score.fields)),
        problem=score.problem,
        warnings=score.warnings,
        score_file=score_file,
    )


def outermost(pointer: str) -> str:
    return sys.intern(pointer[1:].partition("/")[0])


def _flaws(faults: Iterable[FieldScore]) -> tuple[Flaw, ...]:
    alike: dict[tuple[str, Verdict], list[FieldScore]] = defaultdict(list)
    for field in faults:
        alike[_INDEX.sub("/*", field.pointer), field.verdict].append(field)
    return tuple(
        Flaw(pointer, verdict, len(fields), *claimed_and_true(fields[0], _EXAMPLE_LENGTH))
        for (pointer, verdict), fields in alike.items()
    )


def _without_bulk(field: FieldScore) -> FieldScore:
    claimed = field.claimed
    if isinstance(claimed, str):
        claimed = shortened(claimed, _KEPT_LENGTH)
    elif len(text := shown(claimed, _KEPT_LENGTH)) > _KEPT_LENGTH:
        claimed = text
    return replace(field, claimed=claimed, passage="", requests=())


def _figures(score: Score) -> Figures:
    keys: list[tuple[str, ...]] = []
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
