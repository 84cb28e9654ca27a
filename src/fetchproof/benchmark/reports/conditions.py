"""Whether two subjects met the same conditions, without which neither can be ranked above the other."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from fetchproof.benchmark.reports.study import Entrant, Run, Study
from fetchproof.display.wording import listed
from fetchproof.formats.manifest import MID_RUN

_FACTORS = ("tasks", "prompt styles", "task sizes")
"""A plan may hold several of each. Anything else that varies within one subject has changed midway."""

_Aspect = tuple[str, Hashable]
"""Its name, and the part of the run that it is about: a task, say."""


@dataclass(frozen=True)
class Conditions:
    entrant: Entrant
    aspects: dict[_Aspect, set[Hashable]]
    seeds: frozenset[str]
    updated: bool = False
    """Its program, or something that all subjects share, was found changed after the last trial."""

    def mixed(self) -> list[str]:
        """What differed among this subject's own trials."""
        varied = (name for (name, _), values in self.aspects.items() if len(values) > 1)
        return [name for name in dict.fromkeys(varied) if name not in _FACTORS]

    def differences(self, other: "Conditions") -> list[str]:
        differing = (aspect[0] for aspect, own in self.aspects.items() if other.aspects.get(aspect, own) != own)
        return [*dict.fromkeys(differing), *([] if self.seeds & other.seeds else ["seeds"])]

    def obstacles(self, other: "Conditions") -> tuple[str, ...]:
        differences = self.differences(other)
        found = [f"they differ in {listed(differences)}"] if differences else []
        for side in (self, other):
            if changes := [*side.entrant.changed, *side.mixed(), *(["set-up"] if side.updated else [])]:
                found.append(f"the {listed(changes)} of {side.entrant.name} changed midway")
        return tuple(found)


def conditions_of(entrant: Entrant, study: Study) -> Conditions:
    aspects: dict[_Aspect, set[Hashable]] = defaultdict(set)
    for name, about, value in _aspects(entrant, study):
        aspects[name, about].add(value)
    seeds = frozenset(unit.site.seed for unit in entrant.units)
    return Conditions(entrant, dict(aspects), seeds, any(_was_updated(entrant, study.runs[at]) for at in entrant.runs))


def _was_updated(entrant: Entrant, run: Run) -> bool:
    others = tuple(f"{MID_RUN}{info.name}'s " for info in run.manifest.subjects if info.name != entrant.spec.name)
    changes = (change for start in run.history.starts for change in start.changes)
    return any(change.startswith(MID_RUN) and not change.startswith(others) for change in changes)


def _aspects(entrant: Entrant, study: Study) -> Iterator[tuple[str, Hashable, Hashable]]:
    for manifest in (study.runs[number].manifest for number in entrant.runs):
        plan = manifest.plan
        yield "limits", None, plan.limits
        if entrant.launches_program:
            yield "isolation", None, manifest.isolation.mode
        if not study.rescored:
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
