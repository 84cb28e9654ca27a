"""A claim from CSV or TSV, as a program or a spreadsheet saves it."""

import re
from decimal import Decimal
from itertools import islice, zip_longest

from fetchproof.data_files import lines_of
from fetchproof.errors import FetchproofError
from fetchproof.replies.stance import is_plain_absence
from fetchproof.values.codes import is_code
from fetchproof.values.found import magnitude
from fetchproof.values.scanning import read
from fetchproof.values.urls import is_url
from fetchproof.verification.evidence.kinds.delimited import Row, table_rows
from fetchproof.verification.vocabulary import meaning_of, words_of

Record = dict[str, str | None]

# How far down the header may be, and how many rows show what a column holds.
_TOP_ROWS = 12
_LONGEST_NAME = 60
_COLUMN_WORDS = frozenset(word for line in lines_of(__package__, "column_words.txt") for word in line.split())
_UNIT = re.compile(r"[^\d]{1,12}")
_YEAR = re.compile(r"(?:19|20)\d\d")
# `address2` and `co2` are names of columns; `KT-204` is a code.
_CODE_SIGN = re.compile(r"\d{3}|[A-Z]-\d")
_TOTAL = re.compile(r"(?:grand )?total[se]?|totaal|summ?[ae]?|gesamt|somme|итого|合計", re.IGNORECASE)


def looks_like_a_table(text: str) -> bool:
    """Whether a text that has no file name is CSV, and not JSON or prose."""
    if re.match(r"[^\n]*[{\[`<]", text.lstrip()) or re.search(r"^ *[{\[`]", text, re.MULTILINE):
        return False
    rows = list(islice(table_rows(text), _TOP_ROWS))
    if len(rows) < 2:
        return False
    header, below = (rows[_header_index(rows) :] + rows)[:2]
    are_names = all(len(name) < _LONGEST_NAME and not name.endswith((".", ":", "!")) for name in header.cells)
    return are_names and len(below.cells) == len(header.cells) > 1


def read_table(text: str, what: str) -> tuple[list[Record], tuple[str, ...]]:
    """One object for each row, and a note on each row that was taken for something else."""
    rows = list(table_rows(text))
    if not rows:
        raise FetchproofError(f"{what} is empty")
    top = _header_index(rows[:_TOP_ROWS])
    header = rows[top].cells
    if rows[top + 1 :] and _continues(header, rows[top + 1].cells):
        top += 1
        header = [lower or upper for upper, lower in zip_longest(header, rows[top].cells, fillvalue="")]
    _check_header(Row(rows[top].line, header), rows[top + 1 : top + _TOP_ROWS], what)
    records = [_record(header, row, what) for row in rows[top + 1 :]]
    notes = [f"took line {rows[top].line} as the header"] if top else []
    if records and _gives_units(records[0], records[1:]):
        notes.append(f"left out line {rows[top + 1].line}, which gives units")
        records.pop(0)
    if records and _gives_totals(records[-1], records[:-1]):
        notes.append(f"left out line {rows[-1].line}, which adds up the others")
        records.pop()
    return records, tuple(f"Reading the claim: {note}." for note in notes)


def _kind(cell: str) -> str | None:
    """What a cell holds, unless that is words."""
    if readings := read(cell):
        return "year" if _YEAR.fullmatch(cell) else type(readings[0]).__name__
    return "address" if is_url(cell) else "code" if is_code(cell) and _CODE_SIGN.search(cell) else None


def _has_data(row: Row) -> bool:
    return any(map(_kind, row.cells))


