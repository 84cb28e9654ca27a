"""How records are written to disk and read back."""

import os
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import msgspec

from fetchproof.errors import FetchproofError
from fetchproof.text import MEBIBYTE, read_text

Json: TypeAlias = Any
"""Whatever `json.loads` can return."""

FORMAT = 1
"""The version of every stored format. A change that old files cannot meet raises it, with a migration."""

MAX_RECORD_BYTES = 512 * MEBIBYTE

_Record = TypeVar("_Record")


class Versioned(msgspec.Struct, frozen=True, kw_only=True):
    """A record that is a whole file, or all that `--json` prints."""

    format: int = FORMAT

    def to_dict(self) -> dict[str, Json]:
        """Exactly what the file holds, or `--json` prints."""
        plain: dict[str, Json] = msgspec.json.decode(msgspec.json.encode(self))
        return plain


def encode(record: object) -> bytes:
    """A record as indented JSON, since people read these files."""
    return msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n"


def load(path: Path, kind: type[_Record], what: str) -> _Record:
    """Read a stored record. `what` names it in messages: "hits file"."""
    text = read_text(path, what, MAX_RECORD_BYTES)
    try:
        version = msgspec.json.decode(text, type=Versioned).format
        if version > FORMAT:
            raise FetchproofError(f"the {what} {path} has format {version}; upgrade fetchproof to read it")
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise FetchproofError(f"{path} is not a valid {what}: {error}") from error


def write_whole(path: Path, data: bytes, *, sync: bool = False) -> None:
    """Write a file so that a reader finds all of it or none, whenever the writer dies."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with partial.open("wb") as file:
            file.write(data)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise FetchproofError(f"cannot write {path}: {error.strerror}") from error


def write_output(path: Path, data: bytes) -> None:
    """Write where the user asked. That may be a link, a pipe or /dev/null, which `write_whole` would replace."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        raise FetchproofError(f"cannot write {path}: {error.strerror}") from error


def check_no_input(out: Path, *inputs: Path) -> None:
    if out.is_file() and any(path.exists() and out.samefile(path) for path in inputs):
        raise FetchproofError(f"{out} is also an input, and would be lost; write the result to another file")
