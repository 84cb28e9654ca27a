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
_LABEL = re.compile(rb"""charset\s*=\s*["']?\s*([\w.:-]+)""", re.I)
_META = re.compile(rb"<!--.*?(?:-->|\Z)|(<meta[^<>]*>)", re.I | re.S)
_POUND_OR_YEN = re.compile(rb"[\xa3\xa5](?<![A-Za-z\x80-\xff].)(?![A-Za-z\x80-\xff])")
_SOUND_PER_STRAY = 3
"""Text in a legacy encoding forms valid UTF-8 by chance far less often than this."""


def decode_text(data: bytes, content_type: str = "") -> str:
    """Bytes as a browser would show them, except that Unicode counts before any label.

    A browser saves each page as UTF-8, and leaves its old `<meta>` in.
    """
    text = data.decode(form := json.detect_encoding(data), "replace")
    strays = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - strays if strays else 0
    # ISO-2022-JP is written in ASCII bytes, with escapes.
    if form != "utf-8" or (sound >= _SOUND_PER_STRAY * strays and not (b"\x1b" in data and "\x1b$" in text)):
        return text
    from turbohtml.detect import Detection, detect

    # The detector takes no header, looks for a label in the first 1,024 bytes only, and reads £5 as the Polish Ł5.
    labels = _LABEL.findall(content_type.encode(errors="replace") + b" ".join([b"", *_META.findall(data)]))
    labelled = b"".join(b"<meta charset=%s>" % label for label in labels) + data
    hint = Detection(tld="uk" if _POUND_OR_YEN.search(data) else None)
    return data.decode(detect(labelled, hint).codec or "utf-8", "replace")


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
    data = read_bytes(path, what, limit)
    try:
        return data.decode(json.detect_encoding(data)).replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise FetchproofError(f"the {what} {path} is not UTF-8 or UTF-16 text; save it as UTF-8") from error


def printable(text: str) -> str:
    """Spell out the characters that a terminal would act on. Tabs and line feeds stay."""
    return _ACTS_ON_A_TERMINAL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def without_surrogates(text: str) -> str:
    """With `?` for each half of a surrogate pair, which no UTF-8 file can hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()
