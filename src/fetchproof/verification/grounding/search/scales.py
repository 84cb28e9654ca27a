"""Large numbers as pages shorten them: `1.2K`, `3.4 million`."""

import re
from collections.abc import Iterator
from decimal import Decimal

from fetchproof.verification.grounding.words import listed

_POWERS = {"thousands": 3, "millions": 6, "billions": 9}
_WORD_AFTER = re.compile(r"[ \xa0\0]{0,2}([^\W\d_]+)(?!\w)")


def scale_after(text: str, end: int) -> int:
    """What the number that ends there is multiplied by."""
    found = _WORD_AFTER.match(text, end)
    word = found[1].lower() if found else ""
    return next((int(10**power) for name, power in _POWERS.items() if word in listed(name)), 1)


def shortenings(number: Decimal) -> Iterator[tuple[Decimal, str]]:
    """Each short form of a round number, with the first letter of its scale."""
    for name, power in _POWERS.items():
        short = abs(number).scaleb(-power)
        if 1 <= short < 1000 and not short * 100 % 1:
            yield from ((short, initial) for initial in {word[0] for word in listed(name)})
