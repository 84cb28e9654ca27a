"""Text at the edges: users' files on the way in, terminals on the way out."""

import json
import os
import re
from pathlib import Path
from typing import TypeAlias

from fetchproof.errors import FetchproofError

StrPath: TypeAlias = str | os.PathLike[str]

MEBIBYTE = 1 << 20
_USUAL_BYTES = 1 << 16
_ACTS_ON_A_TERMINAL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def decode_text(data: bytes, errors: str = "strict") -> str:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    return data.decode(json.detect_encoding(data), errors)


def read_bytes(path: Path, what: str, limit: int) -> bytes:
    """Read a user's file of at most `limit` bytes. `what` names it in messages: "hits file"."""
    try:
        with path.open("rb") as file:
            # Asking for `limit` bytes at once would allocate them all, for each of a run's many small files.
            data = file.read(_USUAL_BYTES)
            if len(data) == _USUAL_BYTES:
                data += file.read(max(limit + 1 - _USUAL_BYTES, 0))
    except OSError as error:
        raise FetchproofError(f"cannot read the {what} {path}: {error.strerror}") from error
    if len(data) > limit:
        raise FetchproofError(f"the {what} {path} is larger than the limit of {limit // MEBIBYTE} MiB")
    return data


def read_text(path: Path, what: str, limit: int) -> str:
    """Read a user's text file in any Unicode encoding, with its line ends as `\\n`."""
    try:
        return decode_text(read_bytes(path, what, limit)).replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise FetchproofError(f"the {what} {path} is not UTF-8 or UTF-16 text; save it as UTF-8") from error


def printable(text: str) -> str:
    """Spell out the characters that a terminal would act on. Tabs and line feeds stay."""
    return _ACTS_ON_A_TERMINAL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def without_surrogates(text: str) -> str:
    """With `?` for each half of a surrogate pair, which no UTF-8 file can hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
