"""Make Chromium trust the recorder's CA, for one command, without touching the user's own trust store.

On Linux, Chromium reads no variable for certificates. It reads an NSS database: `~/.pki/nssdb` where that exists, and
otherwise `$XDG_DATA_HOME/pki/nssdb`. The command gets a substitute for whichever folder counts: links to everything in
the real one, and a database of its own.
"""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_DATABASE_FOLDERS = {"HOME": ".pki", "XDG_DATA_HOME": "pki"}


class Substitute(NamedTuple):
    variable: str
    real: Path
    path: Path

    @property
    def database(self) -> Path:
        return self.path / _DATABASE_FOLDERS[self.variable] / "nssdb"


def make_substitute(scratch: Path, environment: Mapping[str, str]) -> Substitute:
    home = Path(environment.get("HOME") or "~").expanduser().absolute()
    if (home / ".pki" / "nssdb").is_dir():
        substitute = Substitute("HOME", home, scratch / "HOME")
    else:
        data = Path(environment.get("XDG_DATA_HOME") or home / ".local" / "share").absolute()
        substitute = Substitute("XDG_DATA_HOME", data, scratch / "XDG_DATA_HOME")
    substitute.database.mkdir(parents=True)
    for entry in substitute.real.iterdir() if substitute.real.is_dir() else ():
        if entry.name != _DATABASE_FOLDERS[substitute.variable]:
            (substitute.path / entry.name).symlink_to(entry)
    return substitute


def return_new_files(substitute: Path, real: Path) -> None:
    """Move what the command created at the top of the substitute to where it meant to put it."""
    for entry in list(substitute.iterdir()):
        target = real / entry.name
        if entry.name == _DATABASE_FOLDERS[substitute.name] or (entry.is_symlink() and entry.readlink() == target):
            continue
        real.mkdir(parents=True, exist_ok=True)
        # A file that was saved by renaming replaces the old one, as it would have. A folder is never replaced.
        if target.is_dir() or (entry.is_dir() and target.exists()):
            target = target.with_name(f"{entry.name}.{substitute.parent.name}")
        shutil.move(entry, target)
