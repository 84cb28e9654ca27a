"""What a trial's log shows to have been served."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser

from fetchproof.benchmark.scoring.comparing import Comparer
from fetchproof.formats.hits import Hits, Request
from fetchproof.formats.key import Fact, Kind, Proofs
from fetchproof.formats.storage import Json
from fetchproof.replies.equality import appears_in, typed_forms, typed_values
from fetchproof.values.folding import folded_words

# Enough to show the value in a report, where a whole page may be one line.
_PASSAGE_CHARACTERS = 300
_TAG = re.compile(r"</?[a-z][a-z0-9]*(?: [^<>]*)?>")
_READ_ATTRIBUTES = ("href", "title", "alt", "value", "content")

_Terms = Callable[[str], Iterable[object]]


@dataclass(frozen=True)
class Sighting:
    """Where something was served."""

    requests: tuple[int, ...]
    passage: str = ""

    def __str__(self) -> str:
        first, *others = self.requests
        return f"request {first}" + (f" and {len(others)} more" if others else "")


class Served:
    def __init__(self, hits: Hits) -> None:
        self.requests = hits.requests
        self.comparer = Comparer(hits.origin)
        self._numbers: dict[str, list[int]] = defaultdict(list)
        self._first: dict[str, Fact] = {}
        for request in hits.requests:
            for fact in request.facts:
                self._numbers[fact.id].append(request.number)
                self._first.setdefault(fact.id, fact)
        self._facts_by_value: dict[Kind, dict[object, str]] = {}
        self._indexes: dict[_Terms, dict[object, list[int]]] = {}

    def fact(self, fact_id: str) -> Sighting | None:
        if fact_id not in self._numbers:
            return None
        return Sighting(tuple(dict.fromkeys(self._numbers[fact_id])), self._first[fact_id].passage)

    def facts(self, fact_ids: Iterable[str]) -> list[Sighting]:
        """Those that were disclosed."""
        return list(filter(None, map(self.fact, fact_ids)))

    def proof(self, proofs: Proofs) -> Sighting | None:
        """The first set of facts that was disclosed whole."""
        for fact_ids in proofs:
            sightings = self.facts(fact_ids)
            if sightings and len(sightings) == len(fact_ids):
                numbers = dict.fromkeys(sighting.requests[0] for sighting in sightings)
                return Sighting(tuple(numbers), sightings[0].passage)
        return None

    def as_fact(self, value: Json, kind: Kind) -> Sighting | None:
        return self.fact(self._facts_of(kind).get(self.comparer.canonical(value, kind), ""))

    def anywhere(self, value: Json, kind: Kind, first: Collection[int] = ()) -> Sighting | None:
        """Where a value was served: as any fact, or whole in any body's text. The requests in `first` are preferred."""
        if sighting := self.as_fact(value, kind):
            return sighting
        sought = self.comparer.as_served(value, kind)
        if isinstance(sought, str):
            # Bodies are searched without their markup, so a value that was copied with its tags is too.
            sought = _TAG.sub(" ", sought).strip()
        return self._in_text(sought, kind, first)

    def as_part(self, code: Json, first: Collection[int] = ()) -> Sighting | None:
        """Where a code was served between the hyphens of a longer one."""
        return self._in_text(str(code), "text", first) if isinstance(code, str | int) else None

    def _in_text(self, sought: Json, kind: Kind, first: Collection[int]) -> Sighting | None:
        for number in sorted(self._may_hold(sought, kind), key=lambda number: number not in first):
            if appears_in(sought, self._texts[number], kind):
                lines = (line for line in self._texts[number].splitlines() if appears_in(sought, line, kind))
                return Sighting((number,), next(lines, "").strip()[:_PASSAGE_CHARACTERS])
        return None

    def _facts_of(self, kind: Kind) -> dict[object, str]:
        if kind not in self._facts_by_value:
            valued = (fact for fact in reversed(self._first.values()) if fact.value is not None)
            self._facts_by_value[kind] = {self.comparer.canonical(fact.value, kind): fact.id for fact in valued}
        return self._facts_by_value[kind]

    def _may_hold(self, value: Json, kind: Kind) -> Iterable[int]:
        """Narrows the search to the bodies with the value's number, day or rarest word, so long lists stay quick."""
        if forms := typed_forms(value, kind):
            return [number for form in forms for number in self._index(typed_values).get(form, [])]
        return min((self._index(_words).get(word, []) for word in _words(str(value))), key=len, default=[])

    def _index(self, terms_of: _Terms) -> dict[object, list[int]]:
        if terms_of not in self._indexes:
            index = self._indexes[terms_of] = defaultdict(list)
            for number, text in self._texts.items():
                for term in set(terms_of(text)):
                    index[term].append(number)
        return self._indexes[terms_of]

    @cached_property
    def _texts(self) -> dict[int, str]:
        """The text of each body that differs from the earlier ones by more than its receipt."""
        first_with: dict[str, Request] = {}
        for request in self.requests:
            first_with.setdefault(request.body().replace(request.receipt, ""), request)
        return {request.number: _readable(request) for request in first_with.values()}


def _words(text: str) -> Iterable[object]:
    return folded_words(html.unescape(text))


def _readable(request: Request) -> str:
    if request.content_type != "text/html":
        return request.body()
    page = LexborHTMLParser(request.body())
    page.strip_tags(["style", "svg"])
    attributes = [node.attributes[name] or "" for name in _READ_ATTRIBUTES for node in page.css(f"body [{name}]")]
    return "\n".join([page.text(separator=" "), *attributes])
