"""What the logs of all agents have in common."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

from fetchproof.errors import FetchproofError

Entry: TypeAlias = dict[str, Any]

_LONGEST_ENTRY = 256 << 20
"""Bytes. An entry holds at most a few images, or one whole ATIF trajectory."""


class Call(NamedTuple):
    tool: str
    arguments: dict[str, Any]
    output: str = ""
    failed: bool = False
    time: str = ""
    """In ISO 8601. It orders the calls of an agent and its subagents."""


class Log(NamedTuple):
    calls: list[Call]
    prompts: list[str]
    reply: str = ""
    """The agent's last message."""
    subagent_logs: tuple[Path, ...] = ()
    side_files: tuple[Path, ...] = ()
    """Results that were too large for the log."""


def entries(file: IO[bytes]) -> Iterator[Entry]:
    """The objects of JSON Lines, or of a JSON file. A log that is being written may end in a torn line."""
    while line := file.readline(_LONGEST_ENTRY):
        if (start := line.removeprefix(BOM_UTF8).strip()) == b"{" or start.startswith(b"["):
            line += file.read(_LONGEST_ENTRY)
        if len(line) >= _LONGEST_ENTRY:
            raise FetchproofError(f"an agent's log has an entry past the limit of {_LONGEST_ENTRY >> 20} MiB")
        with suppress(ValueError, RecursionError):
            value = json.loads(line)
            yield from (entry for entry in (value if isinstance(value, list) else [value]) if isinstance(entry, dict))


def text_of(content: object) -> str:
    """A message's or a result's text, whether it is a string or a list of parts."""
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, dict):
        return text_of(content.get("text") or content.get("content"))
    return content if isinstance(content, str) else ""


def as_arguments(given: object) -> dict[str, Any]:
    if isinstance(given, str):
        with suppress(ValueError, RecursionError):
            given = json.loads(given)
    return given if isinstance(given, dict) else {"input": given}


def whole_output(output: str, preview: re.Pattern[str], side_files: tuple[Path, ...]) -> str:
    """The side file that a preview names. Only the log's own can be, since a page may pose as a preview."""
    named = preview.match(output)
    for path in side_files:
        if named and path.name == Path(named[1]).name:
            return path.read_text("utf-8", "replace")
    return output
