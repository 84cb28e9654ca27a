"""What a record gives for an empty field with no label, since its form says what it is."""

import re
from collections.abc import Iterator

from fetchproof.verification.candidates.offers import Offer, Right
from fetchproof.verification.candidates.stock import stock
from fetchproof.verification.claim.fields import Field
from fetchproof.verification.page.tree import HEADINGS, Place
from fetchproof.verification.scope import Scope

_SCHEMES = {"email": re.compile(r"mailto:[^?]+@"), "phone": re.compile(r"tel:\W*\d")}


def evident_value(field: Field, scope: Scope) -> Offer | None:
    place = next(filter(scope.shows, _places(field, scope)), None) if scope.is_firm else None
    return Offer(place, Right.LABELLED) if place else None


def _places(field: Field, scope: Scope) -> Iterator[Place]:
    key = field.key
    if key.is_a("availability") and key.name.lower() != "stock":  # `stock` may ask for a number.
        yield from (offer.place for offer, _ in stock(field, scope) if offer.right is Right.LABELLED)
    elif key.concept and not scope.is_whole_page:  # A whole page has the site's own headings and contacts too.
        pieces = (piece for pieces in scope.slots.values() for piece in pieces)
        if key.is_a("name"):
            yield from (piece for piece in pieces if piece.node.within(*HEADINGS))
        elif scheme := _SCHEMES.get(key.concept.name):
            yield from (at for at in pieces if (link := at.node.within("a")) and scheme.match(link.attribute("href")))
