"""A process that cleans up after guard, also where guard is killed outright.

It reads what is to be cleaned from its standard input, and acts when that closes.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from fetchproof.verification.guard.browser_trust import return_new_files

_GRACE_SECONDS = 3


class _Chores(msgspec.Struct):
    scratch: str
    groups: list[int] = []
    stand_in: tuple[str, str] | None = None
    capture: tuple[str, int] | None = None
    """The capture, and how many of its bytes are whole records."""


class Janitor:
    def __enter__(self) -> "Janitor":
        self.scratch = Path(tempfile.mkdtemp(prefix="fetchproof-"))
        self._chores, self._lock = _Chores(str(self.scratch)), threading.Lock()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._tell()
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()

    def watch(self, process: subprocess.Popen[bytes]) -> None:
        """The process must lead a group of its own."""
        self._chores.groups.append(process.pid)
        self._tell()

    def stop(self, process: subprocess.Popen[bytes]) -> None:
        _stop_group(process.pid, process.poll)
        process.wait()
        self._chores.groups.remove(process.pid)
        self._tell()

    def note_stand_in(self, stand_in: Path, real: Path) -> None:
        self._chores.stand_in = str(stand_in), str(real)
        self._tell()

    def note_capture(self, path: Path, size: int) -> None:
        self._chores.capture = str(path), size
        self._tell()

    def _tell(self) -> None:
        assert self._process.stdin
        # The last line counts, so an older state must not overtake a newer one from the recorder's thread.
        with self._lock:
            self._process.stdin.write(msgspec.json.encode(self._chores) + b"\n")
            self._process.stdin.flush()


def _stop_group(group: int, reap: Callable[[], object] = lambda: None) -> None:
    # macOS answers PermissionError for a group that holds only zombies.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGTERM)
        deadline = time.monotonic() + _GRACE_SECONDS
        while time.monotonic() < deadline:
            reap()
            os.killpg(group, 0)
            time.sleep(0.02)
        os.killpg(group, signal.SIGKILL)


def _clean_up(chores: _Chores) -> None:
    if chores.capture:
        path, size = chores.capture
        with suppress(OSError):
            if Path(path).stat().st_size > size:
                os.truncate(path, size)
    for group in reversed(chores.groups):
        _stop_group(group)
    if chores.stand_in:
        return_new_files(*map(Path, chores.stand_in))
    shutil.rmtree(chores.scratch, ignore_errors=True)


if __name__ == "__main__":
    last = b""
    for line in sys.stdin.buffer:
        last = line if line.endswith(b"\n") else last
    if last:
        _clean_up(msgspec.json.decode(last, type=_Chores))
