"""What a report is drawn from: one run, or several side by side."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import asdict

from fetchproof.benchmark.reports.observations import Observation, Site, Unit
from fetchproof.benchmark.runs.folder import RunFolder
from fetchproof.formats.changes import Tracked
from fetchproof.formats.hits import Style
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

    @property
    def unidentified(self) -> bool:
        """A command whose files were not hashed: they may have been edited between two runs."""
        return self.spec.command is not None and not self.infos[0].files

    @cached_property
    def scored(self) -> tuple[Observation, ...]:
        return tuple(half for unit in self.units for half in unit.scored)

    def measured(self, measure: Tracked) -> dict[tuple[Site, Style], Unit]:
        return {(unit.site, unit.style): unit for unit in self.units if unit.value(measure) is not None}

    def differences(self, other: "Entrant") -> tuple[str, ...]:
        """What sets two subjects apart: keys of their plans, or else what was found of them."""
        for own, others in zip(self._traits(), other._traits(), strict=True):
            if names := tuple(name for name in own | others if own.get(name) != others.get(name)):
                return names
        return ()

    def _traits(self) -> tuple[dict[str, object], dict[str, object]]:
        spec, info = asdict(self.spec), asdict(self.infos[0])
        variant = "script" if self.spec.kind == "control" else "model"
        planned = {variant: spec.pop("variant"), **spec.pop("options"), **spec, "version": info["version"]}
        found = info | {aspect: self.reported(aspect) for aspect in _SELF_REPORTED}
        return planned | {"name": None}, found | {"name": None}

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
