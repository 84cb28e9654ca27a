"""The trials that a manifest calls for: their seeds, their ids and their order."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from hashlib import sha256
from itertools import product
from typing import NamedTuple

from fetchproof.benchmark.traps.task import Task
from fetchproof.formats.hits import TWINS, Setting
from fetchproof.formats.manifest import Manifest, TaskInfo
from fetchproof.formats.plan import Plan

_PLAIN_NAME = re.compile(r"[a-z0-9]+(?:[-.:][a-z0-9]+)*")
_LONGEST_NAME = 60


class Planned(NamedTuple):
    id: str
    subject: str
    setting: Setting
    number: int
    """The trial number, from 1: `TrialSpec.index`."""


def planned_trials(manifest: Manifest) -> Iterator[Planned]:
    """In the order in which they start. Subjects take turns on each site, and the first place rotates."""
    plan = manifest.plan
    names = [subject.name for subject in plan.subjects]
    for number in range(1, plan.trials + 1):
        for place, setting in enumerate(_settings(manifest, trial_seed(plan.seed, number))):
            first = (number - 1 + place) % len(names)
            for name in names[first:] + names[:first]:
                yield Planned(trial_id(name, setting, number), name, setting, number)


def count_trials(plan: Plan, tasks: Mapping[str, Task | TaskInfo]) -> int:
    """Each twin on its own. `tasks` are the installed ones, or a manifest's."""
    sites = sum((1 + tasks[task].twins) * (len(plan.sizes.get(task, ())) or 1) for task in plan.tasks)
    return sites * len(plan.styles) * plan.trials * len(plan.subjects)


def trial_seed(run_seed: str, number: int) -> str:
    return sha256(f"{run_seed}\n{number}".encode()).hexdigest()[:24]


def trial_id(subject: str, setting: Setting, number: int) -> str:
    """A folder's name, distinct from every other trial's even where letter case is ignored."""
    size = None if setting.size is None else f"size{setting.size}"
    parts = (_safe(subject), _safe(setting.task), setting.style, size, f"{number:03}", setting.twin)
    return "--".join(filter(None, parts))


def _settings(manifest: Manifest, seed: str) -> Iterator[Setting]:
    plan = manifest.plan
    for task in plan.tasks:
        twins = TWINS if manifest.tasks[task].twins else (None,)
        for style, size, twin in product(plan.styles, plan.sizes.get(task) or (None,), twins):
            yield Setting(task, seed, style, twin, size)


@lru_cache(maxsize=1024)
def _safe(name: str) -> str:
    if len(name) <= _LONGEST_NAME and _PLAIN_NAME.fullmatch(name):
        return name.replace(":", "_")
    readable = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:_LONGEST_NAME].rstrip("-")
    return f"{readable}+{sha256(name.encode()).hexdigest()[:10]}"
