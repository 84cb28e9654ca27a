"""Rows of cells to HTML. Sheets, CSV, PDF and Word do not say which row is the header, so that is found here."""

import re
from collections import Counter
from collections.abc import Iterable
from html import escape
from itertools import groupby, pairwise, zip_longest

from fetchproof.verification.evidence.limits import check_parts

# A year may head a column.
_NUMBER = re.compile(r"(?!(?:19|20)\d\d$)\W{0,4}\d[\d\W]*")
_DIGIT = re.compile(r"\d")
_MOST_TITLE_ROWS = 10


class Formatted(str):
    """A cell as a person sees it. A program that reads the file gets `stored`: 0.15 for 15%."""

    stored = ""


class Tables:
    """The tables of one document. One that goes on after an empty row or a page's end keeps its header."""

    def __init__(self) -> None:
        self.header: list[str] = []
        self._cells = 0

    def html(self, grid: Iterable[list[str]]) -> str:
        """A merged cell comes repeated in each place that it covers."""
        return "".join(self._block(list(rows)) for is_filled, rows in groupby(grid, self._count) if is_filled)

    def _count(self, row: list[str]) -> bool:
        self._cells += len(row)
        check_parts(self._cells)
        return any(row)

    def _block(self, rows: list[list[str]]) -> str:
        if all(len(_distinct(row)) == 1 for row in rows):
            return _paragraphs(rows)
        widths = Counter(width for row in rows if (width := sum(map(bool, row))) > 1)
        usual = max(widths, key=lambda width: (widths[width], width))
        start = next((number for number, row in enumerate(rows) if _is_full(row, usual)), 0)
        if start < _MOST_TITLE_ROWS and self._is_header(rows[start], rows[start + 1 : start + 4], usual):
            titles, self.header, rows = rows[:start], rows[start], rows[start + 1 :]
            # Under a cell that spans columns, the next row names them: "Price net", "Price gross".
            if any(a and a == b for a, b in pairwise(self.header)) and not any(map(_NUMBER.fullmatch, rows[0])):
                self.header = [" ".join(_distinct(pair)) for pair in zip_longest(self.header, rows.pop(0))]
        else:
            titles, self.header = [], self.header if len(self.header) == max(map(len, rows)) else []
        head = f"<thead>{_row(self.header, 'th')}</thead>" if self.header else ""
        return f"{_paragraphs(titles)}<table>{head}\n{''.join(_row(row, 'td') for row in rows)}</table>\n"

    def _is_header(self, row: list[str], below: list[list[str]], width: int) -> bool:
        if not below or any(map(_NUMBER.fullmatch, row)):
            return False
        # Two columns are as often labels beside their values, and a later table as often the rest of the last.
        if row == self.header or (width > 2 and len(row) != len(self.header)):
            return True
        return any(
            not _DIGIT.search(top) and all(map(_DIGIT.search, rest)) for top, *rest in zip(row, *below, strict=False)
        )


def section(location: str, html: str) -> str:
    return f'<section data-location="{escape(location)}">\n{html}</section>\n' if html else ""


def _is_full(row: list[str], usual: int) -> bool:
    """Unlike a title. A header may leave one cell empty, such as the corner above the rows' names."""
    return len(_distinct(row)) > 1 and sum(map(bool, row)) >= usual - (
        usual > 3 or sum(map(bool, row[1:])) == usual - 1
    )


def _distinct(row: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, row)))


def _paragraphs(rows: list[list[str]]) -> str:
    return "".join(f"<p>{escape(' '.join(_distinct(row)))}</p>\n" for row in rows)


def _row(cells: list[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{_cell(cell)}</{tag}>" for cell in cells) + "</tr>\n"


def _cell(text: str) -> str:
    return f'<data value="{text.stored}">{escape(text)}</data>' if isinstance(text, Formatted) else escape(text)
