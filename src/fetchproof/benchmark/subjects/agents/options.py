"""What a plan may ask of an agent CLI. The names mean the same for each."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from fetchproof.benchmark.subjects.options import Price, check_prices, typed_options
from fetchproof.errors import FetchproofError, check_known, unknown
from fetchproof.formats.subject import SubjectSpec, Usage
from fetchproof.text import MEBIBYTE, read_bytes

_MOST_SKILL_BYTES = 64 * MEBIBYTE


class McpServer(Struct, frozen=True):
    command: str | None = None
    args: tuple[str, ...] = ()
    url: str | None = None


class Options(Struct, frozen=True):
    program: str | None = None
    effort: str | None = None
    web_search: bool = False
    instructions: str | None = None
    """The text of the user's memory file: CLAUDE.md, AGENTS.md or GEMINI.md."""
    skills: tuple[str, ...] = ()
    mcp_servers: dict[str, McpServer] = {}
    allow_hosts: tuple[str, ...] = ()
    env: tuple[Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]*\Z")], ...] = ()
    """Names of variables to pass in. Their values are treated as secrets."""
    api_retries: Annotated[int, Meta(ge=0, le=9)] = 2
    usd_per_million_input: Price | None = None
    usd_per_million_cached: Price | None = None
    usd_per_million_output: Price | None = None

    @property
    def priced(self) -> bool:
        return self.usd_per_million_input is not None

    def cost(self, usage: Usage) -> float | None:
        """At the plan's prices where it gives them, and otherwise as the CLI reports it."""
        if self.usd_per_million_input is None or self.usd_per_million_output is None:
            return usage.usd
        if usage.input_tokens is None or usage.output_tokens is None:
            return None
        cached = 0 if self.usd_per_million_cached is None else usage.cached_tokens or 0
        return (
            (usage.input_tokens - cached) * self.usd_per_million_input
            + cached * (self.usd_per_million_cached or 0)
            + usage.output_tokens * self.usd_per_million_output
        ) / 1e6


def read_options(spec: SubjectSpec, efforts: Collection[str]) -> Options:
    if "model" in spec.options:
        raise FetchproofError(f"{spec.name} has no option 'model'; name the subject {spec.kind}:MODEL")
    if "memory" in spec.options:
        raise FetchproofError(f"{spec.name} has no option 'memory'; give the memory file's text as 'instructions'")
    if isinstance(servers := spec.options.get("mcp_servers"), dict):
        for name, server in servers.items():
            if isinstance(server, dict):
                check_known(f"setting of the MCP server {name}", server, McpServer.__struct_fields__)
    options = typed_options(spec, Options)
    if options.effort is not None and options.effort not in efforts:
        raise unknown(f"effort of {spec.name}", options.effort, efforts)
    for name, server in options.mcp_servers.items():
        if not re.fullmatch(r"[A-Za-z0-9_-]+", name) or bool(server.command) == bool(server.url):
            raise FetchproofError(
                f"the MCP server {name!r} of {spec.name} needs a name of letters, digits, - and _, "
                "and either `command` or `url`"
            )
    check_prices(spec)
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
