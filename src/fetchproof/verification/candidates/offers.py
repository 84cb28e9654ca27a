"""A place that could be a field's value, and how good its right is."""

from collections.abc import Iterable, Set
from enum import IntEnum
from typing import NamedTuple

from fetchproof.formats.verification import Match
from fetchproof.verification.page.tree import Place

HIDDEN = "is hidden from readers"
IN_METADATA = "is in metadata that differs from the page"


class Right(IntEnum):
    """A claimed value loses to another value with a better right."""

    NONE = 0
    """The page gives it to another record, field or role."""
    NEARBY = 1
    """It is in the page, outside the record."""
    UNSEEN = 2
    """It is hidden, or in a script or an attribute, or a small number that may be there by chance."""
    DECLARED = 3
    """Metadata gives it under the field's name."""
    SHOWN = 4
    """A reader sees it in the record, under no label that we know."""
    LABELLED = 5
    EXACT = 6
    """Its label is the field's name and nothing more."""


class Offer(NamedTuple):
    place: Place
    right: Right
    match: Match = "exact"
    cause: str = ""
    """Why it would not be the field's value, in words that follow the field's name."""
    is_decisive: bool = False
    """That holds even if the page gives the field no other value."""

    def barred(self, cause: str, *, is_decisive: bool = False) -> "Offer":
        return Offer(self.place, Right.NONE, self.match, cause, is_decisive)


class Offers(NamedTuple):
    claimed: Offer | None = None
    """The best place that has the claimed value."""
    rival: Offer | None = None
    """The best place that gives the field another value."""
    is_tied: bool = False
    """The page gives both for this field, in the same words."""


Statement = tuple[Offer, Set[str]]
"""A place, and what it says."""


def best(offers: Iterable[Offer | None], enough: Right = Right.EXACT) -> Offer | None:
    """The first with the best right. Weighing is slow, so it stops at one that has `enough`."""
    found = None
    for offer in filter(None, offers):
        if found is None or (offer.right, not offer.is_decisive) > (found.right, not found.is_decisive):
            found = offer
        if found.right >= enough:
            break
    return found
