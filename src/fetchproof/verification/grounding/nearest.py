"""For a value that stands nowhere: what comes closest on a page."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice, takewhile
from operator import eq

from fetchproof.verification.grounding.pages.layer import Layer
from fetchproof.verification.grounding.pages.tree import Node
from fetchproof.verification.grounding.search.money import price_spans
from fetchproof.verification.grounding.search.needles import Hit, Needle
from fetchproof.verification.grounding.search.seams import TOKEN
from fetchproof.verification.grounding.squashing import squash
from fetchproof.verification.grounding.words import mentions

_PROBE = 12
_MOST_CANDIDATES = 30
_WORD_END = re.compile(r"[\w-]*")


def nearest_on_page(needle: Needle, layer: Layer) -> tuple[float, Hit] | None:
    """The likest text, with its likeness from 0 to 1."""
    if needle.squashed and (needle.number is None or not mentions(needle.key, "price")):
        return max(_texts_like(needle, layer), key=lambda found: found[0], default=None)
    if needle.number is None:
        return None
    priced = price_spans(layer, _MOST_CANDIDATES) if mentions(needle.key, "price") else []
    spans = priced or [n.span() for n in islice(TOKEN.finditer(layer.joined), 100)]
    claimed = squash(needle.text.removesuffix(".0"))
    scored = [(_likeness(claimed, squash(layer.joined[start:end])), start, end) for start, end in spans]
    likeness, start, end = max(scored, key=lambda found: found[0], default=(0, 0, 0))
    return (likeness, _hit(layer, start, end)) if priced or likeness >= 0.5 else None


def _shared_ends(first: str, second: str) -> tuple[int, int]:
    head, tail = (sum(takewhile(bool, map(eq, first[::step], second[::step]))) for step in (1, -1))
    return head, tail


def _likeness(first: str, second: str) -> float:
    """The share of both that their common start and end make up."""
    shared = sum(_shared_ends(first, second))
    return min(shared, len(first), len(second)) / max(len(first), len(second), 1)


def _texts_like(needle: Needle, layer: Layer) -> Iterator[tuple[float, Hit]]:
    """Stretches that start or end as the value does."""
    wanted, text = needle.squashed, layer.squashed
    size = max(3, min(_PROBE, len(wanted) // 3))
    starts = {*_found(text, wanted[:size]), *(at + size - len(wanted) for at in _found(text, wanted[-size:]))}
    scored = [(_likeness(wanted, text[max(0, at) : at + len(wanted)]), -at) for at in starts]
    if not scored:
        return
    at = -max(scored)[1]
    stretch = text[max(0, at) : at + len(wanted)]
    head, tail = _shared_ends(wanted, stretch)
    low, high = layer.unsquash(max(0, at), max(0, at) + len(stretch))
    # Keep to the piece that holds the end that matches, unless the value is longer than that piece.
    first, last = layer.bounds(low if head >= tail else high - 1)
    if last - first <= 2 * len(needle.text) + 10 and len(squash(layer.joined[first:last])) * 3 >= len(wanted) * 2:
        low, high = first, last
    else:
        low -= len(_word_end(layer.joined[max(0, low - 20) : low][::-1]))
        high += len(_word_end(layer.joined[high : high + 20]))
    likeness = SequenceMatcher(None, wanted[:200], squash(layer.joined[low:high])[:200]).quick_ratio()
    if likeness >= 0.5:
        yield likeness, _hit(layer, low, high)


def _word_end(text: str) -> str:
    found = _WORD_END.match(text)
    return found[0] if found else ""


def _found(text: str, probe: str) -> Iterator[int]:
    at = -1
    for _ in range(_MOST_CANDIDATES):
        if (at := text.find(probe, at + 1)) < 0:
            return
        yield at


def nearest_in_card(needle: Needle, card: Node) -> Node | None:
    """The text of a record's own card that is most like the value."""
    claimed = squash(needle.text)[:200]

    def fit(node: Node) -> float:
        above = " ".join(f"{part.attribute('class')} {part.tag}" for part in islice(node.lineage(), 2))
        named = bool(needle.key) and needle.key.lower() in above.lower()
        return named + SequenceMatcher(None, claimed, squash(node.text[:200])).quick_ratio()

    best = max(islice(card.texts(), _MOST_CANDIDATES), key=fit, default=None)
    return best if best and fit(best) >= 0.4 else None


def _hit(layer: Layer, start: int, end: int) -> Hit:
    return Hit(layer.place(layer.piece_at(start)), layer, start, end)
