"""Writes a run folder, so that it makes sense whenever the writer dies."""

import fcntl
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import takewhile
from pathlib import Path

from msgspec.structs import replace

from fetchproof.benchmark.runs import folder as names
from fetchproof.benchmark.runs.folder import RunFolder, next_numbered, place_of
from fetchproof.benchmark.runs.seal import make_seal
from fetchproof.errors import FetchproofError
from fetchproof.formats.manifest import History, Manifest, Start
from fetchproof.formats.storage import encode, write_whole
from fetchproof.formats.trial import TrialResult

_STAGING = ".unfinished"
_DAMAGED = "damaged"
_NO_CONTENT = (".DS_Store", ".gitignore", ".gitkeep", "lost+found", f".{names.MANIFEST}.")


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.folder = RunFolder(path)
        self._hashes: dict[str, str] = {}

    def write_manifest(self, manifest: Manifest) -> None:
        write_whole(self.path / names.MANIFEST, encode(manifest), sync=True)

    def begin(self, start: Start) -> None:
        """Put the start on record, before anything that it changes."""
        self._write_history(*self.folder.history().starts, start)
        if seal := self.folder.seal():
            self._hashes = {path: digest for path, digest in seal.files.items() if path != names.HISTORY}
            (self.path / names.SEAL).unlink()
        for trial_id in start.redone:
            self._set_aside(trial_id)
        self.tidy()
        (self.path / names.TRIALS).mkdir(exist_ok=True)
        (self.path / _STAGING).mkdir()

    def keep(self, result: TrialResult) -> None:
        """An attempt's folder appears whole, by one rename. Syncing each file would cost more than a quick trial."""
        trial = result.trial
        place = place_of(trial, scored=result.score is not None)
        staged, final = self.path.joinpath(_STAGING, trial.id), self.path / place
        try:
            staged.mkdir()
            for name, data in _files_of(result).items():
                (staged / name).write_bytes(data)
                self._hashes[f"{place}/{name}"] = sha256(data).hexdigest()
            if not result.score:
                final.parent.mkdir(parents=True, exist_ok=True)
            staged.rename(final)
        except OSError as error:
            raise FetchproofError(f"cannot write {final}: {error.strerror}") from error

    def note(self, changes: Sequence[str]) -> None:
        """Add to what is on record of the present start."""
        *earlier, last = self.folder.history().starts
        self._write_history(*earlier, replace(last, changes=(*last.changes, *changes)))

    def seal(self) -> str:
        seal = make_seal(self.path, self._hashes)
        write_whole(self.path / names.SEAL, encode(seal), sync=True)
        self._hashes = {}
        return seal.digest

    def tidy(self) -> None:
        shutil.rmtree(self.path / _STAGING, ignore_errors=True)

    def _write_history(self, *starts: Start) -> None:
        write_whole(self.path / names.HISTORY, encode(History(starts=starts)), sync=True)

    def _set_aside(self, trial_id: str) -> None:
        damaged = self.path / names.TRIALS / trial_id
        if damaged.exists():
            parent = self.path / _DAMAGED / trial_id
            parent.mkdir(parents=True, exist_ok=True)
            damaged.rename(next_numbered(parent))


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """Hold the folder for this process alone. The lock dies with the process, so none is ever stale."""
    check_usable(path)
    made = list(takewhile(lambda folder: not folder.exists(), (path, *path.parents)))
    try:
        path.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        raise FetchproofError(f"cannot use {path} as the run folder: {error.strerror}") from error
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise FetchproofError(
            f"another fetchproof process is running in {path}; wait for it, or choose another --out"
        ) from None
    store = Store(path)
    try:
        yield store
    finally:
        store.tidy()
        # This succeeds only where the run never started.
        with suppress(OSError):
            for folder in made:
                folder.rmdir()
        os.close(descriptor)


def check_usable(path: Path) -> None:
    try:
        has_content = any(not entry.name.startswith(_NO_CONTENT) for entry in path.iterdir())
    except OSError as error:
        if isinstance(error, FileNotFoundError) and not path.is_symlink():
            return
        problem = "it is a file" if os.path.isfile(path) else error.strerror  # noqa: PTH113 - Path's would raise again
        raise FetchproofError(f"cannot use {path}: {problem}; --out takes a new folder, or a run to resume") from error
    if has_content and not (path / names.MANIFEST).exists():
        raise FetchproofError(f"{path} is not empty, and is not a run folder; choose a new folder for --out")


def _files_of(result: TrialResult) -> dict[str, bytes]:
    """In the order of writing."""
    own = {
        names.PROMPT: result.prompt.encode(),
        names.ANSWER: result.outcome.reply.encode(),
        names.HITS: encode(result.hits),
        names.TRANSCRIPT: encode(result.outcome.transcript),
        names.TRIAL: encode(result.trial),
    }
    for name in result.outcome.raw:
        if name.lower() in (*own, names.SCORE) or "/" in name or name.startswith("."):
            raise FetchproofError(f"the subject {result.trial.spec.subject.name} may not keep a file named {name!r}")
    return result.outcome.raw | own | ({names.SCORE: encode(result.score)} if result.score else {})
