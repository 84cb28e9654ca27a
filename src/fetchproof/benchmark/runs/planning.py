"""From a draft and the command line's choices to a whole plan."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypedDict

import msgspec

from fetchproof.benchmark.runs.plan_checks import check_plan
from fetchproof.benchmark.runs.plan_file import Draft, as_list
from fetchproof.benchmark.traps.catalog import find_task, suite
from fetchproof.errors import FetchproofError, check_known
from fetchproof.formats.hits import STYLES, Style
from fetchproof.formats.plan import METRICS, Plan, Sandbox
from fetchproof.formats.storage import Json
from fetchproof.formats.subject import Limits
from fetchproof.text import StrPath

DEFAULT_SUITE = "quick"


class Choices(TypedDict, total=False):
    """The flags of `fetchproof run`. Each one replaces what the plan's file says."""

    suite: str | Sequence[str]
    tasks: Sequence[str]
    subjects: Sequence[str]
    command: str
    base_url: str
    env: Sequence[str]
    allow_hosts: Sequence[str]
    styles: Sequence[Style]
    sizes: Sequence[int] | Mapping[str, Sequence[int]]
    trials: int
    seed: str
    timeout: float
    turns: int
    usd: float
    memory: int
    disk: int
    processes: int
    budget: float
    attempts: int
    backoff: float
    sandbox: Sandbox
    mounts: Sequence[StrPath]


_TOP_LEVEL = ("styles", "sizes", "trials", "seed", "budget", "sandbox", "mounts")
_IN_TABLES = {"limits": Limits.__struct_fields__, "retry": ("attempts", "backoff")}


def make_plan(written: Draft, choices: Choices) -> Plan:
    """Its seed is empty where neither gives one."""
    check_known("argument", choices, Choices.__annotations__)
    given: Draft = {name: value for name, value in choices.items() if value not in (None, (), [])}
    draft = written | {name: given[name] for name in _TOP_LEVEL if name in given}
    for table, names in _IN_TABLES.items():
        draft[table] = draft.get(table, {}) | {name: given[name] for name in names if name in given}
    draft["tasks"] = _tasks(given if given.keys() & {"suite", "tasks"} else written)
    draft["sizes"] = _sizes(draft.get("sizes", {}), draft["tasks"])
    draft["subjects"] = _subjects(written.get("subjects", []), given)
    draft["mounts"] = list(map(_mount, as_list(draft.get("mounts", []))))
    for key, what, known in (("styles", "style", STYLES), ("metrics", "metric", METRICS)):
        if key in draft:
            draft[key] = _among(known, as_list(draft[key]), what)
    if type(draft.get("seed")) is int:
        draft["seed"] = str(draft["seed"])
    elif draft.get("seed") == "":
        raise FetchproofError("the seed is empty; give some text, or leave it out for a random one")
    try:
        plan = msgspec.convert(draft, Plan, strict=False)
        check_plan(plan)
        # Through JSON, so that it equals what a manifest gives back.
        return msgspec.json.decode(msgspec.json.encode(plan), type=Plan)
    except UnicodeEncodeError as error:
        raise FetchproofError("the plan is not valid: a flag holds bytes that are not UTF-8 text") from error
    except msgspec.ValidationError as error:
        raise FetchproofError(f"the plan is not valid: {str(error).replace('`$.', '`')}") from error


def _mount(given: Json) -> str:
    """An empty path, which an unset variable leaves, would show subjects the whole working folder."""
    if not given or not isinstance(given, str | os.PathLike) or "\0" in str(given):
        raise FetchproofError(f"a mount must be a path, not {given!r}")
    return str(Path(os.path.expanduser(given)).absolute())  # noqa: PTH111 - an unknown user is only a wrong path


def _among(known: Sequence[str], names: list[Json], what: str) -> list[str]:
    tidy = [str(name).lower() for name in names]
    check_known(what, tidy, known)
    return list(dict.fromkeys(tidy))


def _tasks(source: Draft) -> list[str]:
    suites = as_list(source.get("suite", [] if "tasks" in source else DEFAULT_SUITE))
    tasks = [task for name in suites for task in suite(str(name))]
    tasks += [find_task(str(name)) for name in as_list(source.get("tasks", []))]
    return list(dict.fromkeys(task.id for task in tasks))


def _sizes(sizes: Json, tasks: list[str]) -> dict[str, list[Json]]:
    """Sizes without a task's name are for each task that takes one."""
    if isinstance(sizes, Mapping):
        return {task: as_list(each) for task, each in sizes.items()}
    sized = [task for task in tasks if len(find_task(task).sizes) > 1] or tasks
    return dict.fromkeys(sized, as_list(sizes))


def _subjects(written: list[Json], given: Draft) -> list[Draft]:
    subjects = [_subject(entry) for entry in written]
    if "subjects" in given or "command" in given:
        by_name = {str(subject["name"]): subject for subject in subjects}
        names = [str(name) for name in as_list(given.get("subjects", []))]
        names += ["command"] if "command" in given and "command" not in names else []
        subjects = [by_name.get(name) or _subject(name) for name in names]
    commands = [subject for subject in subjects if subject["kind"] == "command"]
    for subject in commands:
        if subject["name"] == "command" and "command" in given:
            subject["command"] = given["command"]
    for option, flag in (("env", "--env"), ("allow_hosts", "--allow-host")):
        for subject in _takers(commands, flag, "a --command") if option in given else ():
            subject["options"] = subject.get("options", {}) | {option: as_list(given[option])}
    if "base_url" in given:
        models = [subject for subject in subjects if subject["kind"] == "model"]
        others = [subject for subject in subjects if subject["kind"] != "control"]
        for subject in _takers(models or others, "--base-url", "a subject that calls a model"):
            subject["base_url"] = given["base_url"]
    return subjects


def _takers(subjects: list[Draft], flag: str, meant_for: str) -> list[Draft]:
    if not subjects:
        raise FetchproofError(f"{flag} is for {meant_for}, and this run has none")
    return subjects


def _subject(entry: Json) -> Draft:
    """`KIND:VARIANT`, or a table in which whatever follows from the rest may be left out."""
    table = dict(entry) if isinstance(entry, dict) else {"name": entry}
    written = table.get("kind") or ("command" if "command" in table else table.get("name"))
    if not isinstance(written, str) or not isinstance(table.get("options", {}), dict):
        raise FetchproofError('a subject is a name like "claude:MODEL", or a table with a `name`, `kind` or `command`')
    kind, _, variant = written.partition(":")
    variant = table.get("variant") or variant
    name = table.get("name", f"{kind}:{variant}" if variant else kind)
    return table | {"name": name, "kind": kind, "variant": variant or None}
