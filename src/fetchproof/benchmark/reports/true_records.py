"""For each fault: the true record, and the passages that served it. The log holds both, so every run has them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from fetchproof.formats.hits import Hits
from fetchproof.formats.key import Field, ListField
from fetchproof.formats.score import FieldScore
from fetchproof.formats.storage import Json

CONTEXT = 160
"""Characters on each side of a passage: about a record's own markup, with its name."""

_MOST_PASSAGES = 2
"""A record's row in a list, and its own page."""


class _Record(NamedTuple):
    title: str
    fields: Sequence[Field]
    nearby: Sequence[str] = ()
    """Facts to show where none of its own was served, the last one that was."""


def item_of(field: FieldScore) -> str:
    """The pointer of its list's item, or nothing for a value outside any list."""
    parts = field.pointer.split("/")
    return "/".join(parts[:3]) if len(parts) > 2 else ""


class TrueRecords:
    def __init__(self, hits: Hits, fields: Sequence[FieldScore]) -> None:
        self._hits = hits
        self._served = {fact.id: (request, fact) for request in reversed(hits.requests) for fact in request.facts}
        self._requests = {request.number: request for request in hits.requests}
        self._keys = {item_of(field): field for field in reversed(fields)}

    def name_of(self, field: FieldScore) -> str:
        """In a list, its pointer with the record's key for the position, which differs from one answer to the next."""
        if not (item := item_of(field)):
            return ""
        key = self._keys[item]
        name = self._path(key.claimed if key.expected is None else key.expected)
        return f"{item.rpartition('/')[0]}/{name}{field.pointer.removeprefix(item)}"

    def _path(self, value: Json) -> str:
        return str(value).removeprefix(self._hits.origin)

    def about(self, fault: FieldScore) -> dict[str, Json]:
        title, fields, nearby = self._record(fault)
        truths = [(field.name, truth) for field in fields for truth in field.truths or [None]]
        # Values outside a list may come from different pages, so each has its own passage.
        about = [field for field in fields if f"/{field.name}" == fault.pointer] or fields
        own = [truth.id for field in about for truth in field.truths if truth.id in self._served]
        proofs = [fact for field in about for proof in field.earned_by for fact in proof[:1]]
        other = [fact for fact in (*nearby, *reversed(proofs)) if fact in self._served]
        by_request: dict[int, list[str]] = defaultdict(list)
        for request, fact in (self._served[fact] for fact in own or other[-1:]):
            by_request[request.number].append(fact.passage)
        if not by_request and (last := self._hits.requests[-1:]):
            by_request[last[0].number] = [fact.passage for fact in last[0].facts[:1]]
        shown = list(by_request.items())[:_MOST_PASSAGES]
        return {
            "title": title,
            "values": [[name, fact and fact.value, not fact or fact.id in self._served] for name, fact in truths],
            "served": bool(own),
            "passages": [[n, _around(self._requests[n].body(), marks), marks] for n, marks in shown],
        }

    def _record(self, fault: FieldScore) -> _Record:
        name, _, rest = fault.pointer[1:].partition("/")
        asked = next((each for each in self._hits.key.fields if each.name == name), None)
        if not isinstance(asked, ListField):
            return _Record("The true record", [each for each in self._hits.key.fields if isinstance(each, Field)])
        items, at = asked.items, rest.partition("/")[0]
        keys = [truth.id for item in items for truth in item[0].truths]
        expected = self._path(self._keys[item_of(fault)].expected)
        matching = (item for item in items if any(str(truth.value) == expected for truth in item[0].truths))
        if at and (item := next(matching, None)):
            return _Record("The true record", item, keys)
        if at.isdigit() and int(at) < len(items):
            return _Record("No true record matches it. At its place the true list has", items[int(at)], keys)
        if items:
            return _Record(f"The true list has {len(items):,}, and ends with", items[-1], keys)
        return _Record("The true list is empty", (), [fact for proof in asked.earned_by for fact in proof[:1]])


def _around(body: str, passages: Sequence[str]) -> str:
    """From the first passage to the last, each taken where it is nearest to the one before."""
    start = end = max(0, body.find(passages[0])) if passages else 0
    for passage in passages:
        found = [at for at in (body.find(passage, start), body.rfind(passage, 0, end)) if at >= 0]
        at = min(found, key=lambda at: abs(at - start), default=start)
        start, end = min(start, at), max(end, at + len(passage))
    start, end = max(0, start - CONTEXT), end + CONTEXT if passages else len(body)
    return f"{'…' * (start > 0)}{body[start:end]}{'…' * (end < len(body))}"
