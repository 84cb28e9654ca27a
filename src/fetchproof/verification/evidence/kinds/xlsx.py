"""Excel workbooks, with each cell as a reader sees it."""

import re
from collections.abc import Iterator
from datetime import datetime, time
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import IO, Any

import openpyxl
from openpyxl.utils import range_boundaries

from fetchproof.verification.evidence.kinds.grid import Formatted, Tables, section

_UNCOMPUTED = "formulas that no program has computed yet (open the workbook and save it)"
_NO_RESULT = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>')
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
_NUMBER_FORMAT = re.compile(r"([^#0]*)([#0,]+)(?:\.([#0]+))?([^#0]*)")
_EXCEL_DIGITS = Context(15, ROUND_HALF_UP)


def to_html(file: IO[bytes]) -> tuple[str, str | None]:
    html, problem = [], None
    for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
        # In the mode that streams, openpyxl shows neither merged cells nor which cells are formulas.
        source = sheet._get_source().read()
        problem = _UNCOMPUTED if _NO_RESULT.search(source) else problem
        merged = [range_boundaries(found.decode()) for found in _MERGED.findall(source)]
        html.append(section(f"sheet {sheet.title}", Tables().html(_rows(sheet, merged))))
    return "".join(html), problem


def _rows(sheet: Any, merged: list[tuple[int, int, int, int]]) -> Iterator[list[str]]:
    sheet.reset_dimensions()
    rows = [{n: text for n, cell in enumerate(row, 1) if (text := _shown(cell))} for row in sheet.iter_rows()]
    columns = sorted({column for row in rows for column in row})
    for left, top, right, bottom in merged:
        for row in rows[top - 1 : bottom]:
            row.update({column: rows[top - 1].get(left, "") for column in columns if left <= column <= right})
    return ([row.get(column, "") for column in columns] if row else [] for row in rows)


def _shown(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case bool(value):
            return str(value).upper()
        case datetime() as value if value.time() == time():
            return value.date().isoformat()
        case int(value) | float(value):
            return _number(_EXCEL_DIGITS.create_decimal(repr(value)).normalize(), cell.number_format or "")
    return str(cell.value).strip()


def _number(value: Decimal, number_format: str) -> str:
    """With its unit and leading zeros, and no grouping."""
    plain = _LITERAL.sub(lambda found: found[1] or found[2] or found[3] or "", number_format.partition(";")[0])
    if not (parts := _NUMBER_FORMAT.fullmatch(plain)) or parts[2].endswith(","):
        return f"{value:f}"
    before, whole, fraction, after = parts.groups("")
    scaled = value.scaleb(2) if "%" in re.sub(r'"[^"]*"|\\.', "", number_format) else value
    rounded = (scaled.scaleb(len(fraction)).to_integral_value(ROUND_HALF_UP)).scaleb(-len(fraction))
    width = whole.count("0") + len(fraction) + bool(fraction)
    shown = f"{'-' * (value < 0)}{before}{abs(rounded):0{width or 1}.{len(fraction)}f}{after}".strip()
    formatted = Formatted(shown)
    formatted.stored = f"{value:f}"
    return shown if rounded == value else formatted
