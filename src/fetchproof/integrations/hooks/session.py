"""What the hooks keep about one session of an agent: in a private folder, outside the project."""

import json
import os
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

_KEPT_SECONDS = 7 * 24 * 3600
"""Long enough to resume last week's session, or to check its data again."""


class Noted(NamedTuple):
    """A command that may have fetched."""

    kind: str
    is_recorded: bool
    has_traffic: bool


class Session:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.traffic = folder / "traffic"
        self.in_use = folder / "in-use"
        """Touched before each recorded command. The recorder ends when it is gone or old."""
        self.lock = folder / "recorder.lock"
        self.failure = folder / "failure.txt"
        """Why the recorder ended, or never started."""
        self.problems = folder / "problems.txt"
        """Requests that failed."""
        self.notes_wanted = folder / "notes-wanted"
        """The recorder removes it once it has written down all that it knows."""
        self.shell_file = folder / "record.sh"
        self.browser_shell_file = folder / "record-browser.sh"
        """A shell that sources one of these is recorded."""
        self.switches = folder / "switches"
        self._commands = folder / "commands.jsonl"
        self._state = folder / "state.json"

    @classmethod
    def named(cls, agent: str, name: str) -> "Session":
        given = Path(os.environ.get("XDG_STATE_HOME", ""))
        root = (given if given.is_absolute() else Path.home() / ".local/state") / "fetchproof"
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = root / f"{agent}-{re.sub(r'[^A-Za-z0-9-]', '_', name)[:100]}"
        folder.mkdir(mode=0o700, exist_ok=True)
        return cls(folder)

    def remove_old_sessions(self) -> None:
        for folder in self.folder.parent.iterdir():
            with suppress(OSError):
                if folder != self.folder and folder.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    import shutil

                    shutil.rmtree(folder)

    def recorded_bytes(self) -> int:
        return sum(path.stat().st_size for path in self.traffic.glob("*.warc.gz"))

    def note_command(self, kind: str, *, is_recorded: bool) -> None:
        """Never its text, which may hold a secret."""
        with self._commands.open("a") as file:
            print(json.dumps([kind, is_recorded, self.recorded_bytes()]), file=file)

    def commands(self) -> list[Noted]:
        noted = list(map(json.loads, read_if_there(self._commands).splitlines()))
        ends = [size for _, _, size in noted[1:]] + [self.recorded_bytes()]
        return [Noted(kind, recorded, end > size) for (kind, recorded, size), end in zip(noted, ends, strict=False)]

    def load(self) -> dict[str, Any]:
        with suppress(ValueError):
            return dict(json.loads(read_if_there(self._state)))
        return {}

    def save(self, **changes: object) -> None:
        write_at_once(self._state, json.dumps(self.load() | changes))


def read_if_there(path: Path) -> str:
    with suppress(FileNotFoundError):
        return path.read_text(errors="replace")
    return ""


def write_at_once(path: Path, text: str) -> None:
    (new := path.with_name(f".{path.name}.{os.getpid()}")).write_text(text)
    new.replace(path)
