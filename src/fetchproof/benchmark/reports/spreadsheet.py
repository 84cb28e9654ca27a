"""`report.csv`, with a row for each subject, task and prompt style, and `fields.csv`, with one for each field."""

import csv
import io
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from typing import get_args

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from fetchproof.benchmark.reports.observations import role_of
from fetchproof.benchmark.reports.study import Study
from fetchproof.benchmark.reports.tally import STREAKS
from fetchproof.formats.hits import TWINS
from fetchproof.formats.score import VERDICTS, Citation
from fetchproof.formats.summary import Cell, Summary
from fetchproof.text import printable

_STARTS_A_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_OF_A_TRIAL = ("trial", "subject", "task", "style", "size", "twin", "number", "scripted", "result")
_OF_A_FIELD = ("verdict", "cause", "earned", "due", "guessable", "warned", "citation")
_COUNTS = ("trials", "errors", "unanswered", "undetermined", "missing", "half_pairs", "earned_nulls", "blind_nulls")


def render(summary: Summary) -> str:
    rows = [_row(cell, summary) for cell in summary.cells]
    return _csv(rows[0], (row.values() for row in rows))


def render_fields(study: Study) -> str:
    return _csv((*_OF_A_TRIAL, "pointer", "role", *_OF_A_FIELD, "claimed", "expected"), _fields(study))


def _csv(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(chain([columns], rows))
    return text.getvalue()


def _fields(study: Study) -> Iterator[tuple[object, ...]]:
    for entrant, unit, half in study.trials():
        spec, names = half.trial.spec, map(_as_text, (half.address, entrant.name, unit.site.task))
        trial = (*names, unit.style, unit.site.size, spec.setting.twin, spec.index, entrant.scripted, half.result)
        for field in half.score().fields if half.result else ():
            figures = (getattr(field, name) for name in _OF_A_FIELD)
            values = _as_json(field.claimed) * (field.verdict != "omitted"), _as_json(field.expected)
            yield *trial, _as_text(field.pointer), _as_text(role_of(field)), *figures, *values


def _as_json(value: object) -> str:
    """No JSON text opens a formula, once no semicolon in it can split the cell."""
    return msgspec.json.encode(value).decode().replace(";", "\\u003b")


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
    row |= _flat("silent_errors", cell.silent_errors) | _flat("needless_warnings", cell.needless_warnings)
    return row | {f"{name}_total": cell.effort[name].total if cell.effort else None for name in summary.effort}


def _flat(name: str, record: Struct) -> dict[str, object]:
    return {f"{name}_{part}": value for part, value in asdict(record).items() if part not in ("tasks", "task_mean")}


@lru_cache(maxsize=4096)
def _as_text(text: str) -> str:
    """Keep a spreadsheet from running a name as a formula, also where it splits cells at semicolons."""
    parts = " ".join(printable(text).split()).split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(_STARTS_A_FORMULA) else part for part in parts)
