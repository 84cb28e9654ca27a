"""The folder that keeps one guarded run, and the runs before it."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from fetchproof.errors import FetchproofError
from fetchproof.verification.evidence.files import GUARD_CLAIM, GUARD_EARLIER, GUARD_MARKER, GUARD_TRAFFIC

_OWNER_ONLY = 0o700


class GuardFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.traffic = path / GUARD_TRAFFIC
        self.claim = path / GUARD_CLAIM
        self.result = path / "result.json"
        self.report = path / "report.html"

    @property
    def files(self) -> tuple[Path, ...]:
        return self.traffic, self.claim, self.result, self.report

    @contextmanager
    def taken(self) -> Iterator[Path | None]:
        """Hold the folder for one run. Yields where the files of the run before went, if there was one."""
        try:
            self.path.mkdir(_OWNER_ONLY, parents=True, exist_ok=True)
            # A folder with the user's own files in it, such as `.`, keeps its mode.
            own = {GUARD_MARKER, GUARD_EARLIER, *(file.name for file in self.files)}
            if own.issuperset(entry.name for entry in self.path.iterdir()):
                with suppress(PermissionError):
                    self.path.chmod(_OWNER_ONLY)
            lock = (self.path / GUARD_MARKER).open("ab")
        except OSError as error:
            raise FetchproofError(f"cannot use {self.path} as the folder for --out: {error.strerror}") from error
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise FetchproofError(f"another guard is running in {self.path}; wait, or use another --out") from None
            yield self._set_aside()

    def write(self, file: Path, data: bytes) -> None:
        """For the owner alone, from the first byte."""
        part = file.with_name(f".{file.name}.part")
        part.touch(0o600)
        part.write_bytes(data)
        part.replace(file)

    def _set_aside(self) -> Path | None:
        old = [file for file in self.files if file.exists()]
        if not old:
            return None
        stamp = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(old[0].stat().st_mtime))
        names = (self.path / GUARD_EARLIER / (f"{stamp}-{number}" if number else stamp) for number in count())
        archive = next(name for name in names if not name.exists())
        archive.mkdir(_OWNER_ONLY, parents=True)
        for file in old:
            file.rename(archive / file.name)
        return archive
