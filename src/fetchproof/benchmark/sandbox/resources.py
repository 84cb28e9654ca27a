"""Measures the memory, disk and processes of one program with all that it starts.

The kernel's own limits do not serve: control groups need root or systemd, a limit on address space breaks Chromium
and Node, and the limit on processes does not bind root.
"""

import asyncio
import os
import re
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from fetchproof.benchmark.sandbox.mounts import entries
from fetchproof.formats.subject import Limits
from fetchproof.text import MEBIBYTE

_SECONDS_BETWEEN_LOOKS = 0.1
"""A process fills at most a few hundred MiB in this time."""
_REST_FOR_EACH_SECOND = 10
"""Adding up many files is slow, and may take a tenth of the time."""
_BLOCK = 512
_RESIDENT = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)", re.MULTILINE)
_PROPORTIONAL = re.compile(rb"^(?:Pss_Anon|Pss_Shmem|SwapPss):\s*(\d+)", re.MULTILINE)


@dataclass
class Meter:
    limits: Limits
    processes: Callable[[], list[str]]
    """The folder in /proc of each process."""
    folders: Sequence[Path]
    file_systems: Sequence[int] = ()
    """A descriptor for each that is the program's alone, such as its /tmp."""
    exceeded: str = ""
    """The first limit that it met, in words."""

    async def watch(self, stop: Callable[[], None]) -> None:
        async def watch_disk() -> None:
            took = 0.0
            while not self.exceeded:
                await asyncio.sleep(max(_SECONDS_BETWEEN_LOOKS, took * _REST_FOR_EACH_SECOND))
                took = await asyncio.to_thread(self.check_disk)

        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(watch_disk())
            while not self.exceeded:
                await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                self._check_processes()
            stop()

    def check_disk(self) -> float:
        """Gives the seconds that it took."""
        started, ahead = time.thread_time(), list(map(str, self.folders))
        # A file that was deleted and is still open, or one that never had a name, takes its space all the same.
        opened = _statuses((entry.path for each in self.processes() for entry in entries(f"{each}/fd")), os.stat)
        counted_whole = {status.st_dev for status in _statuses(self.file_systems, os.stat)}
        files = [status for status in opened if not status.st_nlink and status.st_dev not in counted_whole]
        while ahead:
            found = entries(ahead.pop())
            ahead += [entry.path for entry in found if entry.is_dir(follow_symlinks=False)]
            files += _statuses((entry.path for entry in found), partial(os.stat, follow_symlinks=False))
        used = sum({(status.st_dev, status.st_ino): max(status.st_blocks, 1) * _BLOCK for status in files}.values())
        with suppress(OSError):
            for each in map(os.fstatvfs, self.file_systems):
                used += (each.f_blocks - each.f_bfree) * each.f_frsize + (each.f_files - each.f_ffree) * _BLOCK
        if used >= self.limits.disk * MEBIBYTE:
            self._note(f"{self.limits.disk:,} MiB of files (--max-disk)")
        return time.thread_time() - started

    def _check_processes(self) -> None:
        processes, most = self.processes(), self.limits.memory * MEBIBYTE
        if len(processes) > self.limits.processes:
            self._note(f"{self.limits.processes:,} processes (--max-processes)")
        # The first sum is quick, and counts the pages that forked processes share once for each.
        elif sum(map(_resident, processes)) > most and sum(map(_proportional, processes)) > most:
            self._note(f"{self.limits.memory:,} MiB of memory (--max-memory)")

    def _note(self, limit: str) -> None:
        self.exceeded = self.exceeded or f"the subject met the limit of {limit}"


def _statuses(paths: Iterable[str | int], status_of: Callable[[str | int], os.stat_result]) -> Iterable[os.stat_result]:
    for path in paths:
        with suppress(OSError):
            yield status_of(path)


def _resident(process: str) -> int:
    return _bytes_in(f"{process}/status", _RESIDENT)


def _proportional(process: str) -> int:
    """A process may keep this figure to itself."""
    return _bytes_in(f"{process}/smaps_rollup", _PROPORTIONAL) or _resident(process)


def _bytes_in(path: str, kibibytes: re.Pattern[bytes]) -> int:
    with suppress(OSError):
        return 1024 * sum(map(int, kibibytes.findall(Path(path).read_bytes())))
    return 0
