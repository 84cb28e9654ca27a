"""Takes secrets out of all that a subject gave back.

This catches what a subject prints in passing. It cannot catch a subject that sets out to disguise a secret.
"""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar
from urllib.parse import quote

import msgspec

from fetchproof.formats.storage import Json
from fetchproof.formats.subject import Outcome

REDACTED = "[redacted]"
SHORTEST_SECRET = 8
"""Anything shorter is a placeholder or a setting, and removing it would change honest answers."""

_TOKEN = re.compile(r"[\w.+/=~-]{24,}")
_PIECE = 10
_SHORTEST_PART = 2 * _PIECE

Record = TypeVar("Record")


def redact(outcome: Outcome, secrets: Iterable[str]) -> Outcome:
    """Remove each secret: as it is, escaped for JSON or a URL, in base64, or as a long part of a cut or wrapped one."""
    if not (spellings := _all_spellings(secrets)):
        return outcome
    scrub = partial(_scrub, spellings=spellings)
    return msgspec.structs.replace(
        outcome,
        reply=scrub(outcome.reply),
        detail=scrub(outcome.detail),
        transcript=map_strings(outcome.transcript, scrub),
        usage=rewritten(outcome.usage, scrub),
        # Host names arrive in lower case.
        refused=tuple(_scrub(host, spellings | set(map(str.lower, spellings))) for host in outcome.refused),
        raw={
            name: scrub(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")
            for name, data in outcome.raw.items()
        },
    )


def redact_text(text: str, secrets: Iterable[str]) -> str:
    return _scrub(text, _all_spellings(secrets))


def blank_out(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Spans that overlap leave one mark."""
    kept, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            kept += [text[position:start], REDACTED]
        position = max(position, end)
    return "".join([*kept, text[position:]])


def _all_spellings(secrets: Iterable[str]) -> set[str]:
    return {spelling for secret in secrets for spelling in _spellings(secret.strip())}


def _spellings(secret: str) -> Iterator[str]:
    if len(secret) < SHORTEST_SECRET:
        return
    data = secret.encode(errors="surrogateescape")
    yield from (secret, quote(data, safe=""), secret.replace("/", "\\/"))
    for ensure_ascii in (True, False):
        escaped = json.dumps(secret, ensure_ascii=ensure_ascii)[1:-1]
        yield from (escaped, json.dumps(escaped, ensure_ascii=ensure_ascii)[1:-1])
    for skipped in range(3):
        # Inside a longer text, a secret can start at any byte of a base64 group.
        whole_groups = (len(data) - skipped) // 3
        yield b64encode(data[skipped : skipped + 3 * whole_groups]).decode()


def rewritten(record: Record, rewrite: Callable[[str], str]) -> Record:
    """With each string in its fields rewritten. The fields' own names stay."""
    plain = map_strings(msgspec.to_builtins(record), rewrite, keys=False)
    return msgspec.convert(plain, type(record))


def map_strings(value: Json, rewrite: Callable[[str], str], *, keys: bool = True) -> Json:
    deeper = partial(map_strings, rewrite=rewrite, keys=keys)
    if isinstance(value, dict):
        return {deeper(key) if keys else key: deeper(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(deeper, value))
    return rewrite(value) if isinstance(value, str) else value


def _scrub(text: str, spellings: set[str]) -> str:
    if len(text) < SHORTEST_SECRET:
        return text
    return blank_out(text, (span for spelling in spellings for span in _spans(text, spelling)))


def _spans(text: str, spelling: str) -> Iterator[tuple[int, int]]:
    """Where the spelling is. Parts count only for a token: a part of a URL or a sentence is no secret."""
    if not _TOKEN.fullmatch(spelling):
        yield from ((start, start + len(spelling)) for start in _starts(text, spelling))
        return
    grown_to: dict[int, int] = {}
    for offset in range(0, len(spelling) - _PIECE + 1, _PIECE):
        for found in _starts(text, spelling[offset : offset + _PIECE]):
            shift = found - offset
            if found < grown_to.get(shift, 0):
                continue
            start, end = found, found + _PIECE
            while start > max(shift, 0) and text[start - 1] == spelling[start - 1 - shift]:
                start -= 1
            while end < min(len(text), shift + len(spelling)) and text[end] == spelling[end - shift]:
                end += 1
            grown_to[shift] = end
            if end - start >= _SHORTEST_PART:
                yield start, end


def _starts(text: str, part: str) -> Iterator[int]:
    start = text.find(part)
    while start >= 0:
        yield start
        start = text.find(part, start + len(part))