def _header_index(rows: list[Row]) -> int:
    """Past the titles: rows that are mostly empty, and short rows above a full row of names."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    full = [at for at, count in enumerate(filled) if count > min(1, max(filled) - 1) and 2 * count > max(filled)]
    for at in full[1:]:
        above = [row for row in full if row < at]
        are_titles = all(
            len(rows[row].cells) < len(rows[at].cells) or (filled[row] == 2 and _has_data(rows[row])) for row in above
        )
        if _has_data(rows[at]) or not rows[at + 1 :]:
            continue
        is_set_off = rows[at].line > rows[at - 1].line + 1 and _has_data(rows[at + 1])
        if are_titles or (is_set_off and filled[at - 1] == 2 and rows[at + 1].line == rows[at].line + 1):
            return at
    return full[0]


def _continues(header: list[str], row: list[str]) -> bool:
    """Whether the header only names groups of columns, and the row under it the columns."""
    fills_a_gap = any(cell and not name for name, cell in zip(header[1:], row[1:], strict=False))
    return fills_a_gap and not any(map(_kind, row))


def _check_header(header: Row, below: list[Row], what: str) -> None:
    for at, name in enumerate(header.cells):
        column = _column(below, at)
        kind = _kind(name)
        # A header that is repeated whole comes from joining two files.
        is_repeated = name in column and not any(row.cells == header.cells for row in below)
        if is_repeated or (kind and (kind in map(_kind, column) or not below)):
            raise FetchproofError(
                f"{what} seems to have no header: line {header.line} holds {name!r}, a value like those of a record; "
                "add a first line that names the columns"
            )
        if name and name in header.cells[:at]:
            raise FetchproofError(f"{what} has two columns named {name!r}; rename one")
    if below and not any(_is_a_name(name, _column(below, at)) for at, name in enumerate(header.cells)):
        raise FetchproofError(
            f"{what} seems to have no header: line {header.line} looks like the lines below it; add a first line "
            "that names the columns, or if that is one, write a name in it as a key, such as first_name"
        )


def _column(rows: list[Row], at: int) -> list[str]:
    return [cell for row in rows for cell in row.cells[at : at + 1] if cell]


def _is_a_name(cell: str, column: list[str]) -> bool:
    """Whether it is a common field's name, or unlike the values under it: words over numbers, a key over words."""
    if is_plain_absence(cell) or _kind(cell) not in (None, "year"):
        return False
    values = [value for value in column if not is_plain_absence(value)]
    is_unlike = _kind(cell) not in map(_kind, values) or (_is_key(cell) and not any(map(_is_key, values)))
    is_known = meaning_of(cell, is_key=True).is_exact or not _COLUMN_WORDS.isdisjoint(words_of(cell)[-1:])
    return (is_unlike and bool(values)) or is_known


def _is_key(cell: str) -> bool:
    return cell[0].islower() or "_" in cell


def _record(header: list[str], row: Row, what: str) -> Record:
    if any(row.cells[len(header) :]):
        raise FetchproofError(
            f"line {row.line} of {what} has more cells than the header; quote cells that hold a comma"
        )
    # A column without a name is a spreadsheet's margin or a data frame's index.
    return {name: cell or None for name, cell in zip_longest(header, row.cells) if name}


def _number(cell: str | None) -> Decimal | None:
    return next(map(magnitude, read(cell or "")), None)


def _numbers(records: list[Record], name: str) -> list[Decimal]:
    """The numbers of a column that holds nothing else."""
    found = [_number(record[name]) for record in records if record[name]]
    return [] if None in found else [number or Decimal() for number in found]


def _gives_units(record: Record, below: list[Record]) -> bool:
    """Short words over columns of numbers, and nothing over the others."""
    filled = {name: cell for name, cell in record.items() if cell}
    return 0 < len(filled) < len(record) and all(
        _UNIT.fullmatch(cell) and not is_plain_absence(cell) and _numbers(below, name) for name, cell in filled.items()
    )


def _gives_totals(record: Record, above: list[Record]) -> bool:
    """It says so, and it adds up. Any other row is judged like the rest."""
    label = next(filter(None, record.values()), "")
    return bool(_TOTAL.fullmatch(label.rstrip(":"))) and any(
        (total := _number(cell)) and (parts := _numbers(above, name)) and abs(sum(parts) - total) * 100 < 1
        for name, cell in record.items()
    )
