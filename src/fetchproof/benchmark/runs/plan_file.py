"""Reads a plan as people write it: a TOML file, or the manifest of an earlier run."""

import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import msgspec

from fetchproof.benchmark.runs.folder import MANIFEST
from fetchproof.errors import FetchproofError, unknown
from fetchproof.formats.manifest import Manifest
from fetchproof.formats.plan import Plan, Primary, Retry
from fetchproof.formats.storage import Json, load
from fetchproof.formats.subject import Limits, SubjectSpec
from fetchproof.text import MEBIBYTE, read_text

MAX_PLAN_BYTES = 4 * MEBIBYTE

Draft = dict[str, Json]
"""A plan in the shape of its TOML file, before it is checked."""

_TABLES = {"limits": Limits, "retry": Retry, "primary": Primary}
_LISTS = ("subjects", "suite", "tasks", "styles", "mounts", "metrics")
_KEYS = (*Plan.__struct_fields__, "suite")
_HOMES = {key: name for name, table in _TABLES.items() for key in table.__struct_fields__}


def read_plan(path: Path) -> tuple[Draft, Manifest | None]:
    """The draft, and the manifest if that is what `path` names."""
    if (path / MANIFEST).is_file():
        path = path / MANIFEST
    text = read_text(path, "plan", MAX_PLAN_BYTES)
    if text.lstrip().startswith("{"):
        manifest = load(path, Manifest, "manifest")
        return draft_of(manifest.plan), manifest
    try:
        draft = _tidy(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise FetchproofError(f"the plan {path} is not valid TOML: {error}") from error
    except FetchproofError as error:
        raise FetchproofError(f"in the plan {path}: {error}") from error
    _anchor_paths(draft, path.parent)
    return draft, None


def _anchor_paths(draft: Draft, folder: Path) -> None:
    """A plan's paths start from its own folder, so it means the same from wherever it is run or resumed."""

    def anchored(path: Json) -> Json:
        if not path or not isinstance(path, str):
            return path
        return os.path.abspath(folder / os.path.expanduser(path))  # noqa: PTH100, PTH111 - links stay, and ~nobody too

    if "mounts" in draft:
        draft["mounts"] = list(map(anchored, draft["mounts"]))
    for subject in draft.get("subjects", ()):
        if isinstance(subject, dict) and isinstance(options := subject.get("options"), dict):
            for name in [name for name in options if name == "skills" or name.endswith("_file")]:
                options[name] = list(map(anchored, as_list(options[name])))
            if "/" in str(options.get("program")):
                options["program"] = anchored(options["program"])
            servers = options.get("mcp_servers")
            for server in servers.values() if isinstance(servers, dict) else ():
                _anchor_server(server, anchored)


def _anchor_server(server: Json, anchored: Callable[[Json], Json]) -> None:
    """Of its arguments, only one that starts with ./ or ../ is surely a path."""
    if isinstance(server, dict):
        if "/" in str(server.get("command")):
            server["command"] = anchored(server["command"])
        if isinstance(arguments := server.get("args"), list):
            server["args"] = [anchored(word) if str(word).startswith(("./", "../")) else word for word in arguments]


def draft_of(plan: Plan) -> Draft:
    draft: Draft = msgspec.json.decode(msgspec.json.encode(plan))
    return draft


def as_list(value: Json) -> list[Json]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _tidy(document: Draft) -> Draft:
    draft = _known_keys(document, _KEYS, "")
    for name, table in _TABLES.items():
        if name in draft:
            if not isinstance(draft[name], dict):
                raise FetchproofError(f"`{name}` must be a table: write [{name}], with its keys below it")
            draft[name] = _known_keys(draft[name], table.__struct_fields__, f"[{name}]")
    draft |= {name: as_list(draft[name]) for name in _LISTS if name in draft}
    if "subjects" in draft:
        draft["subjects"] = [
            _known_keys(subject, SubjectSpec.__struct_fields__, "[[subjects]]")
            if isinstance(subject, dict)
            else subject
            for subject in draft["subjects"]
        ]
    return draft


def _known_keys(table: Mapping[str, Json], known: Iterable[str], heading: str) -> Draft:
    tidy: Draft = {}
    for written, value in table.items():
        key = re.sub("[- ]", "_", written.lower())
        if key in tidy:
            raise FetchproofError(f"the key {key!r} is given twice")
        if key not in known:
            raise _misplaced(key, heading) or unknown(f"{heading} key".strip(), written, known)
        tidy[key] = value
    return tidy


def _misplaced(key: str, heading: str) -> FetchproofError | None:
    if key in _HOMES:
        return FetchproofError(f"the key {key!r} belongs under [{_HOMES[key]}]")
    if key in _KEYS:
        return FetchproofError(f"the key {key!r} is under {heading}; move it to the top, above every table")
    return None
