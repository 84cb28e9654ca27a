"""A claim from CSV or TSV, as a program or a spreadsheet saves it."""

import csv
import io
import re
from decimal import Decimal
from itertools import zip_longest

from fetchproof.errors import FetchproofError
from fetchproof.replies.numbers import read_amount
from fetchproof.replies.stance import is_plain_absence
from fetchproof.verification.grounding.words import listed

Row = dict[str, str | None]

_DELIMITERS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_MOST_TITLE_ROWS = 10
_UNIT = re.compile(r"[^\d]{1,12}")


def looks_like_a_table(lines: list[str]) -> bool:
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


def read_table(text: str, what: str) -> tuple[list[Row], tuple[str, ...]]:
    """One object for each row, and a note on each row that was taken for something else."""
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
    if rows[top + 1 :] and _continues(header, rows[top + 1][1]):
        top += 1
        header = [lower or upper for upper, lower in zip_longest(header, rows[top][1], fillvalue="")]
    if twice := next((name for at, name in enumerate(header) if name and name in header[:at]), None):
        raise FetchproofError(f"{what} has two columns named {twice!r}; rename one")
    records = [_record(header, row, number, what) for number, row in rows[top + 1 :]]
    notes = [f"took line {rows[top][0]} as the header"] if top else []
    if records and _gives_units(records[0], records[1:]):
        notes.append(f"left out line {rows[top + 1][0]}, which gives units")
        records.pop(0)
    if records and _gives_totals(records[-1], records[:-1]):
        notes.append(f"left out line {rows[-1][0]}, which adds up the others")
        records.pop()
    return records, tuple(f"Reading the claim: {note}." for note in notes)


def _continues(header: list[str], row: list[str]) -> bool:
    """Whether the header only names groups of columns, and the row under it the columns."""
    fills_a_gap = any(cell and not name for name, cell in zip(header[1:], row[1:], strict=False))
    return fills_a_gap and not any(map(read_amount, row))


def _record(header: list[str], row: list[str], number: int, what: str) -> Row:
    if any(row[len(header) :]):
        raise FetchproofError(f"line {number} of {what} has more cells than the header; quote cells that hold a comma")
    # A column without a name is a spreadsheet's margin or a data frame's index.
    return {name: cell or None for name, cell in zip(header, row + [""] * len(header), strict=False) if name}


def _amounts(rows: list[Row], name: str) -> list[Decimal]:
    """The numbers of a column that holds nothing else."""
    found = [read_amount(row[name]) for row in rows if row[name]]
    return [amount.number for amount in found if amount] if all(found) else []


def _gives_units(row: Row, below: list[Row]) -> bool:
    """Short words over columns of numbers, and nothing over the others."""
    filled = {name: cell for name, cell in row.items() if cell}
    return 0 < len(filled) < len(row) and all(
        _UNIT.fullmatch(cell) and not is_plain_absence(cell) and _amounts(below, name) for name, cell in filled.items()
    )


def _gives_totals(row: Row, above: list[Row]) -> bool:
    """It says so, and it adds up. Any other row is judged like the rest."""
    label, *_ = [cell for cell in row.values() if cell] or [""]
    return label.lower().rstrip(":") in listed("total") and any(
        (total := read_amount(cell)) and (parts := _amounts(above, name)) and abs(sum(parts) - total.number) * 100 < 1
        for name, cell in row.items()
    )
