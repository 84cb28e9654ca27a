"""What a record gives for an empty field with no label, since its form says what it is."""

from collections.abc import Iterator

from fetchproof.verification.candidates.offers import Offer, Right
from fetchproof.verification.candidates.rivals import labels_in
from fetchproof.verification.candidates.stock import stock
from fetchproof.verification.claim.fields import Field
from fetchproof.verification.page.tree import HEADINGS, Place
from fetchproof.verification.scope import Scope
from fetchproof.verification.vocabulary import meaning_of

_SCHEMES = {"email": "mailto:", "phone": "tel:"}


def evident_value(field: Field, scope: Scope) -> Offer | None:
    place = next(filter(scope.shows, _places(field, scope)), None) if scope.is_firm else None
    return Offer(place, Right.LABELLED) if place else None


def _places(field: Field, scope: Scope) -> Iterator[Place]:
    key, main = field.key, scope.view.page.main
    if key.is_a("availability"):
        yield from (offer.place for offer, _ in stock(field, scope) if offer.right is Right.LABELLED)
    elif field.value == [] and not main.is_data:  # A heading with the field's name, over a list.
        lines = (label.line for span in scope.spans(main) for label in labels_in(key, main, span))
        headings = (at for at in lines if at.node.within(*HEADINGS) and meaning_of(at.text).words == key.words)
        following = (main.piece(at) for line in headings for at in main.pieces_in((line.end, line.end + 9))[:1])
        yield from (piece for piece in following if piece.node.within("li"))
    elif key.concept and not scope.is_whole_page:  # A whole page has the site's own headings and contacts too.
        scheme = _SCHEMES.get(key.concept.name)
        for piece in (piece for pieces in scope.slots.values() for piece in pieces):
            link = piece.node.within("a")
            if (
                piece.node.within(*HEADINGS)
                if key.is_a("name")
                else scheme and link and link.attribute("href").startswith(scheme)
            ):
                yield piece
