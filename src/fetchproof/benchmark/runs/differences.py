"""How two plans, or two set-ups, differ, in words."""

from typing import NamedTuple

import msgspec

from fetchproof.formats.manifest import Setup
from fetchproof.formats.plan import Plan
from fetchproof.formats.storage import Json
from fetchproof.formats.subject import SubjectInfo, SubjectSpec

# None of these changes what a trial measures. What `sandbox` leads to is part of the set-up.
_MAY_CHANGE = ("budget", "retry", "sandbox", "mounts")
_LONGEST = 160


class Differences(NamedTuple):
    grave: list[str]
    """Trials from the two sides must not be pooled."""
    slight: list[str]


def plan_differences(was: Plan, now: Plan) -> Differences:
    found = Differences([], [])
    for name in Plan.__struct_fields__:
        (found.slight if name in _MAY_CHANGE else found.grave).extend(
            _changes(name, _plain(was, name), _plain(now, name))
        )
    return found


def setup_differences(was: Setup, now: Setup) -> Differences:
    grave = [
        *_changes("fetchproof's version", was.software.fetchproof, now.software.fetchproof),
        *_changes("isolation", was.isolation.mode, now.isolation.mode),
        *(["the scorer's code changed"] if was.software.scorer_sha256 != now.software.scorer_sha256 else []),
    ]
    if tasks := [task for task, info in now.tasks.items() if was.tasks.get(task, info) != info]:
        grave.append(f"the site or prompt of {', '.join(tasks)} changed")
    slight = [
        change
        for name in ("python", "platform", "dependencies", "revision")
        for change in _changes(name, getattr(was.software, name), getattr(now.software, name))
    ]
    earlier = {info.name: info for info in was.subjects}
    for info in now.subjects:
        before = earlier.get(info.name, info)
        grave += edited_files(before, info.files)
        if others := sorted(before.files.keys() ^ info.files.keys()):
            slight.append(f"{info.name} gained or lost the files {_shown(others)}")
        for name in [name for name in info.__struct_fields__ if name != "files"]:
            changes = _changes(f"{info.name}'s {name}", _plain(before, name), _plain(info, name))
            (grave if name in ("version", "abilities", "scripted") else slight).extend(changes)
    return Differences(grave, slight)


def subject_differences(*sides: tuple[SubjectSpec, SubjectInfo | None]) -> list[str]:
    """Between two subjects of one plan."""
    first, second = (
        msgspec.to_builtins(spec)
        | {"name": None, "version": info and info.version}
        | {"sha256 of": {name: digest[:12] for name, digest in info.files.items()} if info else {}}
        for spec, info in sides
    )
    found = [line for key in first for line in _changes(key, first[key], second[key], "{}: {} | {}")]
    return [line.replace("sha256 of.", "sha256 of ").removeprefix("options.") for line in found]


def edited_files(was: SubjectInfo, now: dict[str, str]) -> list[str]:
    edited = [path for path, digest in was.files.items() if now.get(path, digest) != digest]
    return [f"{was.name} runs files that changed: {_shown(edited)}"] if edited else []


def is_about(subject: str, change: str) -> bool:
    """Whether a grave difference of two set-ups concerns this subject alone."""
    return change.startswith((f"{subject}'s ", f"{subject} runs files "))


def _plain(record: object, name: str) -> Json:
    return msgspec.to_builtins(getattr(record, name))


def _changes(name: str, was: Json, now: Json, wording: str = "{} changed from {} to {}") -> list[str]:
    if was == now:
        return []
    if name == "subjects":
        was, now = ({subject["name"]: subject for subject in side} for side in (was, now))
        if list(was) != list(now):
            was, now = list(was), list(now)
    if isinstance(was, dict) and isinstance(now, dict):
        return [
            change for key in was | now for change in _changes(f"{name}.{key}", was.get(key), now.get(key), wording)
        ]
    return [wording.format(name, _shown(was), _shown(now))]


def _shown(value: Json) -> str:
    text = msgspec.json.encode(value).decode()
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
