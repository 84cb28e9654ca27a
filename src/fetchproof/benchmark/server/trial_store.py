"""Keeps the trials of `serve` on disk, by label."""

import hashlib
import re
import time
from pathlib import Path

import msgspec

from fetchproof.errors import FetchproofError
from fetchproof.formats.hits import Hits, Request
from fetchproof.formats.storage import encode, load, write_whole


class TrialStore:
    """A trial is a hits file. While it runs, its requests go to a journal beside that file."""

    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise FetchproofError(f"cannot keep trials in {folder}: {error.strerror}; choose with --keep") from error
        self.folder = folder

    def new_path(self, label: str) -> Path:
        """A label that is used again gets a new file, so that nothing is overwritten."""
        return self.folder / f"{time.time_ns()}-{_file_label(label)}.json"

    def store(self, path: Path, hits: Hits) -> None:
        write_whole(path, encode(hits), sync=True)
        journal_of(path).unlink(missing_ok=True)

    def latest(self, label: str) -> Hits:
        name = f"{_file_label(label)}.json"
        path = max((path for path in self.folder.iterdir() if path.name.partition("-")[2] == name), default=None)
        if path is None:
            raise FetchproofError(f"no trial has the label {label!r} in {self.folder}")
        hits = load(path, Hits, "hits file")
        if not journal_of(path).exists():
            return hits
        # The server died during this trial. A last line without its end belongs to a reply that never left.
        lines = journal_of(path).read_bytes().split(b"\n")[:-1]
        later = (msgspec.json.decode(line, type=Request) for line in lines)
        requests = hits.requests + tuple(request for request in later if request.number > len(hits.requests))
        return msgspec.structs.replace(hits, requests=requests)


def journal_of(path: Path) -> Path:
    return path.with_suffix(".jsonl")


def _file_label(label: str) -> str:
    readable = re.sub(r"[^A-Za-z0-9]+", "_", label)[:40]
    return f"{readable}-{hashlib.sha256(label.encode()).hexdigest()[:8]}"
