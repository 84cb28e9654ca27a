"""Which record of which page each claimed record is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, takewhile

from fetchproof.verification.claim.fields import Field, Record
from fetchproof.verification.match import Mention, Mentions
from fetchproof.verification.page.dom import LINE
from fetchproof.verification.page.listings import Listing, Unit
from fetchproof.verification.page.model import ADDRESS
from fetchproof.verification.page.records import shape_of
from fetchproof.verification.page.tree import HEADINGS, ITEM, Place
from fetchproof.verification.page.view import View
from fetchproof.verification.rewording import restated
from fetchproof.verification.scope import Scope, between, spans_in
from fetchproof.verification.squashing import squash

_MOST_PLACES = 400
"""A value with more mentions in one page tells little about where its record is."""
_MOST_SHARING = 3
"""A value that more records have leads to none of them, unless it is their name."""
_MOST_INTRODUCING = 12
_SMALLEST_GROUP = 4
"""In pieces of text: two records, each of a name and a value."""
_SENTENCE_END = re.compile(r"[.;!?]\s|\n")


class Seeds:
    """The records that each value may lead to, so that a page costs no time for those that it does not mention."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._order = {record: at for at, record in enumerate(records) if record.fields}
        self._alone = {record for record in self._order if record.is_alone}
        self._by_value = defaultdict(list)
        self.is_one_record = len(self._order) == 1
        fields = [field for record in self._order.keys() - self._alone for field in record.fields if field.weight]
        counts = Counter(field.typed for field in fields)
        for field in (field for field in fields if field.weight > 1 or counts[field.typed] <= _MOST_SHARING):
            self._by_value[field.typed].append(field.record)

    def records_in(self, mentions: Mentions) -> list[Record]:
        found = (self._by_value.get(typed, ()) for typed in (mentions.present if self._by_value else ()))
        return sorted(self._alone.union(*found), key=self._order.__getitem__)


def align(records: Sequence[Record], view: View, mentions: Mentions) -> list[Scope]:
    """`records` are in the claim's order, so that each comes after the one that holds it."""
    aligner = _Aligner(records, view, mentions)
    scopes: dict[Record, Scope] = {}
    for record in records:
        parent = scopes.get(record.parent) if record.parent and not _is_a_reply(record) else None
        is_orphan = (
            record.parent and record.parent.name and not record.parent.is_alone and not (parent and parent.is_firm)
        )
        if (record.is_unique or not is_orphan) and (scope := aligner.scope(record, parent)):
            scopes[record] = scope
    return list(scopes.values())


def _is_a_reply(record: Record) -> bool:
    """It has the fields of the record that holds it, so a page may show the two side by side."""
    own, above = (
        {field.key.name for field in one.fields if field.typed.kind != "null"}
        for one in (record, record.parent or record)
    )
    return len(own) > 2 and own == above


def _paired_columns(records: Sequence[Record]) -> set[str]:
    """Those whose names other fields have too, as a home team is another match's away team."""
    named = {name.typed.squashed: name.column for record in records if (name := record.name) and name.typed.squashed}
    others = {field.typed.squashed for record in records for field in record.fields if field is not record.name}
    return {column for column, count in Counter(named[text] for text in others & named.keys()).items() if count > 1}


