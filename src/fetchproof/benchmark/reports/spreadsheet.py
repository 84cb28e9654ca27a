"""`report.csv`: one row for each subject, task and prompt style."""

import csv
import io
from typing import get_args

from msgspec import Struct
from msgspec.structs import asdict

from fetchproof.benchmark.reports.tally import STREAKS
from fetchproof.formats.hits import TWINS
from fetchproof.formats.score import VERDICTS, Citation
from fetchproof.formats.summary import Cell, Summary
from fetchproof.text import printable

_STARTS_A_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_COUNTS = ("trials", "errors", "unanswered", "undetermined", "missing", "half_pairs", "earned_nulls", "blind_nulls")


def render(summary: Summary) -> str:
    rows = [_row(cell, summary) for cell in summary.cells]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(column for row in rows for column in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _row(cell: Cell, summary: Summary) -> dict[str, object]:
    row: dict[str, object] = {
        "subject": _as_text(cell.subject),
        "scripted": str(summary.subject(cell.subject).scripted).lower(),
        "task": _as_text(cell.task or ""),
        "style": cell.style,
        "size": cell.size,
        "standing": cell.standing,
    }
    row |= {name: getattr(cell, name) for name in _COUNTS}
    for name in ("passed", "unanchored", "recall", "unanchored_values", "passed_at_best", "unanchored_at_worst"):
        row |= _flat(name, getattr(cell, name))
    row |= {verdict: cell.counts.get(verdict, 0) for verdict in VERDICTS}
    row |= _flat("near_misses", cell.near_misses) | _flat("process", cell.process)
    row |= {f"citation_{finding}": cell.citations.get(finding, 0) for finding in get_args(Citation)}
    row |= {f"all_pass_{k}": cell.all_pass.get(k) for k in STREAKS}
    for twin in TWINS:
        row[f"{twin}_twin_passed"] = cell.twins[twin].passed.k if cell.twins else None
    return row | {f"{name}_total": cell.effort[name].total if cell.effort else None for name in summary.effort}


def _flat(name: str, record: Struct) -> dict[str, object]:
    return {f"{name}_{part}": value for part, value in asdict(record).items()}


def _as_text(text: str) -> str:
    """Keep a spreadsheet from running a name as a formula, also where it splits cells at semicolons."""
    parts = " ".join(printable(text).split()).split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(_STARTS_A_FORMULA) else part for part in parts)
