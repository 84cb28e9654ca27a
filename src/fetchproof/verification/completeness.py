"""How many records like the claimed ones the fetched pages hold."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from fetchproof.formats.verification import ListCheck
from fetchproof.verification.claim.fields import Record
from fetchproof.verification.evidence.document import Document
from fetchproof.verification.page.listings import Unit
from fetchproof.verification.page.model import Page
from fetchproof.verification.page.records import signature
from fetchproof.verification.page.tree import Node
from fetchproof.verification.page.view import View
from fetchproof.verification.scope import Scope

_MOST_WAITING = 32 << 20
"""In characters: pages that pass before the first claimed record is found are kept, to be counted later."""


class _Template(NamedTuple):
    selector: str
    slot: int
    has_parts: bool


def _list_of(record: Record) -> str:
    return record.pointer.rpartition("/")[0]


def _selector(head: Node) -> str:
    tag, *classes = signature(head)
    named = (f".{name}" for name in classes if tag != "tr" and re.fullmatch(r"[A-Za-z][\w-]*", name))
    return tag + "".join(named) if re.fullmatch(r"[a-z][\w-]*", tag) else "*"


class Completeness:
    def __init__(self, records: Sequence[Record]) -> None:
        self._lists: dict[str, list[Record]] = defaultdict(list)
        for record in records:
            if record.parent and record.fields:
                self._lists[_list_of(record)].append(record)
        self._columns = Counter(fellows[0].column for fellows in self._lists.values())
        self._votes: dict[str, Counter[_Template]] = defaultdict(Counter)
        self._seen: dict[tuple[str, _Template], set[object]] = defaultdict(set)
        self._templates: set[tuple[str, _Template]] = set()
        self._waiting: list[Document] = []
        self._waiting_size = 0

    def note(self, view: View, scopes: Sequence[Scope]) -> None:
        on_this_page: set[tuple[str, _Template]] = set()
        for scope in (scope for scope in scopes if scope.record.parent and not scope.is_whole_page):
            for unit in (unit for unit in scope.units[:3] if unit.listing.layer is view.page.main):
                template = _Template(_selector(unit.head), view.records.slot(unit.head), view.records.is_record(unit))
                self._votes[_list_of(scope.record)][template] += 1
                # Where each record of a list has a list of its own, only that record's pages hold its items.
                is_nested = self._columns[scope.record.column] > 1
                (on_this_page if is_nested else self._templates).add((_list_of(scope.record), template))
        self._count(view, on_this_page | self._templates)
        if self._lists and not self._templates and self._waiting_size < _MOST_WAITING:
            self._waiting.append(view.page.document)
            self._waiting_size += len(view.page.document.text)

    def _count(self, view: View, templates: set[tuple[str, _Template]]) -> None:
        for pointer, template in templates:
            # Equal rows of one page are several records; those of two pages are one.
            texts = Counter(
                hash(view.page.main.text[slice(*unit.spans[-1])].strip()) for unit in _units(view, template)
            )
            most = len(texts) if template.selector == "tr" else 1
            self._seen[pointer, template] |= {
                (text, n) for text, count in texts.items() for n in range(min(count, most))
            }

    def lists(self, found: set[Record]) -> tuple[ListCheck, ...]:
        for document in self._waiting if self._templates else ():
            with closing(Page(document)) as page:
                self._count(View(page), self._templates)
        return tuple(
            ListCheck(pointer=at, claimed=len(fellows), seen=max(self._seen_of(at), len(found.intersection(fellows))))
            for at, fellows in self._lists.items()
        )

    def _seen_of(self, pointer: str) -> int:
        """In the template that has most of the claimed records, and in others for as long as some are left."""
        votes, left, seen = self._votes[pointer], len(self._lists[pointer]), set()
        for template in sorted(votes, key=lambda template: (-votes[template], -len(self._seen[pointer, template]))):
            if left > 0:
                seen |= self._seen[pointer, template]
            left -= votes[template]
        return len(seen)


def _units(view: View, template: _Template) -> Iterator[Unit]:
    page, records = view.page, view.records
    counted: set[Node] = set()
    for head in page.root.below() if page.main.is_data else page.elements(template.selector):
        is_like = head not in counted and records.slot(head) == template.slot
        pieces = page.main.pieces_in((head.start, head.end)) if is_like else ()
        if not pieces or view.regions.is_hidden(place := page.main.piece(pieces[0])):
            continue
        if listing := next((unit.listing for unit in records.around(place) if unit.head is head), None):
            counted.update(listing.heads)
            units = (Unit(listing, number) for number in range(len(listing.heads)))
            yield from (unit for unit in units if not template.has_parts or _is_a_copy(unit) or records.is_record(unit))


def _is_a_copy(unit: Unit) -> bool:
    """A quick look, which spares most cards of most pages a comparison of their parts."""
    size = len(unit.pieces) if len(signature(unit.head)) > 1 else 0
    return size > 2 and any(
        len(one.pieces) == size and signature(one.head) == signature(unit.head) for one in unit.neighbours
    )
