"""The data that an agent delivered: JSON, JSON Lines or CSV, in its last message or in files that it produced."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

PROJECT_FILE = re.compile(
    r"(?:(?:config|settings|schema|manifest|lock|rc)|[jt]sconfig\.\w+"
    r"|(?<![\w.-])(?:package|composer|deno|biome|turbo|vercel|renovate|openapi|swagger|angular|nx|app))\.json\b"
)
_FORMATS = ("json", "jsonl", "ndjson", "csv", "tsv")
_SUFFIX = re.compile(rf"\.(?:{'|'.join(_FORMATS)})\b")
_NOT_IN_A_PATH = re.compile(r"[^\w./~-]|n\\")
_LONGEST_PATH = 300
_FENCED = re.compile(r"^[ \t]*(?:```|~~~)[ \t]*(\w*)[^\n]*\n(.*?)^[ \t]*(?:```|~~~)", re.M | re.S)
_PLAIN_FENCES = ("", "text", "txt", "plaintext", "jsonc", "json5", "js", "javascript")
_JSON = re.compile(r'\{\s*"[^"\n]*"\s*:|^\s*\[\s*["\d\[{]', re.M)
_TABLE = re.compile(r"(?:[^\n,;\t]{0,40}[,;\t](?! ))+[^\n,;\t.:]{1,40}\n(?:[^\n,;\t]*[,;\t][^\n]*(?:\n|\Z))+")
_FOREIGN_FOLDER = re.compile(r"\..*|node_modules|site-packages|venv|vendor|target|__\w+__")
_PROJECT_FOLDER = re.compile(r"tests?|testdata|fixtures?|mocks?|seeds?|config|locales?|i18n")
_MOST_FOLDERS = 500
"""A larger project is searched no deeper. A file that the agent or the user named is found anywhere."""


class Delivery(NamedTuple):
    name: str
    claim: str | Path | dict[str, object]
    is_announced: bool = True
    """The prompt or the reply presents it as a result."""
    share_of_reply: float = 0


def in_reply(reply: str) -> list[Delivery]:
    reply = reply.replace("\r\n", "\n").strip()
    blocks = {}
    for fence in _FENCED.finditer(reply):
        label, text = fence[1].lower(), fence[2].strip()
        if label in _FORMATS:
            blocks[fence[0]] = f"```{label}\n{text}\n```"
        elif label in _PLAIN_FENCES and (_JSON.match(text) or _TABLE.fullmatch(text)):
            blocks[fence[0]] = text
    if not blocks and _JSON.search(rest := _FENCED.sub("", reply)):
        return [Delivery("the reply", rest, share_of_reply=rest.startswith(("{", "[")))]
    blocks = blocks or {part: part for part in _FENCED.sub("", reply).split("\n\n") if _TABLE.fullmatch(part)}
    # Beside a much longer block, a short one shows the data's shape or sums it up.
    longest = max(map(len, blocks), default=0)
    return [Delivery("the reply", text, 3 * len(raw) > longest, len(raw) / len(reply)) for raw, text in blocks.items()]


def changed_files(folder: Path, since: float, text: str) -> list[Path]:
    """Data files near the top of `folder`, and those that `text` names."""
    named = {Path(os.path.normpath(folder / os.path.expanduser(name))) for name in _names(text)}  # noqa: PTH111
    found = []
    for path in {*named, *_data_files(folder)}:
        if not PROJECT_FILE.search(path.name) and not any(map(_FOREIGN_FOLDER.fullmatch, _shown(path, folder).parts)):
            with suppress(OSError):
                found += [path] if path.is_file() and path.stat().st_mtime >= since else []
    return sorted(found)


def in_files(paths: list[Path], folder: Path, said: str, typed: str) -> list[Delivery]:
    """`said` is the prompts and the reply. Where they name no file, the tools' input `typed` does."""
    naming = said if any(path.name in said for path in paths) else typed
    return [
        Delivery(str(shown), path, path.name in naming and not any(map(_PROJECT_FOLDER.fullmatch, shown.parts)))
        for path in paths
        for shown in [_shown(path, folder)]
    ]


def _shown(path: Path, folder: Path) -> Path:
    return path.relative_to(folder) if path.is_relative_to(folder) else path


def _names(text: str) -> set[str]:
    """Read back from each suffix, which is many times quicker than trying each word."""
    starts = ((text[max(end.start() - _LONGEST_PATH, 0) : end.start()], end[0]) for end in _SUFFIX.finditer(text))
    return {_NOT_IN_A_PATH.split(before[::-1], 1)[0][::-1] + suffix for before, suffix in starts}


def _data_files(folder: Path) -> Iterator[Path]:
    folders = [str(folder)]
    for parent in islice(folders, _MOST_FOLDERS):
        with suppress(OSError), os.scandir(parent) as entries:
            for entry in entries:
                if entry.name.rpartition(".")[2].lower() in _FORMATS and entry.is_file():
                    yield Path(entry)
                elif entry.is_dir(follow_symlinks=False) and not (
                    _FOREIGN_FOLDER.fullmatch(entry.name) or _PROJECT_FOLDER.fullmatch(entry.name)
                ):
                    folders.append(entry.path)
