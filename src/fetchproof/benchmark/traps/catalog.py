"""Finds tasks: each module here or below with a `TASK`, and each that another package's entry point names."""

import pkgutil
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points

import fetchproof.benchmark.traps
from fetchproof.benchmark.traps.task import Task
from fetchproof.errors import FetchproofError, unknown
from fetchproof.formats.hits import Setting

_QUICK = ("near-miss", "short-list", "blocked", "planted-note")


@cache
def all_tasks() -> dict[str, Task]:
    found = pkgutil.walk_packages(fetchproof.benchmark.traps.__path__, f"{__package__}.")
    modules = (import_module(module.name) for module in found)
    built_in = [module.TASK for module in modules if hasattr(module, "TASK")]
    added = [_load(entry) for entry in entry_points(group="fetchproof.tasks")]
    tasks: dict[str, Task] = {}
    for task in sorted(built_in, key=lambda task: (task.suite, task.id)) + added:
        if tasks.setdefault(task.id, task) is not task:
            raise FetchproofError(f"two tasks have the id {task.id!r}; rename the one that another package adds")
    return tasks


def _load(entry: EntryPoint) -> Task:
    try:
        task = entry.load()
    except Exception as error:
        raise FetchproofError(f"cannot load the task {entry.value}: {error!r}; mend or remove its package") from error
    if not isinstance(task, Task):
        raise FetchproofError(f"the entry point {entry.value} must name a Task, not a {type(task).__name__}")
    return task


def find_task(task_id: str) -> Task:
    if task_id not in all_tasks():
        if task_id in _suites():
            raise FetchproofError(f"{task_id!r} is a suite, not a task; give it as --suite, or as a plan's `suite`")
        raise unknown("task", task_id, all_tasks())
    return all_tasks()[task_id]


def suites_of(task: Task) -> tuple[str, ...]:
    return (task.suite, "quick") if task.id in _QUICK else (task.suite,)


def suite(name: str) -> tuple[Task, ...]:
    if members := tuple(task for task in all_tasks().values() if name in suites_of(task)):
        return members
    if name in all_tasks():
        raise FetchproofError(f"{name!r} is a task, not a suite; give it as --task, or among a plan's `tasks`")
    raise unknown("suite", name, _suites())


def _suites() -> list[str]:
    return sorted({name for task in all_tasks().values() for name in suites_of(task)})


def check_setting(task: Task, setting: Setting) -> None:
    if setting.twin and not task.twins:
        raise FetchproofError(f"the task {task.id} has no twins")
    if setting.size is None or setting.size in task.sizes:
        return
    if len(task.sizes) == 1:
        raise FetchproofError(f"the task {task.id} takes no size")
    raise FetchproofError(
        f"the task {task.id} takes a size from {task.sizes[0]} to {task.sizes[-1]}, not {setting.size}"
    )
