"""One process that outlives this one, to end its subjects and remove their folders even after `kill -9`."""

import atexit
import json
import os
import stat
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from fetchproof.benchmark.sandbox.giveaways import gives_away
from fetchproof.benchmark.sandbox.process_tree import Tree


class Watchdog:
    def __init__(self) -> None:
        shared = _shared_folder()
        self.folder = Path(tempfile.mkdtemp(prefix="", dir=shared)).resolve()
        """Holds the folders of this process's rooms."""
        self.all_rooms = self.folder.parent if shared else self.folder
        """Holds those of the user's other runs too."""
        reader, self._writer = os.pipe()
        # Named relative to its folder, so that killing fetchproof by name spares the watchdog.
        self._process = subprocess.Popen(
            [os.path.realpath(sys.executable), "-I", "-S", "process_tree.py", self.folder],
            cwd=Path(__file__).parent,
            stdin=reader,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        os.close(reader)

    def watch(self, tree: Tree) -> None:
        self._tell([True, *tree])

    def forget(self, tree: Tree) -> None:
        self._tell([False, *tree])

    def dismiss(self) -> None:
        os.close(self._writer)
        self._process.wait()

    def _tell(self, message: list[object]) -> None:
        with suppress(BrokenPipeError):
            os.write(self._writer, json.dumps(message).encode() + b"\n")


_lock = threading.Lock()
_running: list[Watchdog] = []


def watchdog() -> Watchdog:
    """This process's watchdog, started at first need."""
    with _lock:
        if not _running:
            _running.append(Watchdog())
        return _running[0]


@atexit.register
def _dismiss() -> None:
    # In a forked child this only lets go of the pipe, which would hide the parent's death from its watchdog.
    if _running:
        _running.pop().dismiss()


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
