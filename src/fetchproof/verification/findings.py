"""The little that is kept of each page once it has passed, and which of it is a record's own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from fetchproof.formats.verification import Match, Passage
from fetchproof.values.urls import normal_url
from fetchproof.verification.candidates.nearest import nearest
from fetchproof.verification.candidates.offers import Offer, Offers, Right
from fetchproof.verification.claim.fields import Claim, Field, Record
from fetchproof.verification.claim.typing import Typed
from fetchproof.verification.match import Mentions
from fetchproof.verification.page.data import KEY
from fetchproof.verification.page.model import Page
from fetchproof.verification.page.refusals import says_no_results
from fetchproof.verification.page.tree import Place
from fetchproof.verification.page.view import View
from fetchproof.verification.rewording import copies, reworded
from fetchproof.verification.scope import Scope
from fetchproof.verification.vocabulary import stems_of

_MOST_SLOTS = 5
_ID = re.compile(r"(?:^|[-_])(?:id|sku)$|[a-z]I[dD]$")
_CATEGORY = re.compile(r"[A-Za-z][a-z]+(?:[ _-][a-z]+)?|[A-Z]{2,}(?:_[A-Z]+)+")


class Sighting(NamedTuple):
    """An offer that has left its page."""

    at: Passage
    right: Right
    match: Match = "exact"
    cause: str = ""
    is_decisive: bool = False
    is_second_hand: bool = False

    @property
    def text(self) -> str:
        return self.at.snippet[slice(*self.at.span)]


class Finding(NamedTuple):
    """What the pages have for one field."""

    claimed: Sighting | None = None
    rival: Sighting | None = None
    is_tied: bool = False
    facts: int | None = None
    """For reworded text: how many numbers, codes and names it has."""
    invented: tuple[str, ...] = ()


@dataclass(slots=True)
class Reading:
    """What one page has for one record."""

    findings: dict[Field, Finding]
    is_firm: bool
    has_name: bool
    is_whole_page: bool
    score: float
    copies: int
    """How many of the page's records it fits equally well."""
    template: int | None
    heading: frozenset[str]
    addresses: frozenset[str]
    links: frozenset[str]
    """Where the record's own card leads, and the ids that it has."""
    slots: frozenset[int]


@dataclass(slots=True)
class Stray:
    """A claimed value in any page, whatever record it is claimed for."""

    first: Sighting
    addresses: set[str] = field(default_factory=set)
    by_id: dict[str, Sighting] = field(default_factory=dict)
    """Where data has it under an id, and where a picture has it, by the picture's address."""
    slots: dict[int, Sighting] = field(default_factory=dict)


def addresses_of(page: Page) -> frozenset[str]:
    return frozenset(map(normal_url, (page.document.url, page.address)))


def sighted(view: View, offer: Offer) -> Sighting:
    return Sighting(view.passage(offer.place), *offer[1:], view.page.document.second_hand)


def _reading_of(scope: Scope, offers: dict[Field, Offers]) -> Reading:
    view, fields = scope.view, scope.record.fields
    is_whole = all((claimed := offers[field].claimed) and claimed.right > Right.NEARBY for field in fields)
    rivals = (rival.place.node for field in fields if (rival := offers[field].rival))
    heading = view.regions.heading
    return Reading(
        findings={field: _finding(field, offers[field], scope) for field in fields},
        is_firm=scope.is_firm,
        has_name=scope.has_name,
        is_whole_page=scope.is_whole_page,
        score=scope.score,
        copies=len(scope.units),
        template=next((view.records.slot(unit.head) for unit in scope.units), None),
        heading=stems_of(view.page.text_of(heading)[:200]) if heading else frozenset(),
        addresses=addresses_of(view.page) if scope.is_whole_page else frozenset(),
        links=frozenset() if is_whole else frozenset(_links(scope)),
        slots=frozenset() if is_whole else frozenset((*scope.slots, *map(view.records.slot, rivals))),
    )


