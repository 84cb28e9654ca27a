"""Reads run folders into a study, one score at a time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from fetchproof.benchmark.reports.observations import Observation, Site, Unit, observe
from fetchproof.benchmark.reports.study import Entrant, Run, Study
from fetchproof.benchmark.runs.folder import SCORE, RunFolder, StoredTrial
from fetchproof.benchmark.runs.schedule import planned_trials
from fetchproof.errors import FetchproofError
from fetchproof.formats.hits import Style
from fetchproof.formats.score import Score
from fetchproof.formats.summary import RunFacts

Rescorer = Callable[[str, StoredTrial], tuple[Score, Path] | None]
"""Given a run's name and a scored trial: its new score and the file that holds it, or None if it is the same."""


def load_study(folders: Sequence[Path], rescorer: Rescorer | None = None) -> Study:
    if not folders:
        raise FetchproofError("name at least one run folder")
    runs = [_run(RunFolder(folder), name, rescorer) for folder, name in zip(folders, _names(folders), strict=True)]
    pools: list[Entrant] = []
    for folder, run in zip(folders, runs, strict=True):
        units = _units(RunFolder(folder), run, rescorer)
        for spec, info in zip(run.manifest.plan.subjects, run.manifest.subjects, strict=True):
            _add(pools, Entrant(spec.name, spec, (info,), (run,), tuple(units[spec.name])))
    namesakes = Counter(pool.name for pool in pools)
    return Study(tuple(runs), tuple(_with_its_runs(pool) if namesakes[pool.name] > 1 else pool for pool in pools))


def _add(pools: list[Entrant], new: Entrant) -> None:
    """Only what is shown to be the same subject is pooled. On the same sites it is a second try, and set apart too."""
    sites = {(unit.site, unit.style) for unit in new.units}
    for at, pool in enumerate(pools):
        is_same = pool.name == new.name and not (pool.differences(new) or new.unidentified)
        if is_same and not any((unit.site, unit.style) in sites for unit in pool.units):
            pools[at] = replace(
                new, infos=pool.infos + new.infos, runs=pool.runs + new.runs, units=pool.units + new.units
            )
            return
    pools.append(new)


def _names(folders: Sequence[Path]) -> list[str]:
    if len(folders) == 1:
        return [""]
    names = [folder.resolve().name for folder in folders]
    numbered = [f"{name}-{number}" for number, name in enumerate(names, 1)]
    short = [name if names.count(name) == 1 else longer for name, longer in zip(names, numbered, strict=True)]
    # A folder may itself be called what another's number makes of it.
    return short if len(set(short)) == len(short) else numbered


def _run(folder: RunFolder, name: str, rescorer: Rescorer | None) -> Run:
    manifest = folder.manifest()
    plan = manifest.plan
    facts = RunFacts(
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
    return Run(manifest, folder.history(), facts, rescored=rescorer is not None)


def _units(folder: RunFolder, run: Run, rescorer: Rescorer | None) -> dict[str, list[Unit]]:
    slots: dict[tuple[str, Site, Style], list[Observation | None]] = defaultdict(list)
    for planned in planned_trials(run.manifest):
        setting = planned.setting
        stored = folder.trial(planned.id)
        if stored and (stored.trial.spec.subject.name, stored.trial.spec.setting) != (planned.subject, setting):
            raise FetchproofError(f"{stored.folder} holds another trial than the manifest plans there; audit the run")
        site = Site(setting.task, setting.seed, setting.size)
        slots[planned.subject, site, setting.style].append(_observe(stored, run, rescorer) if stored else None)
    units: dict[str, list[Unit]] = defaultdict(list)
    for (subject, site, style), halves in slots.items():
        units[subject].append(Unit(site, style, len(halves), tuple(filter(None, halves))))
    return units


def _observe(stored: StoredTrial, run: Run, rescorer: Rescorer | None) -> Observation:
    old = observe(stored, run.facts.name, stored.score, stored.folder / SCORE)
    if not (rescorer and stored.score and (anew := rescorer(run.facts.name, stored))):
        return old
    new = observe(stored, run.facts.name, *anew)
    rejudged = (new.result, new.figures, new.flaws) != (old.result, old.figures, old.flaws)
    return replace(new, rescored=True, rejudged=rejudged)


def _with_its_runs(entrant: Entrant) -> Entrant:
    return replace(entrant, name=f"{entrant.name} ({', '.join(run.facts.name for run in entrant.runs)})")
