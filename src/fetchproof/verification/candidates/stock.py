"""What a record says of its stock: in words, in metadata, or by a button that sells it."""

from collections.abc import Iterator

from fetchproof.values.booleans import availability, read_boolean
from fetchproof.verification.candidates.offers import Offer, Right, Statement
from fetchproof.verification.claim.fields import Field
from fetchproof.verification.page.tree import Layer, Place
from fetchproof.verification.scope import Scope
from fetchproof.verification.squashing import squash
from fetchproof.verification.vocabulary import listed, meaning_of

_LONGEST_STATUS = 60
_WORDS_OF_A_STATUS = 5
_NEAR_HEADING = 300
_PIECES_BEFORE, _PIECES_AFTER = 5, 150
"""How far around the main heading a page tells of its stock."""


def stock(_field: Field, scope: Scope) -> Iterator[Statement]:
    page = scope.view.page
    lines = list(_short_lines(scope, scope.home))
    declared, shown = (
        [(place, state) for place in places if (state := _state_at(place, scope)) and scope.shows(place)]
        for places in (_short_lines(scope, page.metadata), lines)
    )
    stated = {state for _, state in declared}
    button = next((place for place in lines if _sells(place) and scope.shows(place)), None)
    is_on_sale = button is not None and "in_stock" in stated
    shown = [(at, state) for at, state in shown if state == "in_stock" or not _is_unseen(at, scope, button)]
    plain = [state for at, state in shown if _is_plain_status(at, scope, is_on_sale=is_on_sale)]
    # A page often holds the words for each state, and its style sheet shows one. Metadata then tells which.
    lead = next((state for state in plain if state in stated), next(iter(plain), None))
    yield from ((Offer(at, Right.LABELLED if state == lead else Right.NEARBY), {state}) for at, state in shown)
    yield from ((Offer(at, Right.DECLARED), {state}) for at, state in declared)
    if button:
        yield Offer(button, Right.UNSEEN), {"in_stock"}


def _short_lines(scope: Scope, layer: Layer) -> Iterator[Place]:
    heading = scope.view.regions.heading
    for span in scope.spans(layer):
        pieces = layer.pieces_in(span)
        if scope.is_whole_page and heading and not layer.is_data:
            first = layer.piece_at(heading.start)
            pieces = pieces[max(0, first - _PIECES_BEFORE) : first + _PIECES_AFTER]
        lines = dict.fromkeys(layer.piece(at).line for at in pieces)
        yield from (layer.trimmed(line.start, line.end) for line in lines if len(line.text) <= _LONGEST_STATUS)


def _is_unseen(status: Place, scope: Scope, button: Place | None) -> bool:
    """A dialog is closed. Beside a button that sells, a style sheet hides the last of a row of badges."""
    if not scope.is_whole_page:
        return False
    first, last = status.node, Place(status.layer, status.end - 1, status.end)
    is_in_a_row = first is not last.node and all("badge" in node.attribute("class") for node in (first, last.node))
    is_in_a_dialog = any("modal" in node.attribute("class").split() for node in first.lineage())
    return scope.hides(last) or is_in_a_dialog or (is_in_a_row and button is not None)


def _sells(place: Place) -> bool:
    if squash(place.text) not in listed("buy"):
        return False
    button = place.node.within("button", "a") or place.node
    return "disabled" not in button.attributes and "disabled" not in button.attribute("class")


def _is_plain_status(place: Place, scope: Scope, *, is_on_sale: bool) -> bool:
    """Not "Collection not available", nor a notice far from the product."""
    if place.layer.is_data or not scope.is_whole_page:
        return True
    heading = scope.view.regions.heading
    is_near = (abs(place.start - heading.end) if heading else place.layer.length) < _NEAR_HEADING
    concepts = (label.meaning.concept for label in scope.view.labels.of(place))
    is_named = ":" in place.text or any(concept and concept.kind == "availability" for concept in concepts)
    return (is_near and len(place.text.split()) <= _WORDS_OF_A_STATUS) or (is_named and not is_on_sale)


def _state_at(place: Place, scope: Scope) -> str | None:
    is_data, text = place.layer.is_data, place.text
    label, colon, value = (place.node.tag.rpartition(":")[2], ":", text) if is_data else text.partition(":")
    named = meaning_of(label, is_key=is_data) if colon else None
    is_of_stock = named and named.is_exact and named.concept and named.concept.kind == "availability"
    if is_data and not is_of_stock and not (named and "status" in named.words):
        return None
    value = value.strip() if named and named.is_exact else text
    if text.endswith(":"):
        return None  # A label, whose answer is on the next line.
    is_so = value.strip("0") != "" if value.isdecimal() else read_boolean(value)
    if is_so is None and not availability(value):
        return None
    if not colon and not is_data:
        # In a table or a list of terms, the label says whether it is about stock.
        named = next(
            (
                one.meaning
                for one in scope.view.labels.of(place)
                if one.form == "pair" and place.node.within("td", "dd")
            ),
            None,
        )
        is_of_stock = named and named.concept and named.concept.kind == "availability"
        if place.node.within("th", "dt", "label", "option", "h1") or (
            named and not named.concept and "status" not in named.words
        ):
            return None
    if is_so is None:
        return availability(value)
    is_inverted = bool(named and named.concept and named.concept.name == "sold_out")
    return ("in_stock" if is_so != is_inverted else "out_of_stock") if is_of_stock else None
