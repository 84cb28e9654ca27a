"""Whether a cited page was fetched and has the value, and whether a quote is real and has it."""

from collections import defaultdict

from msgspec.structs import replace

from fetchproof.formats.verification import Citation, FieldCheck, Passage, Support
from fetchproof.values.urls import normal_url
from fetchproof.verification.candidates.offers import Offers
from fetchproof.verification.claim.fields import Claim, Field
from fetchproof.verification.claim.typing import Typed
from fetchproof.verification.evidence.document import Document
from fetchproof.verification.findings import addresses_of
from fetchproof.verification.match import Mentions, Sought
from fetchproof.verification.options import Options
from fetchproof.verification.page.model import Page
from fetchproof.verification.page.view import View
from fetchproof.verification.squashing import squash


def _sources(field: Field) -> list[Field]:
    return [source for source in field.sources or field.record.sources if source.typed.kind != "null"]


def _quotes(field: Field) -> list[Field]:
    return [quote for quote in field.quotes if quote.typed.kind != "null"]


class Citations:
    def __init__(self, claim: Claim) -> None:
        self._cited: dict[Field, list[Field]] = defaultdict(list)
        """For each source and quote, the values that cite it."""
        for field in (field for record in claim.records for field in record.fields if field.typed.kind != "null"):
            for citation in (*_sources(field), *_quotes(field)):
                self._cited[citation].append(field)
        spelt = ((quote, quote.typed.text.replace("\0", "")) for quote in self._cited if quote.role == "quote")
        self._texts = {quote: Typed("text", text, squash(text)) for quote, text in spelt}
        self.quotes = set(self._texts.values())
        self._by_address: dict[str, list[Field]] = defaultdict(list)
        self._by_file_name: dict[str, list[Field]] = defaultdict(list)
        for citation in (citation for citation in self._cited if citation.role == "source"):
            self._by_address[address := normal_url(citation.value)].append(citation)
            self._by_file_name[address.rpartition("/")[2]].append(citation)
        self._fetched: dict[Field, str] = {}
        self._held: set[tuple[Field, Typed | None]] = set()
        """Each source with the values that its page has, and with None if it has any."""
        self._quoted: dict[Typed, Passage] = {}
        self._has_nameless_page = False

    def note(self, view: View, mentions: Mentions, offers: dict[Field, Offers]) -> None:
        for typed in (typed for typed in (mentions.present if self.quotes else ()) if typed in self.quotes):
            self._quoted.setdefault(typed, view.passage(next(mentions.of(typed)).place))
        addresses, url = addresses_of(view.page), view.page.document.url
        # A citation may be a URL, a path, or a saved file's name.
        tails = {tail for at in addresses for tail in (at, "/" + at.partition("/")[2], at.rpartition("/")[2])}
        sources = [source for tail in tails for source in self._by_address.get(tail, ())]
        if not sources and view.page.address.startswith("file:"):
            sources = self._by_file_name.get(normal_url(url).rpartition("/")[2], [])
            self._has_nameless_page |= not sources
        for source in sources:
            self._fetched.setdefault(source, url)
            for field in self._cited[source]:
                self._held.update(
                    (source, typed) for typed in map(self._texts.__getitem__, _quotes(field)) if mentions.any(typed)
                )
                if mentions.any(field.typed) or offers.get(field, Offers()).claimed:
                    self._held.update(((source, field.typed), (source, None)))

    def _is_uncheckable(self, source: Field) -> bool:
        return source not in self._fetched and self._has_nameless_page and "://" in source.value

    def _quote_fault(self, quote: Field, field: Field, check: FieldCheck) -> str | None:
        if self._texts[quote] not in self._quoted:
            return "the quote is not in the fetched pages"
        fetched = [source for source in field.sources if source in self._fetched]
        if fetched and not any((source, self._texts[quote]) in self._held for source in fetched):
            return "the quote is not in the cited page"
        page = Page(Document(url="", media="text", text=quote.value))
        is_spelt_out = check.match != "reworded" and not field.typed.names
        has_value = Mentions(Sought([field.typed]), page, is_one_record=True).any(field.typed)
        return "the quote does not have the value" if is_spelt_out and not has_value else None

    def applied(self, field: Field, check: FieldCheck, options: Options) -> FieldCheck:
        """A field's check, with what its citations add. A citation's own check is made here."""
        if field.role in ("source", "quote") and field.typed.kind != "null" and check.rule != "derived":
            return self._of_citation(field, check)
        if check.verdict in ("abstained", "missed", "skipped") or check.sentinel:
            return check
        sources, quotes = _sources(field), _quotes(field)
        if not sources and not quotes:
            return replace(check, citation="missing") if options.require_citations else check
        checkable = [source for source in sources if not self._is_uncheckable(source)]
        # A record may be spread over pages, so its one source need not have all of it.
        wanted = field.typed if field.sources and check.match != "reworded" else None
        is_held = any(
            (source, wanted) in self._held or (not wanted and field.sources and source in self._fetched)
            for source in checkable
        )
        if checkable and not is_held:
            is_fetched = any(source in self._fetched for source in checkable)
            return _faulted(check, "wrong_source", f"the cited page {'lacks it' if is_fetched else 'was not fetched'}")
        faults = [self._quote_fault(quote, field, check) for quote in quotes]
        if faults and all(faults):
            return _faulted(check, "wrong_quote", faults[0] or "")
        return replace(check, citation="holds") if checkable or faults else check

    def _of_citation(self, citation: Field, check: FieldCheck) -> FieldCheck:
        def judged(verdict: Support, says: str) -> FieldCheck:
            cause = says if verdict == "unsupported" else None
            tie = "page" if verdict == "supported" else None
            return replace(check, verdict=verdict, reason=f"it {says}", rule="citation", cause=cause, tie=tie)

        if citation not in self._cited:
            return judged("skipped", "is a citation of no value")
        if citation.role == "quote":
            if at := self._quoted.get(self._texts[citation]):
                found = judged("supported", "is a quote from a fetched page")
                return replace(found, url=at.url, snippet=at.snippet, span=at.span, selector=at.selector)
            return judged("unsupported", "is a quote that is not in the fetched pages")
        if citation in self._fetched:
            return replace(
                judged("supported", "cites a fetched page"), url=self._fetched[citation], snippet=citation.value
            )
        if self._is_uncheckable(citation):
            return judged("skipped", "cannot be checked: a saved page does not state its address")
        return judged("unsupported", "cites a page that was not fetched, or an error page")


def _faulted(check: FieldCheck, citation: Citation, why: str) -> FieldCheck:
    if check.verdict != "supported":
        return replace(check, citation=citation, reason=f"{check.reason}; {why}")
    cause = f"is in a fetched page, but {why}"
    return replace(
        check, verdict="misattributed", tie=None, citation=citation, rule="citation", cause=cause, reason=f"it {cause}"
    )
