"""A claim from text: JSON, JSON Lines, CSV or a model's raw reply."""

import csv
import io
import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from fetchproof.answers.claims import read_claim
from fetchproof.errors import FetchproofError
from fetchproof.records.storage import Json
from fetchproof.text import MEBIBYTE, decode_text, read_bytes

MAX_CLAIM_BYTES = 256 * MEBIBYTE

_DELIMITERS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_FENCED = re.compile(r"^```(\w*) *\n(.*)^```", re.DOTALL | re.MULTILINE)
_MOST_TITLE_ROWS = 10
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
        return _table(text, what)
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) > 1 and _is_json_line(lines[0][1]) and lines[1][1].lstrip().startswith(("{", "[")):
        return _json_lines(lines, what)
    if _looks_like_a_table([line for _, line in lines]):
        return _table(text, what)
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


def _looks_like_a_table(lines: list[str]) -> bool:
    if len(lines) < 2 or any(sign in lines[0] for sign in "{[`<") or any(line.lstrip()[0] in "{[`" for line in lines):
        return False
    if _SEPARATOR_LINE.match(lines[0] + "\n"):
        return True
    delimiter = _delimiter("\n".join(lines[:50]))
    header, *rows = _sample("\n".join(lines[:50]), delimiter) or [[]]
    is_header = len(header) > 1 and all(len(name) < 60 and not name.endswith((".", ":", "!")) for name in header)
    return is_header and bool(rows) and len(rows[0]) == len(header)


def _sample(text: str, delimiter: str) -> list[list[str]]:
    try:
        return [row for row in csv.reader(io.StringIO(text[: 1 << 16]), delimiter=delimiter) if any(row)][:50]
    except csv.Error:
        return []


def _delimiter(text: str) -> str:
    """The one that gives the most rows of the same width. Decimal commas give rows wider than their header."""

    def fit(delimiter: str) -> tuple[int, int]:
        widths = [len(row) for row in _sample(text, delimiter)]
        width = next((width for width in widths[:_MOST_TITLE_ROWS] if width > 1), 0)
        return widths.count(width), width

    return max(_DELIMITERS, key=fit)


def _table(text: str, what: str) -> ParsedClaim:
    stated = _SEPARATOR_LINE.match(text)
    body = text[stated.end() :] if stated else text
    csv.field_size_limit(max(csv.field_size_limit(), len(body)))
    reader = csv.reader(io.StringIO(body), delimiter=stated[1] if stated else _delimiter(body), skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if any(map(str.strip, row))]
    except csv.Error as error:
        raise FetchproofError(f"line {reader.line_num} of {what} is not valid CSV: {error}") from error
    if not rows:
        raise FetchproofError(f"{what} is empty")
    filled = [sum(map(bool, row)) for _, row in rows[:_MOST_TITLE_ROWS]]
    top = next(at for at, count in enumerate(filled) if count > min(1, max(filled) - 1) and 2 * count > max(filled))
    header = rows[top][1]
    if twice := next((name for at, name in enumerate(header) if name and name in header[:at]), None):
        raise FetchproofError(f"{what} has two columns named {twice!r}; rename one")
    notes = (f"Reading the claim: took line {rows[top][0]} as the header.",) if top else ()
    return ParsedClaim([_record(header, row, number, what) for number, row in rows[top + 1 :]], notes)


def _record(header: list[str], row: list[str], number: int, what: str) -> dict[str, str | None]:
    if any(row[len(header) :]):
        raise FetchproofError(f"line {number} of {what} has more cells than the header; quote cells that hold a comma")
    # A column without a name is a spreadsheet's margin or a data frame's index.
    return {name: cell or None for name, cell in zip(header, row + [""] * len(header), strict=False) if name}
