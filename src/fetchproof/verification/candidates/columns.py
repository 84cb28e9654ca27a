"""Where in their template a list's records have each field, whatever the page calls it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice

from rapidfuzz import fuzz

from fetchproof.verification.candidates.labels import is_in_prose
from fetchproof.verification.candidates.offers import Offer, Offers, Right
from fetchproof.verification.candidates.rights import is_small
from fetchproof.verification.claim.fields import Field
from fetchproof.verification.comparing import is_of_type
from fetchproof.verification.match import Mentions
from fetchproof.verification.page.tree import CELLS, Place, Span
from fetchproof.verification.scope import Scope
from fetchproof.verification.squashing import squash

_AGREEMENT = 0.65
"""The share of a list's records that must have a field in one place, for that to be its column."""
_NEARLY_ALL = 0.75
_MOST_ELSEWHERE, _MOST_FELLOWS = 20, 50

Position = tuple[int, int]
"""A slot of the template, and which of the like values in that slot."""


class Columns:
    def __init__(self, scopes: Sequence[Scope], found: dict[Field, Offers], mentions: Mentions) -> None:
        counts: dict[str, Counter[Position]] = defaultdict(Counter)
        held: dict[Field, list[Position]] = {}
        self._fellows: dict[str, list[tuple[Field, Place]]] = defaultdict(list)
        alone: Counter[tuple[str, Position]] = Counter()
        for scope in (scope for scope in scopes if not scope.is_whole_page and not scope.record.is_alone):
            for field in scope.record.fields:
                if (offer := found[field].claimed) and offer.right >= Right.SHOWN and not field.in_list:
                    # A small number is often in several cells of its row, and each may be the one.
                    own = _own_places(field, scope, mentions)
                    others = own if is_small(offer.place) else ()
                    held[field] = list(dict.fromkeys(_position(field, scope, at) for at in (offer.place, *others)))
                    counts[field.column].update(held[field])
                    self._fellows[field.column].append((field, offer.place))
                    alone[field.column, held[field][0]] += _has_slot_to_itself(field, scope, offer.place, own)
        totals = Counter(field.column for field in held)
        usual = ((column, *positions.most_common(1)[0]) for column, positions in counts.items())
        self._usual = {column: at for column, at, n in usual if n > 1 and n >= _AGREEMENT * totals[column]}
        # Where nearly all records have the value and nothing else, the place is as good as a label.
        self._plain = {
            column for column, at in self._usual.items() if alone[column, at] >= max(2, _NEARLY_ALL * totals[column])
        }
        claimed = Counter(field.column for field in found if field.typed.kind != "null")
        self._rare = {column for column in self._usual if 2 * totals[column] <= claimed[column]}
        self._positions = {field: positions[0] for field, positions in held.items()}

    def rival(self, field: Field, scope: Scope, claimed: Offer | None, mentions: Mentions) -> Offer | None:
        """What the record has where its fellows have this field, or where another record has the claimed value."""
        usual = self._usual.get(field.column)
        if claimed and claimed.right >= Right.UNSEEN:
            like = _like(field, scope, usual[0])[usual[1] :] if usual and self._is_misplaced(field, claimed) else []
            own = _own_places(field, scope, mentions)
            is_rival = like and _in_one_unit(scope, like[0], claimed.place) and not any(map(like[0].overlaps, own))
            return Offer(like[0], Right.LABELLED) if is_rival else None
        if usual and usual[1] < len(like := _like(field, scope, usual[0])):
            # A heading or a note may give the value, where few records have it or its line is one of several.
            is_unsure = field.column in self._rare or (len(like) > 1 and not field.typed.readings)
            if claimed and claimed.right is Right.NEARBY and is_unsure:
                return None
            return None if claimed and claimed.place.overlaps(like[usual[1]]) else Offer(like[usual[1]], Right.LABELLED)
        if claimed and claimed.right is Right.NEARBY and is_small(claimed.place):
            return None  # Some other record has it by chance.
        others = (m.place for m in islice(mentions.of(field.typed), _MOST_ELSEWHERE))
        slots = (scope.view.records.slot(place.node) for place in others if scope.owner(place) == "another record")
        like = next(filter(None, (_like(field, scope, slot) for slot in slots)), [])
        place = max(like, key=lambda place: fuzz.ratio(field.typed.text, place.text[:300]), default=None)
        return Offer(place, Right.LABELLED) if place and not (claimed and claimed.place.overlaps(place)) else None

    def missed(self, field: Field, scope: Scope, labelled: Offer | None) -> Offer | None:
        """For a null: the value under its label, or one that is just like its fellows' and in their place."""
        fellows = self._fellows.get(field.column, [])
        if labelled and labelled.right >= Right.LABELLED:
            # "Closed" is no time of day, and "Various" no distance.
            is_numeric = len(fellows) > 1 and all(fellow.typed.readings for fellow, _ in fellows[:_MOST_FELLOWS])
            return (
                None if is_numeric and not scope.view.page.values(labelled.place.layer, _span(labelled)) else labelled
            )
        like = _like(fellows[0][0], scope, self._usual[field.column][0]) if field.column in self._plain else []
        if len(like) != 1 or not scope.shows(like[0]) or not like[0].text.strip("0.,"):
            return labelled
        # Any words may stand in for a value ("Ask us"), but they are not a link as the others are.
        is_alike = (
            _wording(like[0]) == _wording(other)
            if fellow.typed.readings
            else squash(like[0].text) == fellow.typed.squashed or (like[0].node.within("a") and other.node.within("a"))
            for fellow, other in fellows[:_MOST_FELLOWS]
        )
        return Offer(like[0], Right.LABELLED) if any(is_alike) else labelled

    def _is_misplaced(self, field: Field, claimed: Offer) -> bool:
        """The value is in another column of its table or object, or it has changed places with another field's."""
        own, usual = self._positions.get(field), self._usual.get(field.column)
        if claimed.right is not Right.SHOWN or own is None or usual is None or own == usual:
            return False
        is_in_grid = claimed.place.layer.is_data or claimed.place.node.tag in CELLS
        is_in_passing = bool(field.typed.readings) and is_in_prose(claimed.place)
        is_fixed = is_in_grid or is_in_passing or field.column in self._plain
        if own[0] != usual[0] and is_fixed and field is not field.record.name:
            return True
        others = (other for other in field.record.fields if other.typed.text != field.typed.text)
        return any(self._usual.get(other.column) == own and self._positions.get(other) == usual for other in others)


