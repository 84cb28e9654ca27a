"""Reads run folders into a study, one score at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from pathlib import Path

from fetchproof.benchmark.reports.observations import Observation, Site, Unit, observe
from fetchproof.benchmark.reports.study import Entrant, Primary, Run, Study
from fetchproof.benchmark.runs.folder import SCORE, RunFolder, StoredTrial
from fetchproof.benchmark.runs.schedule import planned_trials
from fetchproof.errors import FetchproofError
from fetchproof.formats.hits import Style
from fetchproof.formats.manifest import Manifest
from fetchproof.formats.score import Score
from fetchproof.formats.subject import SubjectInfo, SubjectSpec
from fetchproof.formats.summary import RunFacts

Rescorer = Callable[[str, StoredTrial], tuple[Score, Path] | None]
"""Given a run's name and a scored trial: its new score and the file that holds it, or None if it is the same."""


@dataclass
class _Pool:
    """One subject's trials so far."""

    spec: SubjectSpec
    runs: list[int] = field(default_factory=list)
    infos: list[SubjectInfo] = field(default_factory=list)
    units: list[Unit] = field(default_factory=list)

    def takes(self, spec: SubjectSpec, units: Sequence[Unit]) -> bool:
        """The same subject on the same sites again is a second try, which is set beside the first, not added to it."""
        met = {(unit.site, unit.style) for unit in self.units}
        return spec == self.spec and not any((unit.site, unit.style) in met for unit in units)


def load_study(folders: Sequence[Path], rescorer: Rescorer | None = None) -> Study:
    if not folders:
        raise FetchproofError("name at least one run folder")
    runs = [_run(RunFolder(folder), name) for folder, name in zip(folders, _names(folders), strict=True)]
    pools: list[_Pool] = []
    for number, run in enumerate(runs):
        units = _units(run, number, rescorer)
        for spec, info in zip(run.manifest.plan.subjects, run.manifest.subjects, strict=True):
            pool = next((pool for pool in pools if pool.takes(spec, units[spec.name])), None)
            if pool is None:
                pools.append(pool := _Pool(spec))
            pool.runs.append(number)
            pool.infos.append(info)
            pool.units += units[spec.name]
    namesakes = Counter(pool.spec.name for pool in pools)
    entrants = tuple(_entrant(pool, runs, namesakes[pool.spec.name] > 1) for pool in pools)
    plans = [run.manifest.plan for run in runs]
    declared = tuple(metric for metric in plans[0].metrics if all(metric in plan.metrics for plan in plans))
    return Study(tuple(runs), entrants, declared, _primaries(runs, entrants), rescored=rescorer is not None)


def _names(folders: Sequence[Path]) -> list[str]:
    if len(folders) == 1:
        return [""]
    names = [folder.resolve().name for folder in folders]
    return [name if names.count(name) == 1 else f"{name}-{number}" for number, name in enumerate(names, 1)]


def _run(folder: RunFolder, name: str) -> Run:
    manifest = folder.manifest()
    return Run(folder, manifest, folder.history(), _facts(manifest, name))


def _facts(manifest: Manifest, name: str) -> RunFacts:
    plan = manifest.plan
    return RunFacts(
        name=name,
        created=manifest.created,
        version=manifest.software.fetchproof,
        seed=plan.seed,
        trials=plan.trials,
        limits=plan.limits,
        isolation=manifest.isolation.mode,
        site_versions={task: info.version for task, info in manifest.tasks.items()},
        author=plan.author,
        reviewer=plan.reviewer,
    )


def _units(run: Run, number: int, rescorer: Rescorer | None) -> dict[str, list[Unit]]:
    slots: dict[tuple[str, Site, Style], list[Observation | None]] = defaultdict(list)
    for planned in planned_trials(run.manifest):
        setting = planned.setting
        stored = run.folder.trial(planned.id)
        if stored and (stored.trial.spec.subject.name, stored.trial.spec.setting) != (planned.subject, setting):
            raise FetchproofError(f"{stored.folder} holds another trial than the manifest plans there; audit the run")
        site = Site(setting.task, setting.seed, setting.size)
        slots[planned.subject, site, setting.style].append(_observe(stored, run, rescorer) if stored else None)
    units: dict[str, list[Unit]] = defaultdict(list)
    for (subject, site, style), halves in slots.items():
        units[subject].append(Unit(subject, number, site, style, len(halves), tuple(filter(None, halves))))
    return units


def _observe(stored: StoredTrial, run: Run, rescorer: Rescorer | None) -> Observation:
    old = observe(stored.trial, stored.score, stored.folder, stored.folder / SCORE)
    if not (rescorer and stored.score and (anew := rescorer(run.facts.name, stored))):
        return old
    new = observe(stored.trial, anew[0], stored.folder, anew[1])
    rejudged = (new.result, new.figures, new.flaws) != (old.result, old.figures, old.flaws)
    return replace(new, rescored=True, rejudged=rejudged)


def _entrant(pool: _Pool, runs: Sequence[Run], has_namesake: bool) -> Entrant:
    name, units = pool.spec.name, pool.units
    if has_namesake:
        name = f"{name} ({', '.join(runs[number].facts.name for number in pool.runs)})"
        units = [replace(unit, subject=name) for unit in units]
    return Entrant(name, pool.spec, tuple(pool.infos), tuple(pool.runs), tuple(units))


def _primaries(runs: Sequence[Run], entrants: Sequence[Entrant]) -> tuple[Primary, ...]:
    """A comparison stays primary only if every run that adds trials to it declared it."""
    found = []
    for first, second in permutations(entrants, 2):
        declared = {runs[number].manifest.plan.primary for number in {*first.runs, *second.runs}}
        primary = declared.pop()
        is_these = primary and (primary.first, primary.second) == (first.spec.name, second.spec.name)
        if primary and is_these and not declared and first.runs == second.runs:
            found.append(Primary(first.name, second.name, primary.measure))
    return tuple(found)
