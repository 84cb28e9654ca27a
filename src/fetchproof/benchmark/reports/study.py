"""What a report is drawn from: one run, or several side by side."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from fetchproof.benchmark.reports.observations import Observation, Unit
from fetchproof.benchmark.runs.folder import RunFolder
from fetchproof.formats.manifest import History, Manifest
from fetchproof.formats.plan import Measure
from fetchproof.formats.subject import SubjectInfo, SubjectSpec
from fetchproof.formats.summary import RunFacts

_SELF_REPORTED = ("models", "tools", "skills")


class Run(NamedTuple):
    folder: RunFolder
    manifest: Manifest
    history: History
    facts: RunFacts


class Primary(NamedTuple):
    first: str
    second: str
    measure: Measure


@dataclass(frozen=True)
class Entrant:
    """A subject, with its trials from every run in which it is the same subject."""

    name: str
    spec: SubjectSpec
    infos: tuple[SubjectInfo, ...]
    runs: tuple[int, ...]
    units: tuple[Unit, ...]

    @property
    def scripted(self) -> bool:
        return any(info.scripted for info in self.infos)

    @property
    def label(self) -> str:
        return f"{self.name} (scripted)" if self.scripted else self.name

    @property
    def launches_program(self) -> bool:
        return any(info.launch for info in self.infos)

    @cached_property
    def scored(self) -> tuple[Observation, ...]:
        return tuple(half for unit in self.units for half in unit.scored)

    def variants(self, aspect: str) -> list[tuple[str, ...]]:
        """The different sets of `models`, `tools` or `skills` that its trials reported, or its `version`s."""
        if aspect == "version":
            return sorted({(info.version,) for info in self.infos if info.version})
        reports = {getattr(half.trial.usage, aspect) for half in self.scored} - {None}
        return sorted({tuple(sorted(names)) for names in reports})

    def reported(self, aspect: str) -> tuple[str, ...] | None:
        variants = self.variants(aspect)
        return tuple(sorted({name for names in variants for name in names})) if variants else None

    @cached_property
    def changed(self) -> tuple[str, ...]:
        return tuple(aspect for aspect in (*_SELF_REPORTED, "version") if len(self.variants(aspect)) > 1)


@dataclass(frozen=True)
class Study:
    runs: tuple[Run, ...]
    entrants: tuple[Entrant, ...]
    declared: tuple[str, ...] = ()
    primaries: tuple[Primary, ...] = ()
    rescored: bool = False

    def address(self, unit: Unit, half: Observation) -> str:
        """A trial's id, which several runs can share, after its run's name."""
        run = self.runs[unit.run].facts.name
        return f"{run}/{half.trial.id}" if run else half.trial.id

    def units(self) -> Iterator[Unit]:
        return (unit for entrant in self.entrants for unit in entrant.units)
