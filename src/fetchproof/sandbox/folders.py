"""A room's working folder and HOME."""

import os
from functools import cached_property
from pathlib import Path

from fetchproof.sandbox.process_tree import remove_folder
from fetchproof.sandbox.watchdog import watchdog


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
        while self._made:
            remove_folder(str(self._made.pop()))

    def _make(self, purpose: str) -> Path:
        path = watchdog().folder / f"{purpose}-{os.urandom(6).hex()}"
        path.mkdir(mode=0o700, parents=True)
        self._made.append(path)
        return path
