"""From the verdicts to the result: whether it is ok, a sample to check, and what it does not prove."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence

from fetchproof.formats.verification import FieldCheck, Verification
from fetchproof.replies.pointers import matches
from fetchproof.verification.grounding.rules import Rules

_JUDGED = ("supported", "misattributed", "unsupported", "unclear")


def conclude(
    fields: Sequence[FieldCheck], is_value: Sequence[bool], rules: Rules, documents: int, notes: Sequence[str]
) -> Verification:
    """`is_value` tells the fields that hold data from those that hold citations."""
    values = [field for field, holds_data in zip(fields, is_value, strict=True) if holds_data]
    faults = tuple(_faults(fields, values, rules))
    return Verification(
        ok=not faults,
        faults=faults,
        counts=dict(Counter(field.verdict for field in fields)),
        fields=tuple(fields),
        documents=documents,
        sample=_sample(values, rules),
        notes=(*notes, *_caveats(fields, rules, documents)),
    )


def _faults(fields: Sequence[FieldCheck], values: Sequence[FieldCheck], rules: Rules) -> Iterator[str]:
    if filled := [field.pointer for field in values if field.sentinel and field.verdict != "abstained"]:
        yield f"A field that is known to be absent was filled: {_some(filled)}."
    judged = [field for field in values if field.verdict in _JUDGED]
    wrong = sum(field.verdict in ("misattributed", "unsupported") for field in judged)
    if wrong and wrong / len(judged) > rules.max_unsupported:
        allowed = f"; {rules.max_unsupported:.1%} is allowed" if rules.max_unsupported else ""
        yield f"Unsupported or misattributed: {wrong} of {len(judged)} values ({wrong / len(judged):.1%}){allowed}."
    if (supported := sum(field.verdict == "supported" for field in values)) < rules.min_supported:
        yield f"Supported values: {supported}; at least {rules.min_supported} must be."
    if uncited := [field.pointer for field in fields if field.citation == "missing"]:
        yield f"Citations are required, and there is none for {_some(uncited)}."


def _some(pointers: Sequence[str]) -> str:
    return ", ".join(pointers[:3]) + (f" and {len(pointers) - 3} more" if len(pointers) > 3 else "")


def _sample(values: Sequence[FieldCheck], rules: Rules) -> tuple[str, ...]:
    """Ranking by a hash draws the same sample under every version of Python."""

    def rank(pointer: str) -> bytes:
        return hashlib.sha256(f"{rules.seed}\0{pointer}".encode(errors="replace")).digest()

    pointers = [field.pointer for field in values if field.verdict in _JUDGED] if rules.sample else []
    drawn = set(sorted(pointers, key=rank)[: rules.sample])
    return tuple(pointer for pointer in pointers if pointer in drawn)


def _caveats(fields: Sequence[FieldCheck], rules: Rules, documents: int) -> Iterator[str]:
    if not documents:
        yield "The evidence holds no document, so nothing can be supported."
    for option, patterns in (("sentinel", rules.sentinels), ("derived field", rules.derived)):
        for pattern in patterns:
            if not any(matches(pattern, field.pointer) for field in fields):
                yield f"The {option} {pattern} names no field of the claim."
    if rules.sentinels:
        yield "A passed sentinel proves nothing about the other fields."
    if any(field.verdict == "supported" for field in fields):
        yield "Supported means that the value stands in the evidence, not that it is true."