def _ids_around(place: Place, page: Page) -> Iterator[str]:
    """The key or the id of the object that holds a value, or the address of its picture."""
    yield from addresses_of(page) if page.document.is_picture else ()
    # A telling key wraps its value in a node of its own, which is no step of the path.
    holders = 2 if place.node.parent and not place.node.parent.step else 1
    for holder in islice(place.node.lineage(), 1, 1 + holders) if place.layer.is_data else ():
        ids = (child for child in holder.children[:30] if child.tag == KEY or _ID.search(child.tag))
        yield from (place.layer.text[child.start : child.end].strip() for child in ids)


def _links(scope: Scope) -> Iterator[str]:
    page = scope.view.page
    spans = () if scope.is_whole_page else scope.spans(page.main)
    links = {normal_url(page.absolute(link.text)) for span in spans for link in page.links(span)}
    yield from links - addresses_of(page)
    if page.main.is_data:
        members = (page.main.piece(at) for span in spans for at in page.main.pieces_in(span))
        ids = [member for member in members if member.text and _ID.search(member.node.tag)]
        # `userId` leads to another list, and the record's own `id` then means nothing there.
        yield from [at.text for at in ids if at.node.tag != "id"] or [at.text for at in ids]
    yield from (
        text for unit in scope.units for name, text in unit.head.attributes.items() if text and _ID.search(name)
    )


def _may_be_translated(field: Field, scope: Scope) -> bool:
    """`"fuel": "petrol"` for a page in Italian is a category in the extractor's own words."""
    is_a_category = field.typed.kind == "text" and not field.in_list and _CATEGORY.fullmatch(field.typed.text)
    is_a_name = field is field.record.name or field.key.is_a("name", "author", "brand", "location", "email")
    page = scope.view.page
    is_placed = scope.is_firm or scope.has_name or field.record.name is None
    if not is_a_category or is_a_name or page.locale.language in ("", "en") or not is_placed:
        return False
    # Whoever takes a key from the page takes its value as it is.
    return not any(at.start == at.piece.start for at in copies(field.key.name, page.main, scope.spans(page.main)))


def _finding(field: Field, offers: Offers, scope: Scope) -> Finding:
    claimed, rival, view = offers.claimed, offers.rival, scope.view
    if claimed is None and _may_be_translated(field, scope):
        return Finding(facts=0)
    if claimed is None and field.typed.kind == "text" and not field.key.declared.enum:
        text = reworded(field.typed, view.page, scope.spans(view.page.main), is_summary=field.key.kind == "prose")
        if text:
            source = sighted(view, Offer(text.place, Right.NONE, "reworded")) if text.place else None
            return Finding(None, source, False, text.facts, text.invented)
    if claimed is None and rival is None and field.typed.kind != "null":
        rival = nearest(field, scope)
    is_beaten = rival and (
        claimed is None or offers.is_tied or rival.right > claimed.right or claimed.right is Right.NONE
    )
    return Finding(
        claimed and sighted(view, claimed), sighted(view, rival) if rival and is_beaten else None, offers.is_tied
    )