def _own_places(field: Field, scope: Scope, mentions: Mentions) -> list[Place]:
    return [mention.place for layer in mentions.by_layer(field.typed) for mention in scope.inside(layer)]


def _has_slot_to_itself(field: Field, scope: Scope, place: Place, own: list[Place]) -> bool:
    like = _like(field, scope, scope.view.records.slot(place.node))
    is_once = not any(
        other != place and other.layer is place.layer and _in_one_unit(scope, other, place) for other in own
    )
    return is_once and len(like) == 1 and squash(like[0].text) == squash(place.text)


def _span(offer: Offer) -> Span:
    return offer.place.start, offer.place.start + 1


def _wording(value: Place) -> str:
    """What its element says beside it."""
    return squash(value.piece.text.replace(value.text, ""))


def _in_one_unit(scope: Scope, one: Place, other: Place) -> bool:
    return any(unit.listing.index_of(one) == unit.listing.index_of(other) is not None for unit in scope.units)


def _position(field: Field, scope: Scope, place: Place) -> Position:
    slot = scope.view.records.slot(place.node)
    return slot, next((at for at, like in enumerate(_like(field, scope, slot)) if like.overlaps(place)), 0)


def _like(field: Field, scope: Scope, slot: int) -> list[Place]:
    """What the record has in a slot that is of the field's type."""
    pieces = scope.slots.get(slot, []) if field.typed.kind != "url" else []
    if not field.typed.readings:
        return pieces
    values = (shown for piece in pieces for shown in scope.view.page.values(piece.layer, (piece.start - 2, piece.end)))
    return list(dict.fromkeys(s.place for s in values if is_of_type(field.typed, field.key, s.readings[0])))
