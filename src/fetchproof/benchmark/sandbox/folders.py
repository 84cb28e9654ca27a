"""A room's working folder and HOME."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from fetchproof.benchmark.sandbox.process_tree import remove_folder
from fetchproof.benchmark.sandbox.watchdog import watchdog

_remover = ThreadPoolExecutor(1, "remove-folders")
"""Removal waits for the disk, and a browser leaves thousands of files: other trials must not wait too."""


class Folders:
    """Each is made at first use, since a subject that launches no program needs neither."""

    def __init__(self) -> None:
        self._made: list[Path] = []

    @cached_property
    def folder(self) -> Path:
        return self._make("work")

    @cached_property
    def home(self) -> Path:
        return self._make("home")

    def remove(self) -> None:
        made, self._made = self._made, []
        if made:
            # What is left when the interpreter shuts down, the watchdog removes.
            with suppress(RuntimeError):
                _remover.submit(_remove_all, made)

    def _make(self, purpose: str) -> Path:
        path = watchdog().folder / f"{purpose}-{os.urandom(6).hex()}"
        path.mkdir(mode=0o700, parents=True)
        self._made.append(path)
        return path


def _remove_all(folders: list[Path]) -> None:
    for folder in folders:
        remove_folder(str(folder))
