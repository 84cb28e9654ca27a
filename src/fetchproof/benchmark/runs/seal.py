"""Seals a finished run, and checks a seal."""

import os
from collections.abc import Iterator, Mapping
from hashlib import file_digest
from pathlib import Path
from typing import Literal, NamedTuple

from fetchproof.benchmark.runs.folder import HISTORY, MANIFEST, SEAL, SPOILED, TRIALS
from fetchproof.benchmark.subjects.program_files import hash_of
from fetchproof.formats.seal import Seal


class Break(NamedTuple):
    path: str
    how: Literal["changed", "missing", "added"]


def make_seal(run: Path, known: Mapping[str, str]) -> Seal:
    """`known` holds the hashes that files had when they were written or last sealed, so an edit since still shows."""
    files = {path: known.get(path) or _hash(run, path) for path in _covered(run)}
    return Seal(digest=hash_of(files), files=dict(sorted(files.items())))


def check_seal(run: Path, seal: Seal) -> list[Break]:
    """Every way in which the folder differs from its seal."""
    found = {path: _hash(run, path) for path in _covered(run)}
    breaks = [] if hash_of(seal.files) == seal.digest else [Break(SEAL, "changed")]
    for path in sorted(found.keys() | seal.files.keys()):
        if found.get(path) != seal.files.get(path):
            breaks.append(Break(path, "missing" if path not in found else "changed" if path in seal.files else "added"))
    return breaks


def _covered(run: Path) -> Iterator[str]:
    yield from (name for name in (MANIFEST, HISTORY) if (run / name).is_file())
    for place in (TRIALS, SPOILED):
        if (run / place).is_dir():
            yield from _files_under(str(run / place), place)


def _files_under(folder: str, prefix: str) -> Iterator[str]:
    """Hidden files are a file manager's or an editor's, and nothing reads them."""
    with os.scandir(folder) as entries:
        visible = [entry for entry in entries if not entry.name.startswith(".")]
    for entry in visible:
        if entry.is_dir(follow_symlinks=False):
            yield from _files_under(entry.path, f"{prefix}/{entry.name}")
        elif entry.is_file():
            yield f"{prefix}/{entry.name}"


def _hash(run: Path, path: str) -> str:
    with (run / path).open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
