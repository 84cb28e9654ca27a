"""For a value that is nowhere, in a record that gives the field no other: what it may have been meant for."""

from itertools import islice

from rapidfuzz import fuzz

from fetchproof.verification.candidates.labels import is_in_prose
from fetchproof.verification.candidates.offers import Offer, Right
from fetchproof.verification.claim.fields import Field
from fetchproof.verification.page.records import shape_of
from fetchproof.verification.page.tree import Place
from fetchproof.verification.rewording import copies, lines_like
from fetchproof.verification.scope import Scope
from fetchproof.verification.squashing import squash

_ALIKE = 60
"""The likeness, of 100, from which another text is worth showing."""
_MOST_LINKS = 500


def nearest(field: Field, scope: Scope) -> Offer | None:
    """Another member of the field's enum speaks against the claim. A text that is merely alike does not."""
    typed, page = field.typed, scope.view.page
    main, spans = page.main, scope.spans(page.main)
    members = (member for member in field.key.declared.enum if squash(member) != typed.squashed)
    named = (at for text in members for at in copies(text, main, spans) if not is_in_prose(at))
    if member := next(filter(scope.shows, named), None):
        return Offer(member, Right.SHOWN)
    places: list[Place] = []
    if typed.kind == "url":
        places = [link for span in spans for link in islice(page.links(span), _MOST_LINKS) if " " not in link.text]
    elif typed.kind == "code":
        tokens = (token for span in spans for token in main.tokens(span) if len(token.text) == len(typed.text))
        places = [token for token in tokens if shape_of(token.text) == shape_of(typed.text)]
    elif typed.kind == "text":
        places = [main.trimmed(line.start, line.end) for line in lines_like(typed, main, spans)]

    def likeness(place: Place) -> float:
        return fuzz.ratio(typed.text, page.absolute(place.text) if typed.kind == "url" else place.text[:1000])

    place = max(places, key=likeness, default=None)
    return Offer(place, Right.NONE) if place and likeness(place) >= _ALIKE and scope.owner(place) == "own" else None
