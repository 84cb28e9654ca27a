"""A claim from text: JSON, JSON Lines, CSV or a model's raw reply."""

import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json
from fetchproof.replies.claims import read_claim
from fetchproof.text import MEBIBYTE, decode_text, read_bytes
from fetchproof.verification.claim_files.tables import looks_like_a_table, read_table
from fetchproof.verification.evidence.media import is_binary

MAX_CLAIM_BYTES = 256 * MEBIBYTE

_FENCED = re.compile(r"^```(\w*) *\n(.*)^```", re.DOTALL | re.MULTILINE)
_TABLE_SUFFIXES = (".csv", ".tsv")


@dataclass(frozen=True)
class ParsedClaim:
    value: Json
    notes: tuple[str, ...] = ()
    doubts: dict[str, str] = field(default_factory=dict)
    """Why a place cannot be trusted, by its pointer."""


def read_claim_file(path: Path) -> ParsedClaim:
    data, what = read_bytes(path, "claim", MAX_CLAIM_BYTES), f"the claim {path}"
    if is_binary(data):
        raise FetchproofError(f"{what} is not text; save it as JSON or CSV, in UTF-8")
    text = decode_text(data)
    claim = parse_claim(text, what, is_table=path.suffix.lower() in _TABLE_SUFFIXES)
    if text == data.decode(json.detect_encoding(data), "replace"):
        return claim
    sample = next(word for word in re.split(r'[\t\r\n,;|"]', text) if not word.isascii())
    guessed = f"it is not UTF-8, so its encoding was guessed; if {sample[:40]!r} is misspelt, save it as UTF-8"
    return replace(claim, notes=(f"Reading the claim: {guessed}.", *claim.notes))


def parse_claim(text: str, what: str, *, is_table: bool = False) -> ParsedClaim:
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if not text.strip():
        raise FetchproofError(f"{what} is empty")
    fenced = _FENCED.search(text) if text.count("```") == 2 else None
    if fenced and (is_table or fenced[1].lower() in ("csv", "tsv", "jsonl", "ndjson")):
        text, is_table = fenced[2], is_table or fenced[1].lower().endswith("sv")
    if is_table:
        return ParsedClaim(*read_table(text, what))
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) > 1 and _is_json_line(lines[0][1]) and lines[1][1].lstrip().startswith(("{", "[")):
        return _json_lines(lines, what)
    if looks_like_a_table(text):
        return ParsedClaim(*read_table(text, what))
    claim = read_claim(text)
    if claim.problem:
        raise FetchproofError(f"cannot read {what} as JSON, JSON Lines or CSV: {claim.problem}")
    return ParsedClaim(claim.value, tuple(f"Reading the claim: {repair}." for repair in claim.repairs), claim.doubts)


def _is_json_line(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict | list)
    except (ValueError, RecursionError):
        return False


def _json_lines(lines: list[tuple[int, str]], what: str) -> ParsedClaim:
    records, doubts = [], {}
    for index, (number, line) in enumerate(lines):
        claim = read_claim(line)
        if claim.problem or not _is_json_line(line):
            raise FetchproofError(f"line {number} of {what} is not one whole JSON value; mend or remove that line")
        records.append(claim.value)
        doubts.update({f"/{index}{pointer}": why for pointer, why in claim.doubts.items()})
    return ParsedClaim(records, doubts=doubts)
