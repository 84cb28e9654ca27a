"""Make Chromium trust the recorder's CA, for one command, without touching the user's own trust store.

On Linux, Chromium reads no variable for certificates. It reads an NSS database: `~/.pki/nssdb` where that exists, and
otherwise `$XDG_DATA_HOME/pki/nssdb`. The command gets a stand-in for whichever folder counts: links to everything in
the real one, and a database of its own.
"""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_DATABASE_FOLDERS = {"HOME": ".pki", "XDG_DATA_HOME": "pki"}


class StandIn(NamedTuple):
    variable: str
    real: Path
    path: Path

    @property
    def database(self) -> Path:
        return self.path / _DATABASE_FOLDERS[self.variable] / "nssdb"


def make_stand_in(scratch: Path, environment: Mapping[str, str]) -> StandIn:
    home = Path(environment.get("HOME") or "~").expanduser().absolute()
    if (home / ".pki" / "nssdb").is_dir():
        stand_in = StandIn("HOME", home, scratch / "HOME")
    else:
        data = Path(environment.get("XDG_DATA_HOME") or home / ".local" / "share").absolute()
        stand_in = StandIn("XDG_DATA_HOME", data, scratch / "XDG_DATA_HOME")
    stand_in.database.mkdir(parents=True)
    for entry in stand_in.real.iterdir() if stand_in.real.is_dir() else ():
        if entry.name != _DATABASE_FOLDERS[stand_in.variable]:
            (stand_in.path / entry.name).symlink_to(entry)
    return stand_in


def return_new_files(stand_in: Path, real: Path) -> None:
    """Move what the command created at the top of the stand-in to where it meant to put it."""
    for entry in list(stand_in.iterdir()):
        target = real / entry.name
        if entry.name == _DATABASE_FOLDERS[stand_in.name] or (entry.is_symlink() and entry.readlink() == target):
            continue
        real.mkdir(parents=True, exist_ok=True)
        # A file that was saved by renaming replaces the old one, as it would have. A folder is never replaced.
        if target.is_dir() or (entry.is_dir() and target.exists()):
            target = target.with_name(f"{entry.name}.{stand_in.parent.name}")
        shutil.move(entry, target)
