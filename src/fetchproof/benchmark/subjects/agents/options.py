"""What a plan may ask of an agent CLI. The names mean the same for each."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from fetchproof.benchmark.subjects.options import REFERENCE, Prices, typed_options
from fetchproof.errors import FetchproofError, check_known, unknown
from fetchproof.formats.storage import Json
from fetchproof.formats.subject import SubjectSpec
from fetchproof.text import MEBIBYTE, read_bytes, read_text

TEXTS = ("system_prompt", "append_system_prompt", "instructions")
"""Each can be given as NAME_file too."""

_MOST_SKILL_BYTES = 64 * MEBIBYTE
_MOST_TEXT_BYTES = 4 * MEBIBYTE
_Name = Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*\Z")]
_FILE_NAME = re.compile(r"(?i)(?:\S+|[.~@]*/.*)\.(?:md|mdc|markdown|txt|prompt)|(?a:[\w.~@/-]*[./][\w-]+)|[.~@]*/\S+")


class McpServer(Struct, frozen=True):
    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[_Name, str] = {}
    """Its own variables. `${NAME}` is filled in from the user's, and treated as a secret."""
    url: str | None = None

    @property
    def program(self) -> dict[str, Json]:
        """As all three CLIs take it."""
        return {"command": self.command, "args": self.args, "env": self.env}


class Options(Prices, frozen=True):
    program: str | None = None
    effort: str | None = None
    check: bool = False
    """With `fetchproof install` done."""
    web_fetch: bool = True
    web_search: bool = False
    system_prompt: str | None = None
    append_system_prompt: str | None = None
    instructions: str | None = None
    """The text of the user's memory file: CLAUDE.md, AGENTS.md or GEMINI.md."""
    skills: tuple[str, ...] = ()
    mcp_servers: dict[str, McpServer] = field(default_factory=dict)
    allow_hosts: tuple[str, ...] = ()
    env: tuple[_Name, ...] = ()
    """Names of variables to pass in. Their values are treated as secrets."""
    api_retries: Annotated[int, Meta(ge=0, le=9)] = 2

    @property
    def texts(self) -> dict[str, str]:
        return {name: text for name in TEXTS if (text := getattr(self, name))}

    @property
    def server_variables(self) -> list[str]:
        """The user's variables that the MCP servers' own refer to."""
        values = [value for server in self.mcp_servers.values() for value in server.env.values()]
        return [braced or bare for value in values for braced, bare in REFERENCE.findall(value)]

    def filled_in(self, variables: Mapping[str, str], for_all: Mapping[str, str]) -> "Options":
        """With the values of `variables` in each server's own. A CLI passes its servers few others."""

        def filled(server: McpServer) -> McpServer:
            own = {name: REFERENCE.sub(lambda to: variables[to[1] or to[2]], text) for name, text in server.env.items()}
            return replace(server, env={**for_all, **own})

        return replace(self, mcp_servers={name: filled(server) for name, server in self.mcp_servers.items()})


def read_options(spec: SubjectSpec, efforts: Collection[str]) -> Options:
    if "model" in spec.options:
        raise FetchproofError(f"{spec.name} has no option 'model'; name the subject {spec.kind}:MODEL")
    if "memory" in spec.options:
        raise FetchproofError(f"{spec.name} has no option 'memory'; give the memory file's text as 'instructions'")
    if isinstance(servers := spec.options.get("mcp_servers"), dict):
        for name, server in servers.items():
            if isinstance(server, dict):
                check_known(f"setting of the MCP server {name}", server, McpServer.__struct_fields__)
    options = typed_options(replace(spec, options=_with_files_read(spec)), Options)
    if options.effort is not None and options.effort not in efforts:
        raise unknown(f"effort of {spec.name}", options.effort, efforts)
    for name, server in options.mcp_servers.items():
        if not re.fullmatch(r"[A-Za-z0-9_-]+", name) or bool(server.command) == bool(server.url):
            raise FetchproofError(
                f"the MCP server {name!r} of {spec.name} needs a name of letters, digits, - and _, "
                "and either `command` or `url`"
            )
    return options


def _with_files_read(spec: SubjectSpec) -> dict[str, Json]:
    options = dict(spec.options)
    check_known(f"option of {spec.name}", options, [*Options.__struct_fields__, *(f"{name}_file" for name in TEXTS)])
    for name in TEXTS:
        text, given = options.get(name, ""), options.pop(f"{name}_file", [])
        names_a_file = _FILE_NAME.fullmatch(str(text).strip()) or os.path.isfile(str(text))  # noqa: PTH113 - too long
        if names_a_file or isinstance(text, list | tuple):
            raise FetchproofError(
                f"`{name}` of {spec.name} takes the text itself; for a file, write {name}_file = {text!r}"
            )
        paths = [Path(str(path)) for path in (given if isinstance(given, list | tuple) else [given])]
        if parts := [read_text(path, f"{name}_file", _MOST_TEXT_BYTES) for path in paths]:
            options[name] = "\n\n".join(filter(None, [*parts, str(text)]))
    return options


def skill_files(options: Options) -> dict[str, Path]:
    """Every file of the plan's skills, by its path in a skills folder. Hidden files, such as `.env`, stay behind."""
    files: dict[str, Path] = {}
    size = 0
    for given in options.skills:
        folder = Path(os.path.expanduser(given)).resolve()  # noqa: PTH111 - an unknown user is only a wrong path
        if not (folder / "SKILL.md").is_file():
            raise FetchproofError(f"the skill {given} has no SKILL.md; `skills` lists one folder for each skill")
        if f"{folder.name}/SKILL.md" in files:
            raise FetchproofError(f"two skills are called {folder.name}; rename one folder")
        for path in _visible_files(folder):
            files[str(path.relative_to(folder.parent))] = path
            if (size := size + path.stat().st_size) > _MOST_SKILL_BYTES:
                raise FetchproofError(f"the skills pass the limit of {_MOST_SKILL_BYTES // MEBIBYTE} MiB at {given}")
    return files


def read_skill_file(path: Path) -> bytes:
    return read_bytes(path, "skill file", _MOST_SKILL_BYTES)


def _visible_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts):
            yield path