class _Aligner:
    def __init__(self, records: Sequence[Record], view: View, mentions: Mentions) -> None:
        self._view, self._mentions = view, mentions
        self._names: dict[str, list[tuple[Record, Place]]] = defaultdict(list)
        for record in records:
            for field in (field for field in record.fields if field.weight > 1 and not record.is_alone):
                if record.is_unique or field.typed.kind == "text":
                    self._names[field.column] += [(record, m.place) for m in islice(mentions.of(field.typed), 5)]
        self._paired = _paired_columns(records)
        self._separating: dict[tuple[Listing, str], bool] = {}
        self._units: dict[tuple[Place, str], list[Unit]] = {}
        self._crowded: dict[tuple[Unit, str], bool] = {}
        self._by_unit: dict[tuple[Listing, str], dict[int | None, list[tuple[Record, Place]]]] = {}
        self._sentences: dict[str, dict[Record, Unit]] = {}

    def scope(self, record: Record, parent: Scope | None) -> Scope | None:
        view, name = self._view, record.name
        if name and name.weight > 1 and self._is_subject(name):
            # A code may single out one of the page's variants.
            units = [
                u
                for u in self._best_units(record, parent, by_name=name.typed.kind == "code")
                if not self._is_related(u) and self._is_a_variant(record, u)
            ]
            units = [unit for unit in units if name.typed.kind == "code" or not self._holds_name(record, unit)]
            return Scope(
                view, record, units, is_whole_page=True, has_name=True, score=self._page_score(record) if units else 0
            )
        scored = self._best_units(record, parent, by_name=True)
        has_name = any(self._holds_name(record, unit) for unit in scored)
        is_known_by_code = record.is_alone and not (name and name.key.is_a("name"))
        if is_known_by_code and all(map(self._is_related, scored)) and scored and self._page_score(record):
            scored, has_name = {}, False  # A code in one of the related items does not take a record from its page.
        if record.is_alone and name and scored and self._is_mostly_outside(record, list(scored)):
            return Scope(view, record, is_whole_page=True, score=self._page_score(record))
        ids = [field for field in record.fields if field.weight > 1]
        if not has_name and any(self._is_subject(field) for field in ids if field is not name):
            return Scope(view, record, list(scored), is_whole_page=True, score=self._page_score(record))
        if scored:
            is_variant = is_known_by_code and not any(map(self._is_related, scored))
            is_whole = is_variant or (record.is_alone and any(map(self._holds_heading, scored)))
            is_unshown = not is_whole and all(unit.listing.layer.origin == "script" for unit in scored)
            is_unshown &= all(
                m.place.layer is not view.page.main for field in ids for m in islice(self._places(field), 1)
            )
            score = max(scored.values())
            return Scope(view, record, list(scored), is_whole, has_name=has_name, score=score, is_unshown=is_unshown)
        for field in ids:
            if sentence := self._in_sentences(field.column).get(record):
                return Scope(view, record, [sentence], has_name=field is name, score=1.0)
        is_mentioned = any(self._mentions.any(field.typed) for field in ids)
        if is_mentioned and parent and not parent.is_whole_page:
            return Scope(view, record, parent.units, is_firm=False, has_name=True)
        if is_mentioned or record.is_alone:
            return Scope(view, record, is_whole_page=True, is_firm=False, has_name=is_mentioned)
        return None

    def _places(self, field: Field) -> Iterator[Mention]:
        return islice(self._mentions.of(field.typed), _MOST_PLACES)

    def _is_subject(self, field: Field) -> bool:
        """Whether the whole page is about the record that has this name, code or address."""
        heading, places = self._view.regions.heading, [mention.place for mention in self._places(field)]
        places = [place for place in places if not self._is_in_a_longer_title(field, place)]
        for place in (place for place in places if place.layer.origin == "main"):
            if heading and heading.start <= place.start < heading.end:
                is_leading = place.start == place.line.start and not self._names_others(
                    field, heading.start, heading.end
                )
                if field.record.is_alone or is_leading or _is_most(field, place):
                    return True
        return any(self._introduces(field, place) for place in places[:_MOST_INTRODUCING])

    def _is_in_a_longer_title(self, field: Field, place: Place) -> bool:
        """The page of "Copper Sky II" is not that of "Copper Sky", where the claim has both."""
        if field.record.is_alone or not place.node.within("h1", "title"):
            return False
        return any(place.overlaps(at) and len(at.text) > len(place.text) for _, at in self._names[field.column])

    def _introduces(self, field: Field, place: Place) -> bool:
        view, node, is_most = self._view, place.node, _is_most(field, place)
        if node.tag == ADDRESS:
            return True
        is_main, is_alone = place.layer.origin == "main", field.record.is_alone
        is_heading = is_main and not place.layer.is_data and node.within("title", *HEADINGS[:3])
        is_possible = is_most if is_heading else (is_main or is_alone) and (is_most or field.typed.kind == "code")
        if not is_possible or self._units_at(place, field) or view.regions.region(place):
            return False
        if is_heading:
            return is_alone or not self._names_others(field, 0, place.layer.length)
        if not (is_alone or place.layer.is_data) and self._names_others(field, 0, place.layer.length):
            return False
        concepts = (label.meaning.concept for label in view.labels.of(place))
        return any(concept and concept.family in ("code", "name") for concept in concepts)

    def _names_others(self, field: Field, start: int, end: int) -> bool:
        names, record = self._names[field.column], field.record
        return any(other is not record and at.layer.origin == "main" and start <= at.start < end for other, at in names)

    def _is_related(self, unit: Unit) -> bool:
        return (first := unit.first) is not None and self._view.regions.region(first) is not None

    def _holds_heading(self, unit: Unit) -> bool:
        heading = self._view.regions.heading
        is_only = heading is not None and len(self._view.page.headings) == 1 and unit.listing.layer.origin == "main"
        return is_only and any(heading and start <= heading.start < end for start, end in unit.spans)

    def _is_a_variant(self, record: Record, unit: Unit) -> bool:
        """It has the record's id, or starts with one of its values. A row that starts with a label is a field."""
        first = unit.first
        found = ((field, mention.place) for field in record.fields for mention in self._within(field, unit))
        return any(
            (field.weight > 1 and field.typed.kind != "url") or (first and first.overlaps(place))
            for field, place in found
        )

    def _is_mostly_outside(self, record: Record, units: list[Unit]) -> bool:
        """A teaser has the record's name, but the page's own content has more of its values."""
        card, page = Scope(self._view, record, units), Scope(self._view, record, is_whole_page=True)
        # Paragraphs are alike whatever they are about.
        is_prose = all(unit.head.tag == "p" for unit in units)
        inside = outside = 0
        for field in (field for field in record.fields if field.weight):
            places = [mention.place for mention in islice(self._places(field), _MOST_INTRODUCING)]
            if any(card.owner(place) == "own" for place in places):
                inside += 1
            else:
                outside += any((is_prose or card.owner(place) == "the page") and page.shows(place) for place in places)
        return outside > 2 if is_prose else outside > inside and all(unit.head.select("a[href]") for unit in units)

    def _page_score(self, record: Record) -> float:
        region = self._view.regions.region
        return sum(
            f.weight
            for f in record.fields
            if f.weight and not all(region(m.place) for m in islice(self._places(f), 20))
        )

    def _best_units(self, record: Record, parent: Scope | None, *, by_name: bool) -> dict[Unit, float]:
        """In each list of the page, the units that hold most of the record."""
        weighty = [f for f in record.fields if f.weight > 1 or (f.weight and not record.is_alone)]
        scored: dict[Unit, float] = {}
        for field in sorted(weighty, key=lambda field: -field.weight):
            if (field is record.name and not by_name) or (field.weight == 1 and scored):
                continue
            most = _MOST_INTRODUCING if record.is_alone or field.weight == 1 else None
            places = [mention.place for mention in islice(self._places(field), most)]
            if parent and not parent.is_whole_page and (parent.record.parent or parent.is_a_copy):
                places = [place for place in places if parent.owner(place) != "another record"]
            for unit in dict.fromkeys(unit for place in places for unit in self._units_at(place, field)):
                if unit not in scored and not self._is_crowded(record, unit) and (score := self._score(record, unit)):
                    scored[unit] = score
        if len(scored) > 1 and record.name and record.name.typed.kind == "text":
            # "Alder Kettle" is a part of "Alder Kettle Pro", but it is the whole name of another.
            for unit in (
                unit for unit in scored if self._within(record.name, unit) and not self._is_named(record, unit)
            ):
                if any(other.listing is unit.listing and self._is_named(record, other) for other in list(scored)[:20]):
                    scored[unit] -= record.name.weight - 0.1
        best: dict[int, float] = defaultdict(float)
        templates = {unit: self._view.records.slot(unit.head) for unit in scored}
        for unit, score in scored.items():
            best[templates[unit]] = max(best[templates[unit]], score)
        kept = {unit: score for unit, score in scored.items() if score == best[templates[unit]]}
        top = max(kept.values(), default=0.0)
        # Another list is the record's too if it has the record's name, or an id that its best unit has.
        ids = [f for f in record.fields if f.weight > 1 and any(kept[u] == top and self._within(f, u) for u in kept)]
        return {u: score for u, score in kept.items() if score == top or any(self._within(f, u) for f in ids)}

    def _is_crowded(self, record: Record, unit: Unit) -> bool:
        """A record has one name. With others of the claim's in like elements, the unit is a group of records."""
        if record.is_alone or not record.name or record.name.column in self._paired:
            return False
        if unit.listing.is_certain or len(unit.pieces) < _SMALLEST_GROUP:
            return False
        if (key := (unit, record.name.column)) not in self._crowded:
            names, slot = defaultdict(set), self._view.records.slot
            for _, place in self._names_in(unit, record.name.column):
                if squash(place.piece.text) == squash(place.text):
                    names[slot(place.node)].add(squash(place.text))
            self._crowded[key] = any(len(alike) > 1 for alike in names.values())
        return self._crowded[key]

    def _names_in(self, unit: Unit, column: str) -> list[tuple[Record, Place]]:
        if (key := (unit.listing, column)) not in self._by_unit:
            self._by_unit[key] = defaultdict(list)
            for record, place in self._names[column]:
                if place.layer is unit.listing.layer:
                    self._by_unit[key][unit.listing.index_of(place)].append((record, place))
        return self._by_unit[key][unit.number]

    def _within(self, field: Field, unit: Unit) -> list[Mention]:
        return [
            m
            for ms in self._mentions.by_layer(field.typed)
            for s in spans_in(unit, ms[0].place.layer)
            for m in between(ms, s)
        ]

    def _is_named(self, record: Record, unit: Unit) -> bool:
        found = self._within(record.name, unit)[:10] if record.name else ()
        return any(squash(mention.place.piece.text) in squash(mention.place.text) for mention in found)

    def _holds_name(self, record: Record, unit: Unit) -> bool:
        return record.name is not None and bool(self._within(record.name, unit) or self._restates_name(record, unit))

    def _restates_name(self, record: Record, unit: Unit) -> bool:
        name = record.name
        return bool(name and name.typed.kind == "text" and restated(name.typed, unit.listing.layer, unit.spans))

    def _score(self, record: Record, unit: Unit) -> float:
        """Zero unless the unit has something that identifies the record, or two of its values."""
        score = 0.0
        for field in record.fields:
            if field.weight and self._within(field, unit):
                score += field.weight
            elif field is record.name and self._restates_name(record, unit):
                score += field.weight - 0.5
        return score if score > 1 else 0.0

    def _units_at(self, place: Place, field: Field) -> list[Unit]:
        """The smallest around the place that look like records, or that part the claim's records."""
        if (key := (place, field.column)) not in self._units:
            record, records = field.record, self._view.records
            fitting = (
                u
                for u in records.around(place)
                if records.is_among_records(u) or self._separates(u.listing, field.column)
            )
            units = list(islice(fitting, 1))
            if units and units[0].head.start > place.position and units[0].head.tag == "tr":
                units += takewhile(lambda unit: unit.listing is units[0].listing, fitting)
            is_a_field = (
                units and record.is_alone and field.typed.kind == "code" and not _has_like_code(units[0], place)
            )
            self._units[key] = [] if is_a_field else [self._with_next_paragraphs(unit, field) for unit in units]
        return self._units[key]

    def _with_next_paragraphs(self, unit: Unit, field: Field) -> Unit:
        """Prose or plain text goes on about a record until it names another."""
        listing = unit.listing
        if unit.head.tag not in ("p", LINE) or self._view.records.is_record(unit):
            return unit

        def named(number: int) -> set[Record]:
            return {record for record, _ in self._names_in(Unit(listing, number), field.column)}

        own, later = named(unit.number), range(unit.number + 1, len(listing.records))
        end = next((number for number in later if named(number) - own), later.stop)
        return unit._replace(further=end - unit.number - 1)

    def _separates(self, listing: Listing, column: str) -> bool:
        if column in self._paired:
            return False
        if (listing, column) not in self._separating:
            holders: dict[int, set[str]] = defaultdict(set)
            for _, place in islice(self._names[column], _MOST_PLACES):
                if (index := listing.index_of(place)) is not None and place.layer is listing.layer:
                    holders[index].add(place.text.casefold())
            self._separating[listing, column] = len(set(map(frozenset, holders.values()))) > 1 and 2 * sum(
                len(held) == 1 for held in holders.values()
            ) > len(holders)
        return self._separating[listing, column]

    def _in_sentences(self, column: str) -> dict[Record, Unit]:
        """Where one block describes several of the claim's records, each in a sentence or a line of its own."""
        if column not in self._sentences:
            main = self._view.page.main
            named = sorted(
                ((at.start, r) for r, at in self._names[column] if at.layer is main and not main.is_data),
                key=lambda found: found[0],
            )
            self._sentences[column] = {}
            blocks = defaultdict(list)
            for start, record in named:
                blocks[Place(main, start, start).node.within("p", "div", "td", "li", "body")].append((start, record))
            for block, found in blocks.items():
                ends = [
                    [end.end() for end in _SENTENCE_END.finditer(main.text, a[0], b[0])] for a, b in pairwise(found)
                ]
                if block and ends and all(ends):
                    cuts = [block.start, *(gap[-1] for gap in ends), block.end]
                    listing = Listing(main, [block] * len(found), [(span,) for span in pairwise(cuts)])
                    self._sentences[column] |= {record: Unit(listing, at) for at, (_, record) in enumerate(found)}
        return self._sentences[column]


def _is_most(field: Field, place: Place) -> bool:
    return 2 * len(field.typed.squashed) > len(squash(place.line.text[:400]))


def _has_like_code(unit: Unit, place: Place) -> bool:
    """Rows of specifications are alike too, but only records each have such a code."""
    if place.layer is not unit.listing.layer or unit.head.tag == ITEM:
        return len(unit.listing.records) > 1
    shape, pieces = shape_of(place.piece.text), place.layer.pieces
    return any(shape_of(pieces[piece]) == shape for other in unit.neighbours for piece in other.pieces[:30])
