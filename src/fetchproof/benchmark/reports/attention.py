"""Which fields a report shows first, and keeps when it must shorten."""

from collections.abc import Iterable

from fetchproof.formats.score import UNANCHORED, FieldScore
from fetchproof.formats.verification import FieldCheck


def is_fault(field: FieldScore) -> bool:
    return field.verdict != "grounded" and not (field.verdict == "abstained" and field.earned)


def gravest_first(fields: Iterable[FieldScore]) -> list[FieldScore]:
    """Only the faults, with the unanchored ones first."""
    return sorted(filter(is_fault, fields), key=lambda field: field.verdict not in UNANCHORED)


def is_wrong(field: FieldCheck) -> bool:
    if field.citation not in (None, "holds") or (field.sentinel and field.verdict != "abstained"):
        return True
    return field.verdict in ("misattributed", "unsupported")


def needs_a_look(field: FieldCheck) -> bool:
    return is_wrong(field) or field.verdict == "unclear"
