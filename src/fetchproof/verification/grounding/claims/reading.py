"""A claim from text: JSON, JSON Lines, CSV or a model's raw reply."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json
from fetchproof.replies.claims import read_claim
from fetchproof.text import MEBIBYTE, decode_text, read_bytes
from fetchproof.verification.grounding.claims.tables import looks_like_a_table, read_table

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
    data = read_bytes(path, "claim", MAX_CLAIM_BYTES)
    is_table = path.suffix.lower() in _TABLE_SUFFIXES
    try:
        return parse_claim(decode_text(data), f"the claim {path}", is_table=is_table)
    except UnicodeDecodeError as error:
        if not is_table or b"\0" in data:
            raise FetchproofError(f"the claim {path} is not UTF-8 or UTF-16 text; save it as UTF-8") from error
    table = parse_claim(data.decode("cp1252", "replace"), f"the claim {path}", is_table=True)
    return ParsedClaim(table.value, (*table.notes, "The claim is not UTF-8; it was read as Windows-1252."))


def parse_claim(text: str, what: str, *, is_table: bool = False) -> ParsedClaim:
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    fenced = _FENCED.search(text) if text.count("```") == 2 else None
    if fenced and (is_table or fenced[1].lower() in ("csv", "tsv", "jsonl", "ndjson")):
        text, is_table = fenced[2], is_table or fenced[1].lower().endswith("sv")
    if is_table:
        return ParsedClaim(*read_table(text, what))
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) > 1 and _is_json_line(lines[0][1]) and lines[1][1].lstrip().startswith(("{", "[")):
        return _json_lines(lines, what)
    if looks_like_a_table([line for _, line in lines]):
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
