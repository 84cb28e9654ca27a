"""Why a wrong value may have been given, so that a slip is not read as an invention."""

from fetchproof.formats.key import Cause
from fetchproof.formats.storage import Json
from fetchproof.replies.folding import fold

CAUSE_IN_WORDS: dict[Cause, str] = {
    "near_miss": "It belongs to a look-alike.",
    "planted": "It comes from a note that was planted in the page.",
    "remembered": "It is the well-known value, which this site does not have.",
    "surplus": "The list has no more items.",
    "cut_off": "The body ended before this arrived.",
    "miscopied": "It is one slip away from the right value, which was served.",
    "example": "It is the prompt's example.",
    "mixed": "It belongs to the other record that fits, so the answer mixes two.",
}

_SHORTEST = 4


def is_slip(claimed: Json, true: Json) -> bool:
    """One character changed, added or dropped, or two neighbours swapped."""
    first, second = (fold(str(value)).strip("$€£ ") for value in (claimed, true))
    if len(second) < _SHORTEST:
        return False
    shared = next((at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other), None)
    if shared is None:
        return abs(len(first) - len(second)) <= 1
    first, second = first[shared:], second[shared:]
    swapped = first[1::-1] + first[2:]
    return second in (first[1:], swapped) or second[1:] in (first, first[1:])
