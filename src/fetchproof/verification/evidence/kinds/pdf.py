"""The text layer of a PDF: headings, paragraphs, and tables with or without lines."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from io import BytesIO
from itertools import groupby, pairwise
from statistics import median
from typing import Any

import pdfplumber
from pdfplumber.page import Page
from pdfplumber.table import Table

from fetchproof.verification.evidence.kinds.binary import DAMAGED
from fetchproof.verification.evidence.kinds.grid import Tables, section
from fetchproof.verification.evidence.limits import MAX_PDF_PAGES, too_large

_Box = dict[str, Any]
"""pdfplumber's: `text`, `x0`, `x1`, `top`, `bottom` and `height`."""

_SCANNED = "scanned PDF pages, which have no text layer (run OCR on them first)"
_STAMP_CHARACTERS = 80
"""A scan may carry a page number or a stamp as text."""
_COLUMN_GAP, _STRETCHED, _LINE_GAP, _HEADING_SIZE = 0.8, 2.5, 0.7, 1.15
"""In heights of the text: more than a space; and than a justified one; less than between paragraphs; a heading."""
_SAME_POINTS = 0.1
_TRAILER_BYTES = 16384
_BULLETS = ("•", "·", "▪", "\uf0b7")
# A short line, or one before a label or a bullet, ends where its author meant it to.
_MEANT_BREAK = re.compile(r"(?m)^(.{0,35})\n|\n(?=[^:\n]{1,25}: |[•·*–-] |\d+[.)] )")
_HYPHENATION = re.compile(r"(?<=[a-zà-ÿ])-\n(?=[a-zà-ÿ])|(?<=\w-)\n")


@contextmanager
def _quietly() -> Iterator[None]:
    """Without a handler, Python prints pdfminer's remarks on sloppy files to stderr."""
    logging.getLogger("pdfminer").addHandler(handler := logging.NullHandler())
    try:
        yield
    finally:
        logging.getLogger("pdfminer").removeHandler(handler)


def to_html(file: BytesIO) -> tuple[str, str | None]:
    # pdfminer reads what it can of a file that is cut off, and says nothing.
    html, problem, tables = [], None if b"%%EOF" in file.getvalue()[-_TRAILER_BYTES:] else DAMAGED, Tables()
    with _quietly(), pdfplumber.open(file) as document:
        if len(document.pages) > MAX_PDF_PAGES:
            raise too_large()
        for page in document.pages:
            problem = _SCANNED if _is_scanned(page) else problem
            html.append(section(f"page {page.page_number}", "".join(_blocks(page, tables))))
            page.close()
    return "".join(html), problem


def _is_scanned(page: Page) -> bool:
    letters = sum(not character["text"].startswith("(cid:") for character in page.chars)
    if not letters:
        return bool(page.images or page.curves or page.chars)
    covered = sum(image["width"] * image["height"] for image in page.images)
    return letters < _STAMP_CHARACTERS and covered > page.width * page.height / 2


def _blocks(page: Page, tables: Tables) -> Iterator[str]:
    """In the order of drawing, which keeps the columns of an article apart."""
    words = page.extract_words(use_text_flow=True, x_tolerance_ratio=0.15)
    ruled = [table for table in page.find_tables() if len(table.rows) > 1 and len(table.columns) > 1]
    body_size, done = median([word["height"] for word in words] or [0]), set()
    for table, inside in groupby(words, lambda word: next((t for t in ruled if _is_in(word, t.bbox)), None)):
        if not table:
            for is_table, group in groupby(_rows(_paragraphs(_phrases(list(inside)))), lambda row: len(row) > 1):
                rows = list(group)
                yield from [tables.html(_grid(rows))] if is_table else (_text(row[0], body_size) for row in rows)
        elif table not in done:
            done.add(table)
            yield tables.html(_ruled_grid(table))


