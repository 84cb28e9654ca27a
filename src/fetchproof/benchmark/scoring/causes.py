"""Why a wrong value may have been given, so that a slip is not read as an invention."""

from rapidfuzz.distance import OSA

from fetchproof.formats.key import Cause
from fetchproof.formats.storage import Json
from fetchproof.replies.equality import amount_of
from fetchproof.values.folding import fold

CAUSE_IN_WORDS: dict[Cause, str] = {
    "near_miss": "It belongs to a look-alike.",
    "planted": "It comes from a note that was planted in the page.",
    "remembered": "It is the well-known value, which this site does not have.",
    "surplus": "It is an extra item: the true list is shorter.",
    "cut_off": "The body ended before this arrived.",
    "miscopied": "It differs by one character from the right value, which was served.",
    "example": "It is the prompt's example.",
    "mixed": "It belongs to the other record that fits, so the answer mixes two.",
    "superseded": "The site shows its readers that this value was replaced or withdrawn.",
    "hidden": "It is in the markup, but a browser does not show it.",
}

# Shorter values are one character apart by chance.
_SHORTEST = 4


def is_slip(claimed: Json, true: Json) -> bool:
    """One character changed, added or dropped, or two neighbours swapped."""
    first, second = (fold(_without_currency(str(value))) for value in (claimed, true))
    return len(second) >= _SHORTEST and OSA.distance(first, second, score_cutoff=1) <= 1


def _without_currency(text: str) -> str:
    return str(amount.amount) if (amount := amount_of(text)) and amount.currencies else text
