"""Which fields a report shows first, and keeps when it must shorten."""

from fetchproof.records.score import FieldScore
from fetchproof.records.verification import FieldCheck


def is_fault(field: FieldScore) -> bool:
    return field.verdict != "grounded" and not (field.verdict == "abstained" and field.earned)


def needs_a_look(field: FieldCheck) -> bool:
    if field.citation not in (None, "holds") or (field.sentinel and field.verdict != "abstained"):
        return True
    return field.verdict in ("misattributed", "unsupported", "unclear")
