"""What lies under a user's mount, and which of it no subject may see: credentials, and the answers of other runs."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import translate
from pathlib import Path

from fetchproof.data_files import lines_of
from fetchproof.errors import FetchproofError
from fetchproof.text import MEBIBYTE

LIBRARY_FOLDERS = frozenset({"site-packages", "dist-packages", "node_modules"})
"""Installed packages hold nothing private, and some ship files with the same names."""

MOST_FILES = 1_000_000
"""Ten times a project with large Python and Node environments."""

_PATTERNS = lines_of(__package__, "private_files.txt")
_PRIVATE_NAME = re.compile("|".join(translate(pattern.rpartition("/")[2]) for pattern in _PATTERNS), re.IGNORECASE)
_SETS_A_SECRET = re.compile(
    r"""(?:(?:[-_"]|api)key(?:_id)?|(?-i:\bKEY)|token|secret|pass(?:wd|word|phrase)?|pwd|"auth|cookie|authorization)
        (?:["']?[ \t]*[=:][ \t]*|"[ ]value=)["']?(?:(?:bearer|basic)[ ])?[^\s"'$<{]{6}
      | (?:password|(?:setenv|set[ ]-\w+)[ ]\w*(?:key|token|secret))(?:[ ]["']?|>)[^\s"'$<{]{6}  # .netrc, XML, csh
      | ://[^\s/:@]*:[^\s/@$]+@
      | \b(?:sk-|xai-|hf_|gsk_|gh[opsu]_|github_pat_|AIza)[\w-]{16}
      | PRIVATE[ ]KEY-""",
    re.IGNORECASE | re.VERBOSE,
)
_SETTINGS = ("", ".json", ".yml", ".yaml", ".toml", ".xml", ".ini", ".cfg", ".conf", ".properties", ".txt", ".pem")
"""What a tool keeps in its dot folder. A program there may well speak of tokens."""
_MARKS_OF_A_RUN = (
    ("manifest.json", "history.json"),
    ("manifest.json", "trials"),
    ("summary.json", "report.html"),
    ("trial.json", "hits.json"),
)


def walk(mount: Path) -> Iterator[tuple[os.DirEntry[str], bool]]:
    """Each file under a folder, and each private folder in place of its files, with whether it is private."""
    ahead, count = [(str(mount), _is_listed(mount) or not LIBRARY_FOLDERS.isdisjoint(mount.parts))], 0
    while ahead:
        folder, exempt = ahead.pop()
        is_a_tools = folder != str(mount) and folder.rpartition("/")[2].startswith(".")
        for entry in entries(folder):
            if (count := count + 1) > MOST_FILES:
                raise FetchproofError(f"{mount} holds over {MOST_FILES:,} files; mount only your program's own folder")
            is_folder = entry.is_dir(follow_symlinks=False)
            is_suspect = is_folder or is_a_tools or entry.name.startswith(".") or _PRIVATE_NAME.match(entry.name)
            private = not exempt and bool(is_suspect) and is_private(Path(entry.path), is_a_tools=is_a_tools)
            if is_folder and not private:
                of_a_mounted_run = entry.name == "trials" and holds_a_run(folder)
                ahead.append((entry.path, exempt or of_a_mounted_run or entry.name in LIBRARY_FOLDERS))
            else:
                yield entry, private


def entries(folder: str | Path) -> list[os.DirEntry[str]]:
    """Empty for a file, or a folder that cannot be read."""
    try:
        with os.scandir(folder) as found:
            return list(found)
    except OSError:
        return []


def is_private(path: Path, *, is_a_tools: bool = False) -> bool:
    """`is_a_tools` is for a path right inside a dot folder."""
    holds_settings = path.name.startswith(".") or (is_a_tools and path.suffix in _SETTINGS)
    return _is_listed(path) or holds_a_run(path) or bool(holds_settings and _SETS_A_SECRET.search(text_in(path)))


def text_in(path: Path) -> str:
    """The start of a text file. Empty for anything else, and for what cannot be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(MEBIBYTE)
            text = head.decode(json.detect_encoding(head), "replace")
            return "" if "\0" in text else text
    return ""


def _is_listed(path: Path) -> bool:
    listed = _PRIVATE_NAME.match(path.name) and any(map(Path(str(path).lower()).match, _PATTERNS))
    # `.env` is also a usual name for a virtual environment.
    return bool(listed) and not os.access(path / "pyvenv.cfg", os.F_OK)


def holds_a_run(folder: str | Path) -> bool:
    """A run, one of its trials, or a report on runs."""
    return any(all(os.access(f"{folder}/{name}", os.F_OK) for name in marks) for marks in _MARKS_OF_A_RUN)
