"""CSV and TSV. The `csv` module refuses a long cell unless its limit is raised for the whole process."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from fetchproof.verification.evidence.kinds.grid import Tables

_DELIMITERS = ",;\t|"
_STATED_DELIMITER = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)
# Enough rows to outnumber any titles above them.
_SAMPLED_ROWS = 50
_SAMPLED_CHARACTERS = 1 << 20
_ROWS_OF_ONE_WIDTH = 20


class Row(NamedTuple):
    line: int
    cells: list[str]


def table_rows(text: str, delimiter: str | None = None) -> Iterator[Row]:
    """The rows that are not empty, with their cells trimmed. The delimiter is found where it is not given."""
    stated = _STATED_DELIMITER.match(text)
    mark = re.escape(stated[1] if stated else delimiter or _delimiter_of(text))
    cell = re.compile(rf' *+(?:"([^"]*+(?:""[^"]*+)*)")?([^{mark}\n]*+)({mark})?(?(3)|\n?)')
    first = line = 2 if stated else 1
    cells = []
    for quoted, bare, goes_on in (found.groups("") for found in cell.finditer(text, stated.end() if stated else 0)):
        cells.append((quoted.replace('""', '"') + bare).strip())
        line += quoted.count("\n")
        if not goes_on:
            if any(cells):
                yield Row(first, cells)
            first = line = line + 1
            cells = []


def _delimiter_of(text: str) -> str:
    """The one that gives the most rows of one width. Decimal commas fit the records, but not their header."""

    def fit(delimiter: str) -> tuple[int, int]:
        rows = islice(table_rows(text[:_SAMPLED_CHARACTERS], delimiter), _SAMPLED_ROWS)
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return max(_DELIMITERS, key=fit)


def is_table(text: str) -> bool:
    """For text with no type or name. Prose has commas too, but with a space after them."""
    delimiter = _delimiter_of(text)
    widths = [len(row.cells) for row in islice(table_rows(text, delimiter), _ROWS_OF_ONE_WIDTH)]
    return len(widths) > 1 and min(widths) == max(widths) > 1 and f"{delimiter} " not in text.partition("\n")[0]


def to_html(text: str) -> str:
    return Tables().html(row.cells for row in table_rows(text if "\n" in text else text.replace("\r", "\n")))