class Findings:
    def __init__(self, claim: Claim) -> None:
        self.claimed = Counter(field.typed for record in claim.records for field in record.fields)
        self.documents = 0
        self.refusals: Counter[str] = Counter()
        self.no_results_at: str | None = None
        """For an empty claim: a page that says that there are no results."""
        self._is_empty = claim.is_empty
        self.readings: dict[Record, list[Reading]] = defaultdict(list)
        self.strays: dict[Typed, Stray] = {}
        self.discounted: dict[Typed, Sighting] = {}
        """Values in error pages and in echoes of a request."""

    def add_refusal(self, view: View, mentions: Mentions, what: str) -> None:
        self.documents += 1
        self.refusals[what] += 1
        self._discount(view, {typed: next(mentions.of(typed)).place for typed in mentions.present}, what)

    def add_page(self, view: View, mentions: Mentions, scopes: Sequence[Scope], offers: dict[Field, Offers]) -> None:
        self.documents += 1
        for scope in scopes:
            self._add(scope.record, _reading_of(scope, offers))
        named = (field for scope in scopes if scope.is_firm and scope.has_name for field in scope.record.fields)
        placed = Counter(f.typed for f in named if (offer := offers[f].claimed) and offer.right > Right.NEARBY)
        self._note_strays(view, mentions, {typed for typed, count in placed.items() if count == self.claimed[typed]})
        self._discount(view, mentions.echoed, "a page's echo of the request")
        place = says_no_results(view.page) if self._is_empty else None
        if place and not (place.layer.pieces and view.regions.is_hidden(place)):
            self.no_results_at = self.no_results_at or view.page.document.url

    def _discount(self, view: View, places: dict[Typed, Place], what: str) -> None:
        for typed in places.keys() - self.discounted.keys():
            self.discounted[typed] = sighted(view, Offer(places[typed], Right.NONE, cause=f"is only in {what}"))

    def _add(self, record: Record, reading: Reading) -> None:
        """Pages that merely mention a record may be many, so only the best that they have is kept."""
        known = self.readings[record]
        loose = next((other for other in known if not other.is_firm and other.has_name == reading.has_name), None)
        if reading.is_firm or loose is None:
            known.append(reading)
        else:
            loose.findings = {
                field: merged([found, reading.findings[field]]) for field, found in loose.findings.items()
            }

    def _note_strays(self, view: View, mentions: Mentions, settled: set[Typed]) -> None:
        for typed in (typed for typed in mentions.present if typed not in settled):
            places = [
                m.place
                for m in islice(mentions.of(typed), _MOST_SLOTS)
                if m.place.layer.origin in ("main", "metadata") or not typed.readings
            ]
            if not places:
                continue
            stray = self.strays.get(typed) or self.strays.setdefault(
                typed, Stray(sighted(view, Offer(places[0], Right.NEARBY)))
            )
            stray.addresses |= addresses_of(view.page)
            for place in places:
                if ids := list(_ids_around(place, view.page)):
                    stray.by_id |= dict.fromkeys(ids, sighted(view, Offer(place, Right.SHOWN)))
                if (slot := view.records.slot(place.node)) not in stray.slots and len(stray.slots) < 20 * _MOST_SLOTS:
                    stray.slots[slot] = sighted(
                        view, Offer(place, Right.NONE, cause="is another record's", is_decisive=True)
                    )

    def own_readings(self, record: Record) -> list[Reading]:
        """A code that was taken from another record leads to that record's page, which is not this one's."""
        firm = [reading for reading in self.readings.get(record, ()) if reading.is_firm]
        best: dict[int | None, float] = defaultdict(float)
        for reading in firm:
            best[reading.template] = max(best[reading.template], reading.score)
        firm = [reading for reading in firm if reading.template is None or reading.score == best[reading.template]]
        named = [reading for reading in firm if reading.has_name]
        return [r for r in firm if r.has_name or not named or _is_joined(r, named, record)]


def _is_joined(reading: Reading, named: Sequence[Reading], record: Record) -> bool:
    ids = [field for field in record.fields if field.weight > 1 and _holds(reading, field)]
    if any(_holds(other, field) for other in named for field in ids) or any(
        reading.addresses & other.links for other in named
    ):
        return True
    is_another = reading.heading and record.name and not stems_of(record.name.typed.text) <= reading.heading
    has_other_id = any(other.findings[field].rival for other in named for field in ids)
    return (
        not (reading.is_whole_page and (is_another or any("/" in link for other in named for link in other.links)))
        and not has_other_id
    )


def _holds(reading: Reading, field: Field) -> bool:
    claimed = reading.findings[field].claimed
    return claimed is not None and claimed.right > Right.NEARBY


def merged(findings: Sequence[Finding]) -> Finding:
    """The best of several pages. One that gives the field this value outweighs one that gives it another."""

    def rank(found: Finding) -> tuple[object, ...]:
        claimed, rival = found.claimed, found.rival
        is_held = claimed is not None and rival is None and claimed.right > Right.UNSEEN
        is_reworded = found.facts is not None and not found.invented
        rights = (-1 if one is None else one.right for one in (claimed, rival))
        is_first_hand = not (claimed and claimed.is_second_hand)
        return (
            is_held,
            is_reworded,
            is_held and is_first_hand,
            max(rights),
            claimed is not None,
            *(one.at.url if one else "" for one in (claimed, rival)),
        )

    best = max(findings, key=rank, default=Finding())
    if best.claimed is None and best.facts is None:
        # A weak mention in one page, and the field's own value in another.
        return best._replace(
            claimed=max(
                (f.claimed for f in findings if f.claimed), key=lambda one: (one.right, one.at.url), default=None
            )
        )
    return best
