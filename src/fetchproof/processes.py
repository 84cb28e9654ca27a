"""Cleaning up after this process, however it ends: a watchdog outlives it, even after `kill -9`.

This file is also the watchdog's script. It and the modules of clean-up functions import no third-party package.
"""

import itertools
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

_GRACE_SECONDS = 3
"""Between SIGTERM and SIGKILL: enough for a scraper to close its browser."""


class Watchdog:
    """Calls the clean-up functions that it holds, newest first, when this process closes it or dies."""

    def __init__(self) -> None:
        reader, self._writer = os.pipe()
        self._numbers, self._lock = itertools.count(), threading.Lock()
        # Named relative to its folder, so that killing fetchproof by name spares the watchdog.
        self._process = subprocess.Popen(
            [os.path.realpath(sys.executable), "-I", "-S", "processes.py"],
            cwd=Path(__file__).parent,
            stdin=reader,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        os.close(reader)

    def at_end(self, clean_up: Callable[..., object], *arguments: object) -> int:
        number = next(self._numbers)
        self._send(number, pickle.dumps(partial(clean_up, *arguments)))
        return number

    @contextmanager
    def if_killed(self, clean_up: Callable[..., object], *arguments: object) -> Iterator[None]:
        """The function is called only if this process dies inside the block."""
        number = self.at_end(clean_up, *arguments)
        try:
            yield
        finally:
            self._send(number, b"")

    @contextmanager
    def process_group(self, argv: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
        """Start a program. Its whole process group ends with the block."""
        process = subprocess.Popen(argv, start_new_session=True, **options)
        with self.if_killed(_stop_group, process.pid):
            try:
                yield process
            finally:
                _stop_group(process.pid, process)
                process.wait()

    def close(self) -> None:
        os.close(self._writer)
        self._process.wait()

    def _send(self, number: int, call: bytes) -> None:
        with self._lock, suppress(BrokenPipeError):
            os.write(self._writer, pickle.dumps((number, call)))


def _stop_group(group: int, child: subprocess.Popen[bytes] | None = None) -> None:
    # macOS answers PermissionError for a group that holds only zombies.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGTERM)
        deadline = time.monotonic() + _GRACE_SECONDS
        while time.monotonic() < deadline:
            if child:
                child.poll()
            os.killpg(group, 0)
            time.sleep(0.02)
        os.killpg(group, signal.SIGKILL)


def _watch() -> None:
    calls: dict[int, bytes] = {}
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            number, call = pickle.load(sys.stdin.buffer)
            if calls.pop(number, None) is None:
                calls[number] = call
    sys.path.append(str(Path.cwd().parent))
    for call in reversed(calls.values()):
        with suppress(Exception):
            pickle.loads(call)()


if __name__ == "__main__":
    _watch()
