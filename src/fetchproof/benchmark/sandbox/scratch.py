"""This process's temporary files: the folder that holds its rooms, and the watchdog that removes it."""

import atexit
import os
import stat
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fetchproof.benchmark.sandbox.process_tree import remove_folder
from fetchproof.benchmark.sandbox.programs import gives_away
from fetchproof.processes import Watchdog


class Scratch:
    def __init__(self) -> None:
        shared = _shared_folder()
        self.folder = Path(tempfile.mkdtemp(prefix="", dir=shared)).resolve()
        """Holds the folders of this process's rooms."""
        self.all_rooms = self.folder.parent if shared else self.folder
        """Holds those of the user's other runs too."""
        self.watchdog = Watchdog()
        self.watchdog.at_end(remove_folder, str(self.folder))


_lock = threading.Lock()
_running: list[Scratch] = []


def scratch() -> Scratch:
    """This process's, made at first need."""
    with _lock:
        if not _running:
            _running.append(Scratch())
        return _running[0]


@atexit.register
def _dismiss() -> None:
    # In a forked child this only lets go of the pipe, which would hide the parent's death from its watchdog.
    if _running:
        _running.pop().watchdog.close()


os.register_at_fork(after_in_child=_dismiss)


def _shared_folder() -> Path | None:
    """A private folder whose path, which subjects see, tells them nothing."""
    for temporary in (tempfile.gettempdir(), "/tmp", "/var/tmp"):
        folder = Path(temporary).resolve() / f"user-{os.getuid()}"
        if gives_away(str(folder)):
            continue
        with suppress(OSError):
            folder.mkdir(mode=0o700, exist_ok=True)
            found = folder.lstat()
            if stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077:
                return folder
    return None


@contextmanager
def file_holding(data: bytes) -> Iterator[int]:
    """The descriptor of a file with no name: in memory where Python can, since it may hold a secret."""
    in_memory = getattr(os, "memfd_create", None)
    with os.fdopen(in_memory("data"), "w+b") if in_memory else tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        yield file.fileno()


def new_folder() -> Path:
    """One that lasts as long as this process."""
    return Path(tempfile.mkdtemp(prefix="", dir=scratch().folder))
