"""From the verdicts to the result: whether it is ok, a sample to check, and what it does not prove."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence

from fetchproof.formats.verification import FAULTS, FieldCheck, ListCheck, Verification
from fetchproof.replies.pointers import matches
from fetchproof.verification.findings import Findings
from fetchproof.verification.options import Options

_FEWEST_FOR_A_PATTERN = 3
"""A field that fails in most of at least this many records may be a judgement."""


def conclude(
    fields: Sequence[FieldCheck],
    lists: tuple[ListCheck, ...],
    findings: Findings,
    options: Options,
    notes: Sequence[str],
) -> Verification:
    documents, no_results_at = findings.documents, findings.no_results_at
    refused = [f"{count} of the documents supported nothing, as {what}." for what, count in findings.refusals.items()]
    values = [field for field in fields if field.rule != "citation" or field.citation]
    judged = [field for field in values if field.verdict in FAULTS or field.verdict == "supported"]
    faults = tuple(_faults(values, judged, lists, options, is_rightly_empty=no_results_at is not None))
    empty = [f"The claim is empty, and {no_results_at} says that there are no results."] if no_results_at else []
    return Verification(
        ok=not faults,
        faults=faults,
        counts=dict(Counter(field.verdict for field in fields)),
        fields=tuple(fields),
        lists=lists,
        documents=documents,
        sample=_sample(judged, options),
        notes=(*notes, *refused, *empty, *_judgements(judged), *_caveats(fields, options, documents)),
    )


def _faults(
    values: Sequence[FieldCheck],
    judged: Sequence[FieldCheck],
    lists: Sequence[ListCheck],
    options: Options,
    *,
    is_rightly_empty: bool,
) -> Iterator[str]:
    if filled := [field.pointer for field in values if field.sentinel and field.verdict != "abstained"]:
        yield f"A field that is known to be absent was filled: {_some(filled)}."
    wrong = sum(field.verdict in FAULTS for field in judged)
    if wrong and wrong / len(judged) > options.max_unsupported:
        allowed = f"; {options.max_unsupported:.1%} is allowed" if options.max_unsupported else ""
        yield f"Faults: {wrong:,} of {len(judged):,} values ({wrong / len(judged):.1%}){allowed}."
    if len(judged) - wrong < options.min_supported and not (is_rightly_empty and options.min_supported == 1):
        yield f"Supported values: {len(judged) - wrong}; at least {options.min_supported} must be."
    if uncited := [field.pointer for field in values if field.citation == "missing"]:
        yield f"Citations are required, and there is none for {_some(uncited)}."
    for short in (one for one in lists if one.seen > one.claimed and options.require_complete):
        yield f"The list {short.pointer or 'at the top'} has {short.claimed} of the {short.seen} fetched records."


def _some(pointers: Sequence[str]) -> str:
    return ", ".join(pointers[:3]) + (f" and {len(pointers) - 3} more" if len(pointers) > 3 else "")


def _sample(judged: Sequence[FieldCheck], options: Options) -> tuple[str, ...]:
    """Ranking by a hash draws the same sample under every version of Python."""

    def rank(pointer: str) -> bytes:
        return hashlib.sha256(f"{options.seed}\0{pointer}".encode(errors="replace")).digest()

    pointers = [field.pointer for field in judged] if options.sample else []
    drawn = set(sorted(pointers, key=rank)[: options.sample])
    return tuple(pointer for pointer in pointers if pointer in drawn)


def _judgements(judged: Sequence[FieldCheck]) -> Iterator[str]:
    named = [field for field in judged if field.record and field.rule != "record-not-found"]
    totals = Counter(field.column for field in named)
    for column, count in Counter(field.column for field in named if field.rule == "not-found").items():
        if count >= _FEWEST_FOR_A_PATTERN and 2 * count > totals[column] and count < len(named) / 1.5:
            yield (
                f"{column} is not found in {count} of {totals[column]} records. If it is a judgement or is computed, "
                f"""declare it: "x-derived": true in a --schema, or --derived '{column}'."""
            )


def _caveats(fields: Sequence[FieldCheck], options: Options, documents: int) -> Iterator[str]:
    if not documents:
        yield "The evidence holds no document, so nothing can be supported."
    for option, patterns in (("sentinel", options.sentinels), ("derived field", options.derived)):
        for pattern in patterns:
            if not any(matches(pattern, field.pointer) for field in fields):
                yield f"The {option} {pattern} names no field of the claim."
    if options.sentinels:
        yield "A passed sentinel proves nothing about the other fields."
    if any(field.verdict == "supported" for field in fields):
        yield "Supported means that a fetched page gives the value, not that it is true."
