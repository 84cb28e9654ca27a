"""Whether a cited page was fetched and holds the value, and whether a quote is real and holds it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from fetchproof.formats.document import Document
from fetchproof.formats.verification import Citation, FieldCheck
from fetchproof.verification.grounding.claims.structure import Leaf, Record
from fetchproof.verification.grounding.ledger import Ledger
from fetchproof.verification.grounding.pages.page import open_page
from fetchproof.verification.grounding.search.links import url_key
from fetchproof.verification.grounding.search.needles import Hit, Needle
from fetchproof.verification.grounding.search.searcher import Searcher
from fetchproof.verification.grounding.sightings import Source
from fetchproof.verification.grounding.verdicts import Verdicts, check


class Citations:
    def __init__(self, records: Sequence[Record]) -> None:
        self._cited: dict[Leaf, list[Leaf]] = defaultdict(list)
        """For each source and quote, the values that cite it."""
        self._of_record = {leaf: record.sources for record in records for leaf in record.leaves if record.sources}
        for leaf in (leaf for record in records for leaf in record.leaves):
            for citation in (*self._sources(leaf), *leaf.quotes):
                self._cited[citation].append(leaf)
        self._by_address: dict[str, list[Leaf]] = defaultdict(list)
        self._by_file_name: dict[str, list[Leaf]] = defaultdict(list)
        for citation in self._cited:
            if citation.role == "source":
                self._by_address[key := url_key(citation.value)].append(citation)
                self._by_file_name[key.rpartition("/")[2]].append(citation)
        self._fetched: dict[Leaf, str] = {}
        self._held: set[tuple[Leaf, Needle | None]] = set()
        self._sources_held: set[Leaf] = set()
        self._has_nameless_page = False

    @property
    def quotes(self) -> list[Leaf]:
        return [citation for citation in self._cited if citation.role == "quote"]

    def _sources(self, leaf: Leaf) -> tuple[Leaf, ...]:
        return leaf.sources or self._of_record.get(leaf, ())

    def note(self, source: Source, hits: Mapping[Needle, list[Hit]]) -> None:
        """Note what stands on a page, if it is cited."""
        if not self._by_address:
            return
        # A citation may be a URL, a path, or a saved file's name.
        tails = {
            tail for key in source.addresses for tail in (key, "/" + key.partition("/")[2], key.rpartition("/")[2])
        }
        citations = [citation for tail in tails for citation in self._by_address.get(tail, ())]
        if not citations and source.url.startswith("file:") and len(source.addresses) == 1:
            citations = self._by_file_name.get(source.addresses[0].rpartition("/")[2], [])
            self._has_nameless_page |= not citations
        for citation in citations:
            self._fetched.setdefault(citation, source.url)
            for leaf in self._cited[citation]:
                self._held.update((citation, part.needle) for part in (leaf, *leaf.quotes) if part.needle in hits)
                if leaf.needle in hits:
                    self._sources_held.add(citation)

    def _is_uncheckable(self, source: Leaf) -> bool:
        return source not in self._fetched and self._has_nameless_page and "://" in source.value

    def _source_holds(self, source: Leaf, leaf: Leaf) -> bool:
        # A record may be spread over pages, so its one source need not hold all of it.
        return (source, leaf.needle) in self._held if leaf.sources else source in self._sources_held

    def _quote_fault(self, quote: Leaf, leaf: Leaf, ledger: Ledger) -> str | None:
        if quote.needle not in ledger.strays:
            return "the quote stands nowhere in the evidence"
        fetched = [source for source in self._sources(leaf) if source in self._fetched]
        if leaf.sources and fetched and not any((source, quote.needle) in self._held for source in fetched):
            return "the quote does not stand in the cited page"
        assert leaf.needle
        page = open_page(Document(url="", media="text", text=quote.value))
        return None if any(Searcher([leaf.needle]).hits(page, page.main, bool)) else "the quote does not hold the value"

    def applied(self, leaf: Leaf, found: FieldCheck, ledger: Ledger, *, required: bool) -> FieldCheck:
        """A value's check, with what its citations add."""
        sources = self._sources(leaf)
        if not sources and not leaf.quotes:
            return replace(found, citation="missing") if required else found
        checkable = [source for source in sources if not self._is_uncheckable(source)]
        if checkable and not any(self._source_holds(source, leaf) for source in checkable):
            fetched = any(source in self._fetched for source in checkable)
            return _faulted(
                found, "wrong_source", f"the cited page {'does not hold it' if fetched else 'was not fetched'}"
            )
        faults = [self._quote_fault(quote, leaf, ledger) for quote in leaf.quotes]
        if faults and all(faults):
            return _faulted(found, "wrong_quote", faults[0] or "")
        return replace(found, citation="holds") if checkable or faults else found

    def of(self, citation: Leaf, ledger: Ledger, verdicts: Verdicts) -> FieldCheck:
        """The check of the leaf that holds a source or a quote."""
        if citation not in self._cited:
            return check(citation, "skipped", "it is a citation of no value")
        if citation.role == "quote":
            strays = ledger.strays.get(citation.needle) if citation.needle else None
            if not strays:
                return verdicts.missing(citation)
            return check(citation, "supported", "the quote stands in the evidence", strays[0], "page")
        if citation in self._fetched:
            found = check(citation, "supported", "the cited page is in the evidence")
            return replace(found, url=self._fetched[citation], snippet=citation.value, tie="page")
        if self._is_uncheckable(citation):
            return check(citation, "unclear", "a saved page does not state its address, so this cannot be checked")
        return check(citation, "unsupported", "the cited page is not in the evidence, or it is an error page")


def _faulted(found: FieldCheck, citation: Citation, why: str) -> FieldCheck:
    if found.verdict in ("supported", "unclear"):
        return replace(
            found, verdict="misattributed", tie=None, citation=citation, reason=f"it stands in a page, but {why}"
        )
    return replace(found, citation=citation, reason=f"{found.reason}; {why}")