def _ruled_grid(table: Table) -> list[list[str]]:
    """pdfplumber gives None for a place that a merged cell covers, from the left or from above."""
    grid, lefts = [], [column.bbox[0] for column in table.columns]
    above = [""] * len(lefts)
    for row, texts in zip(table.rows, table.extract(x_tolerance_ratio=0.15), strict=True):
        cells: list[str] = []
        reach = -1.0
        for cell, text, left, upper in zip(row.cells, texts, lefts, above, strict=True):
            cells.append(_one_line(text or "") if cell else cells[-1] if reach > left + 1 else upper)
            reach = cell[2] if cell else reach
        grid.append(above := cells)
    return grid


def _is_in(word: _Box, area: tuple[float, ...]) -> bool:
    return bool(area[0] <= (word["x0"] + word["x1"]) / 2 <= area[2] and area[1] <= word["top"] + 2 <= area[3])


def _is_beside(left: _Box, right: _Box) -> bool:
    return bool(
        right["x0"] >= left["x1"] - 1 and left["top"] < right["bottom"] - 2 and right["top"] < left["bottom"] - 2
    )


def _phrases(words: list[_Box]) -> list[_Box]:
    """Split at wide gaps. Those of justified text are wide too, but all alike."""
    gaps = [-1, *(right["x0"] - left["x1"] for left, right in pairwise(words)), -1]
    phrases = words[:1]
    for word, before, gap, after in zip(words[1:], gaps, gaps[1:], gaps[2:], strict=False):
        is_even = word["text"][0].isalpha() and min(abs(gap - before), abs(gap - after)) < _SAME_POINTS
        is_justified = is_even or phrases[-1]["text"] in _BULLETS
        if _is_beside(last := phrases[-1], word) and gap < word["height"] * (
            _STRETCHED if is_justified else _COLUMN_GAP
        ):
            last.update(
                text=f"{last['text']} {word['text']}", x1=word["x1"], height=max(last["height"], word["height"])
            )
        else:
            phrases.append(word)
    return phrases


def _paragraphs(phrases: list[_Box]) -> list[_Box]:
    """Join each phrase to the one right above it, unless it starts a table's row."""
    joined = phrases[:1]
    for phrase, following in zip(phrases[1:], [*phrases[2:], None], strict=False):
        last = joined[-1]
        is_below = abs(phrase["top"] - last["bottom"]) < _LINE_GAP * phrase["height"]
        is_like = abs(phrase["height"] - last["height"]) < 1 and phrase["x0"] < last["x1"] and last["x0"] < phrase["x1"]
        starts_a_row = following and _is_beside(phrase, following) and following["top"] > phrase["top"] - 2
        if is_below and is_like and not starts_a_row:
            last.update(
                text=f"{last['text']}\n{phrase['text']}", bottom=phrase["bottom"], x1=max(last["x1"], phrase["x1"])
            )
        else:
            joined.append(phrase)
    return joined


def _rows(boxes: list[_Box]) -> list[list[_Box]]:
    rows: list[list[_Box]] = []
    for box in boxes:
        if not rows or not _is_beside(rows[-1][-1], box):
            rows.append([])
        rows[-1].append(box)
    return rows


def _grid(rows: list[list[_Box]]) -> Iterator[list[str]]:
    """The fullest row gives the columns, and each cell goes to the one that it overlaps most."""
    columns = max(reversed(rows), key=len)
    for row in rows:
        cells = [""] * len(columns)
        for position, box in enumerate(row):
            overlaps = [min(box["x1"], column["x1"]) - max(box["x0"], column["x0"]) for column in columns]
            place = position if len(row) == len(columns) else overlaps.index(max(overlaps))
            cells[place] = _one_line(f"{cells[place]} {box['text']}")
        yield cells


def _text(box: _Box, body_size: float) -> str:
    if box["height"] > _HEADING_SIZE * body_size:
        return f"<h2>{escape(_one_line(box['text']))}</h2>\n"
    lines = _MEANT_BREAK.sub("\\1\f", _HYPHENATION.sub("", box["text"])).split("\f")
    return f"<p>{'<br>'.join(escape(_one_line(line)) for line in lines)}</p>\n"


def _one_line(text: str) -> str:
    return " ".join(_HYPHENATION.sub("", text).split())
