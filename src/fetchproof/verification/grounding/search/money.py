"""The numbers that a page shows with a currency."""

import re
import unicodedata
from functools import cache
from itertools import islice

from fetchproof.replies.numbers import currency_signs
from fetchproof.verification.grounding.pages.layer import Layer
from fetchproof.verification.grounding.search.needles import Hit
from fetchproof.verification.grounding.search.seams import TOKEN, WIDEST_SEAM

_SIGN = re.compile("[$€£¥₹₽₪₩]")
_REACH = 8


@cache
def _currency_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    signs = "|".join(map(re.escape, sorted(currency_signs(), key=len, reverse=True)))
    return re.compile(rf"(?<![a-z])({signs})[\s\0]*\Z"), re.compile(rf"[\s\0]*({signs})(?![a-z\d])")


def currencies_beside(joined: str, start: int, end: int) -> frozenset[str]:
    leading, trailing = _currency_patterns()
    found = leading.search(joined[max(0, start - _REACH) : start].lower())
    found = found or trailing.match(joined[end : end + _REACH].lower())
    return currency_signs()[found[1]] if found else frozenset()


def is_money(hit: Hit) -> bool:
    """Whether a currency stands beside the number, or in it as in `19€99`."""
    joined = hit.layer.joined
    before = joined[max(0, hit.start - WIDEST_SEAM) : hit.start].rstrip(" \t\n\r\xa0\0")[-_REACH:]
    after = joined[hit.end : hit.end + WIDEST_SEAM].lstrip(" \t\n\r\xa0\0,.-–")[:_REACH]
    return bool(currencies_beside(before + after, len(before), len(before))) or any(
        unicodedata.category(sign) == "Sc" for sign in before[-1:] + joined[hit.start : hit.end] + after[:1]
    )


def price_spans(layer: Layer, limit: int) -> list[tuple[int, int]]:
    """The first numbers that have a currency's sign beside them."""
    near = (
        TOKEN.finditer(layer.joined, max(0, sign.start() - 16), sign.end() + 16)
        for sign in _SIGN.finditer(layer.joined)
    )
    spans = (found.span() for tokens in islice(near, limit) for found in tokens)
    return [
        (low, high)
        for low, high in spans
        if currencies_beside(layer.joined, low, high) and not layer.joined[high : high + 1].isdecimal()
    ]
