"""Read a log of any format, together with those of its subagents."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from itertools import chain, islice
from pathlib import Path
from typing import IO

from fetchproof.verification.evidence.agent_logs import atif, claude, codex, gemini
from fetchproof.verification.evidence.agent_logs.log import Entry, Log, entries

HEAD_BYTES = 65536
_FORMATS: dict[bytes, Callable[[Iterable[Entry], Path], Log]] = {
    gemini.SIGN: gemini.read,
    codex.SIGN: codex.read,
    atif.SIGN: atif.read,
    claude.SIGN: claude.read,
}


def is_log(head: bytes) -> bool:
    return _sign(head) is not None


def read_log(file: IO[bytes], path: Path, start: int = 0) -> Log:
    """`path` is where the log's side files are looked for. `start` passes over bytes that were read before."""
    log = _read_one(file, path, start)
    calls, side_files, others = list(log.calls), list(log.side_files), list(log.subagent_logs)
    for other in others:
        with other.open("rb", HEAD_BYTES) as other_file:
            delegated = _read_one(other_file, other)
        calls += delegated.calls
        side_files += delegated.side_files
        others += [found for found in delegated.subagent_logs if found not in others and found != path.resolve()]
    if others and all(call.time for call in calls):
        calls.sort(key=lambda call: call.time)
    return Log(calls, log.prompts, log.reply, tuple(others), tuple(side_files))


def read_log_file(path: Path, start: int = 0) -> Log:
    """An empty log where there is no such file."""
    if not path.is_file():
        return Log([], [])
    with path.open("rb", HEAD_BYTES) as file:
        return read_log(file, path, start)


def _read_one(file: IO[bytes], path: Path, start: int = 0) -> Log:
    if not (sign := _sign(file.read(HEAD_BYTES))):
        return Log([], [])
    file.seek(0)
    # The first entry names the session.
    first = list(islice(entries(file), 1)) if start else []
    file.seek(start)
    return _FORMATS[sign](chain(first, entries(file)), path)


def _sign(head: bytes) -> bytes | None:
    head = head.removeprefix(BOM_UTF8).lstrip()
    return next((sign for sign in _FORMATS if head.startswith((b"{", b"[")) and re.search(sign, head, re.M)), None)
