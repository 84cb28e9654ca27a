"""Faults as a short list for a model. Whatever a page or a claim says is quoted, cut short, and kept on one line."""

import json
from collections.abc import Sequence

from fetchproof.formats.verification import RECORD_NOT_FOUND, FieldCheck
from fetchproof.text import printable
from fetchproof.verification.guard.redaction import Redactor

_MOST_LINES = 15
_MOST_OF_A_RECORD = 3
_LONGEST_VALUE = 80
"""Enough for a name or a price, and little room for an instruction."""
_LONGEST_URL = 200


def fault_lines(fields: Sequence[FieldCheck], command: str = "") -> list[str]:
    """`command` shows them all."""
    findings: dict[str, list[FieldCheck]] = {}
    for field in fields:
        if field.is_fault:
            findings.setdefault(field.record if field.rule == RECORD_NOT_FOUND else field.pointer, []).append(field)
    lines = [
        f"- {', '.join(map(_claim, found[:_MOST_OF_A_RECORD]))}; {_finding(found[0])}"
        for found in list(findings.values())[:_MOST_LINES]
    ]
    if more := len(findings) - len(lines):
        lines.append(f"- and {more:,} more" + (f"; to see all: {command}" if command else ""))
    urls = list(dict.fromkeys(field.url for field in fields if field.url and field.verdict == "supported"))
    if lines and urls:
        lines.append(
            f"The rest was found at {_shown(urls[0])}" + (f" and {len(urls) - 1:,} more." if urls[1:] else ".")
        )
    return lines


def quoted(value: object, longest: int = _LONGEST_VALUE) -> str:
    if isinstance(value, str):
        value = " ".join(value.split())
        value = value if len(value) <= longest else f"{value[:longest]}…"
    # Agents frame a hook's text with tags, which a page must not close.
    return printable(json.dumps(value, ensure_ascii=False, default=str)).replace("<", "\\u003c")


def _claim(field: FieldCheck) -> str:
    return f"{quoted(field.pointer)}: claimed {quoted(field.claimed)}"


def _shown(url: str) -> str:
    return quoted(Redactor().url(url), _LONGEST_URL)


def _finding(field: FieldCheck) -> str:
    if field.rule == RECORD_NOT_FOUND:
        return "no fetched page has this record"
    url = field.nearest_at.url if field.nearest_at else field.url
    where = f" at {_shown(url)}" if url else ""
    source = "a summary of the page" if field.second_hand else "the page"
    if field.nearest is not None:
        return f"{field.verdict}: {source} gives {quoted(field.nearest)}{where}"
    return "not found in the fetched pages" if field.verdict == "unsupported" else f"{field.verdict}{where}"
