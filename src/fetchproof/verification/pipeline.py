"""A claim and its documents, to a verification. Pages stream past one at a time."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial

from fetchproof.formats.verification import Verification
from fetchproof.replies.pointers import matches
from fetchproof.verification.align import Seeds, align
from fetchproof.verification.candidates.weighing import weigh
from fetchproof.verification.citations import Citations
from fetchproof.verification.claim.fields import Field
from fetchproof.verification.claim.reading import read_claim
from fetchproof.verification.claim_files.reading import ParsedClaim
from fetchproof.verification.completeness import Completeness
from fetchproof.verification.decide import Case, decide
from fetchproof.verification.evidence.document import Document
from fetchproof.verification.findings import Findings
from fetchproof.verification.gathering import cases
from fetchproof.verification.match import Mentions, Sought
from fetchproof.verification.options import Options
from fetchproof.verification.outcome import conclude
from fetchproof.verification.page.model import Page
from fetchproof.verification.page.refusals import refusal
from fetchproof.verification.page.view import View


def judge(
    parsed: ParsedClaim,
    documents: Iterable[Document],
    options: Options,
    evidence_notes: Callable[[], Sequence[str]] = tuple,
) -> Verification:
    """`documents` are read once. `evidence_notes` is called after that."""
    claim = read_claim(parsed.value, options.schema, partial(_is_exempt, parsed, options))
    findings, citations, completeness = Findings(claim), Citations(claim), Completeness(claim.records)
    sought, seeds = Sought([*findings.claimed, *citations.quotes]), Seeds(claim.records)
    for document in documents:
        with closing(Page(document)) as page:
            view = View(page)
            mentions = Mentions(sought, page, is_one_record=seeds.is_one_record)
            if what := refusal(page):
                findings.add_refusal(view, mentions, what)
                continue
            scopes = align(seeds.records_in(mentions), view, mentions)
            offers = weigh(scopes, mentions)
            findings.add_page(view, mentions, scopes, offers)
            citations.note(view, mentions, offers)
            completeness.note(view, scopes)
    known = {case.field: case for case in cases(claim.records, findings)}
    checks = [
        citations.applied(field, decide(known.get(field) or _exempt_case(parsed, options, field)), options)
        for field in claim.fields
    ]
    lists = completeness.lists({record for record in claim.records if findings.own_readings(record)})
    return conclude(checks, lists, findings, options, [*parsed.notes, *evidence_notes()])


def _exempt_case(parsed: ParsedClaim, options: Options, field: Field) -> Case:
    """What no page can change."""
    places = (field.pointer.rsplit("/", steps)[0] for steps in range(field.pointer.count("/") + 1))
    return Case(
        field,
        is_sentinel=field.role == "value" and any(matches(pattern, field.pointer) for pattern in options.sentinels),
        is_derived=field.key.declared.is_derived or any(matches(pattern, field.pointer) for pattern in options.derived),
        doubt=next(filter(None, map(parsed.doubts.get, places)), None) if parsed.doubts else None,
    )


def _is_exempt(parsed: ParsedClaim, options: Options, field: Field) -> bool:
    case = _exempt_case(parsed, options, field)
    return case.is_sentinel or case.is_derived or case.doubt is not None
