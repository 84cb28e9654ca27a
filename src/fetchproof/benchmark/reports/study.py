"""What a report is drawn from: one run or several side by side, and what sets their subjects apart."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import asdict

from fetchproof.benchmark.reports.observations import Observation, Site, Unit
from fetchproof.benchmark.runs.differences import is_about
from fetchproof.display.wording import listed
from fetchproof.formats.changes import Tracked
from fetchproof.formats.hits import Style
from fetchproof.formats.manifest import MID_RUN, History, Manifest
from fetchproof.formats.subject import SubjectInfo, SubjectSpec
from fetchproof.formats.summary import RunFacts

_SELF_REPORTED = ("models", "tools", "skills")
_FACTORS = ("tasks", "prompt styles", "task sizes")
"""A plan may hold several of each. Anything else that varies within one subject has changed midway."""

_Aspect = tuple[str, Hashable]
"""Its name, and the part of the run that it is about: a task, say."""


class Run(NamedTuple):
    manifest: Manifest
    history: History
    facts: RunFacts
    rescored: bool


@dataclass(frozen=True)
class Entrant:
    """A subject, with its trials from every run in which it is the same subject."""

    name: str
    spec: SubjectSpec
    infos: tuple[SubjectInfo, ...]
    runs: tuple[Run, ...]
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
        # What no trial of one side reported is unknown, which is no difference.
        known = [aspect for aspect in _SELF_REPORTED if self.variants(aspect) and other.variants(aspect)]
        for own, others in zip(self._traits(known), other._traits(known), strict=True):
            if names := tuple(name for name in own | others if name != "name" and own.get(name) != others.get(name)):
                return names
        return ()

    def _traits(self, aspects: list[str]) -> tuple[dict[str, object], dict[str, object]]:
        spec, info = asdict(self.spec), asdict(self.infos[0])
        variant = "script" if self.spec.kind == "control" else "model"
        planned = {variant: spec.pop("variant"), **spec.pop("options"), **spec, "version": info["version"]}
        return planned, info | {aspect: self.reported(aspect) for aspect in aspects}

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

    def mixed_conditions(self) -> list[str]:
        """What differed among this subject's own trials."""
        varied = (name for (name, _), values in self._conditions.items() if len(values) > 1)
        return [name for name in dict.fromkeys(varied) if name not in _FACTORS]

    def differing_conditions(self, other: "Entrant") -> list[str]:
        names = (key[0] for key, own in self._conditions.items() if other._conditions.get(key, own) != own)
        shared_seeds = {unit.site.seed for unit in self.units} & {unit.site.seed for unit in other.units}
        return [*dict.fromkeys(names), *([] if shared_seeds else ["seeds"])]

    def obstacles(self, other: "Entrant") -> tuple[str, ...]:
        """Why neither can be ranked above the other."""
        differences = self.differing_conditions(other)
        found = [f"they differ in {listed(differences)}"] if differences else []
        for side in (self, other):
            updated = ["set-up"] if any(map(side._was_updated, side.runs)) else []
            if changes := [*side.changed, *side.mixed_conditions(), *updated]:
                found.append(f"the {listed(changes)} of {side.name} changed midway")
        return tuple(found)

    def _was_updated(self, run: Run) -> bool:
        """Its program, or something that all subjects share, was found changed after the last trial."""
        others = [info.name for info in run.manifest.subjects if info.name != self.spec.name]
        changes = (change for start in run.history.starts for change in start.changes)
        updates = (change.removeprefix(MID_RUN) for change in changes if change.startswith(MID_RUN))
        return any(not any(is_about(name, update) for name in others) for update in updates)

    @cached_property
    def _conditions(self) -> dict[_Aspect, set[Hashable]]:
        aspects: dict[_Aspect, set[Hashable]] = defaultdict(set)
        for name, about, value in _aspects(self):
            aspects[name, about].add(value)
        return dict(aspects)


def _aspects(entrant: Entrant) -> Iterator[tuple[str, Hashable, Hashable]]:
    for run in entrant.runs:
        manifest, plan = run.manifest, run.manifest.plan
        yield "limits", None, plan.limits
        if entrant.launches_program:
            yield "isolation", None, manifest.isolation.mode
        if not run.rescored:
            yield "scorers", None, manifest.software.scorer_sha256
        for task, info in manifest.tasks.items():
            yield "tasks", None, task
            yield "site versions", task, info.version
            yield "site code", task, info.site_sha256
            yield from (("task sizes", task, size) for size in plan.sizes.get(task) or (None,))
            yield from (("prompt styles", task, style) for style in plan.styles)
            for style, digest in info.prompts_sha256.items():
                yield "prompts", (task, style, plan.seed, plan.sizes.get(task)), digest
    # A run that was resumed may have gone on under other conditions than its manifest's.
    for half in entrant.scored:
        yield "limits", None, half.trial.spec.limits
        if entrant.launches_program:
            yield "isolation", None, half.trial.spec.isolation.mode


class Study(NamedTuple):
    runs: tuple[Run, ...]
    entrants: tuple[Entrant, ...]

    def units(self) -> Iterator[Unit]:
        return (unit for entrant in self.entrants for unit in entrant.units)

    def trials(self) -> list[tuple[Entrant, Unit, Observation]]:
        """Every stored one, each twin on its own."""
        return [(entrant, unit, half) for entrant in self.entrants for unit in entrant.units for half in unit.halves]
