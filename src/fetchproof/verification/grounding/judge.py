"""A claim and its documents, to a verification."""

import gc
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice

from msgspec.structs import replace

from fetchproof.formats.document import Document
from fetchproof.formats.verification import FieldCheck, Verification
from fetchproof.replies.pointers import matches
from fetchproof.replies.stance import is_plain_absence, read_answer
from fetchproof.verification.grounding.citations import Citations
from fetchproof.verification.grounding.claims.anchors import choose_anchors
from fetchproof.verification.grounding.claims.reading import ParsedClaim
from fetchproof.verification.grounding.claims.structure import Leaf, Record, Structure
from fetchproof.verification.grounding.ledger import Ledger
from fetchproof.verification.grounding.outcome import conclude
from fetchproof.verification.grounding.page_reading import PageReading
from fetchproof.verification.grounding.pages.page import Page, open_page
from fetchproof.verification.grounding.pages.refusals import refusal
from fetchproof.verification.grounding.rules import Rules
from fetchproof.verification.grounding.search.needles import Needle, make_needle
from fetchproof.verification.grounding.verdicts import Verdicts, check


def judge(
    claim: ParsedClaim, documents: Iterable[Document], rules: Rules, evidence_notes: Callable[[], Sequence[str]] = tuple
) -> Verification:
    """`documents` are read once. `evidence_notes` is called after that."""
    structure = Structure(claim.value)
    checks = {leaf: found for leaf in structure.leaves if (found := _without_evidence(leaf, claim, rules))}
    records = _searchable(structure, checks)
    citations = Citations(records)
    ledger = Ledger(records, citations.quotes)
    with ExitStack() as still_open:
        _read(documents, ledger, citations, still_open)
        verdicts = Verdicts(ledger)
        for record in records:
            for leaf in record.leaves:
                found = verdicts.of(leaf, ledger.dossiers[record])
                checks[leaf] = citations.applied(leaf, found, ledger, required=rules.require_citations)
        fields = [checks.get(leaf) or citations.of(leaf, ledger, verdicts) for leaf in structure.leaves]
    values = [leaf.role == "value" for leaf in structure.leaves]
    left_out = [f"{count} of the documents supported nothing, as {what}." for what, count in ledger.refusals.items()]
    return conclude(fields, values, rules, ledger.documents, [*claim.notes, *evidence_notes(), *left_out])


def _without_evidence(leaf: Leaf, claim: ParsedClaim, rules: Rules) -> FieldCheck | None:
    """The verdicts that no page can change."""
    value = leaf.value
    is_absent = is_plain_absence(value) or (isinstance(value, float) and math.isnan(value))
    if leaf.role == "value" and any(matches(pattern, leaf.pointer) for pattern in rules.sentinels):
        if is_absent or (isinstance(value, str) and read_answer(value, leaf.key).stance == "absent"):
            return replace(check(leaf, "abstained", "it is known to be absent, and no value was given"), sentinel=True)
        return replace(check(leaf, "unsupported", "it is known to be absent, yet a value was given"), sentinel=True)
    if is_absent:
        return check(leaf, "abstained", "no value was given")
    if any(matches(pattern, leaf.pointer) for pattern in rules.derived):
        return check(leaf, "skipped", "it was declared derived")
    if isinstance(value, bool) or leaf.role == "annotation":
        return check(
            leaf, "skipped", "a page does not spell out a boolean" if leaf.role == "value" else "it is a remark"
        )
    doubt = (
        next((claim.doubts[place] for place in _places(leaf.pointer) if place in claim.doubts), None)
        if claim.doubts
        else None
    )
    return check(leaf, "unclear", doubt) if doubt else None


def _places(pointer: str) -> Iterator[str]:
    yield pointer
    while pointer:
        yield (pointer := pointer.rpartition("/")[0])


def _searchable(structure: Structure, decided: dict[Leaf, FieldCheck]) -> list[Record]:
    """The records, with only the values that must be looked for, each with its needle."""
    needles: dict[tuple[object, type, str], Needle] = {}
    for leaf in (leaf for record in structure.records for leaf in record.leaves):
        if leaf not in decided and leaf.role != "source":
            form = leaf.value, type(leaf.value), leaf.key
            leaf.needle = needles[form] = needles.get(form) or make_needle(leaf.value, leaf.key)
    for leaf in structure.leaves:
        leaf.quotes = tuple(quote for quote in leaf.quotes if quote not in decided)
        leaf.sources = tuple(source for source in leaf.sources if source not in decided)
    for record in structure.records:
        record.leaves = [leaf for leaf in record.leaves if leaf.needle and leaf.role == "value"]
        record.sources = tuple(source for source in record.sources if source not in decided)
    records = [record for record in structure.records if record.leaves]
    choose_anchors(records)
    return records


def _read(documents: Iterable[Document], ledger: Ledger, citations: Citations, still_open: ExitStack) -> None:
    """Each page is closed before the next is read. An only page is left to `still_open`."""
    stream = iter(documents)
    first = list(islice(stream, 2))
    is_only = len(first) == 1
    # Even when nothing is waiting the stream is drained, so that a broken capture is refused.
    for document in chain(first, stream):
        ledger.documents += 1
        if ledger.waiting:
            with ExitStack() as this_page:
                stack = still_open if is_only else this_page
                stack.enter_context(_collector_paused())
                _read_page(stack.enter_context(closing(open_page(document))), ledger, citations, is_only=is_only)


def _read_page(page: Page, ledger: Ledger, citations: Citations, *, is_only: bool) -> None:
    reading = PageReading(ledger, page, is_only=is_only)
    if what := refusal(page):
        reading.discount(what)
    else:
        reading.read()
        citations.note(reading.source, reading.hits)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A page's thousands of nodes die together. Until then they would only set off useless collections."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
