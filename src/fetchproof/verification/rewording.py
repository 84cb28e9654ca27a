"""Text that is not a copy: shortened, reordered, joined from parts, or put in other words."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from fetchproof.values.found import magnitude
from fetchproof.values.numbers import BEFORE_FRACTION, FRACTIONS, spelt_number
from fetchproof.values.quantities import unit_named
from fetchproof.values.scanning import read, scan
from fetchproof.verification.claim.typing import Typed
from fetchproof.verification.comparing import numbers_in, text_match
from fetchproof.verification.page.model import Page
from fetchproof.verification.page.tree import Layer, Place, Span
from fetchproof.verification.squashing import squash
from fetchproof.verification.vocabulary import has_word, listed, singular

_SEPARATORS = re.compile(r"\s*(?:[\n|•;>»›]|,\s|\s[-–—/]\s|(?<=[^\W\d]{2})[.:]\s)\s*")
_WORD = re.compile(rf"\d+(?:[.,/]\d+)*|[{FRACTIONS}]|[^\W\d_]+")
_FRACTION = re.compile(
    rf"(?<![\d/.,])(?:\d\d? ?[{FRACTIONS}]|[{FRACTIONS}]|(?:\d\d?(?:{BEFORE_FRACTION}| ))?\d[/⁄]\d(?![\d/]))"
)
_IN_A_FRACTION = re.compile(rf"[/⁄{FRACTIONS}]")
_CODE = re.compile(r"\b(?=[\w-]*\d)(?=[\w-]*[A-Z])[A-Z\d][A-Za-z\d]*(?:-[A-Z\d]+)*\b")
_NAME = re.compile(r"(?<=[a-zà-ÿа-я,] )[A-ZÀ-ÞА-Я][^\W\d_]{2,}")
_LETTERS = re.compile(r"[^\W\d_]{2,12}")
_PLACES_TRIED = 60
_LINES_TRIED = 10
_PASSAGE = 300
"""In characters around a line: a paraphrase may draw on its neighbours."""
_MOST_PARTS = 200
_MOST_PIECES = 40
"""In a record. A page has enough pieces to make up anything."""
_LONGEST_LINE = 3000
_SHORTEST_PARAPHRASE = 6
"""In words. Shorter text with another word is another value."""
_SHARED_WORDS = 0.6
"""The share of its longer words that a paraphrase takes from one passage."""
_MOST_INFLECTED, _SHORTEST_STEM = 3, 5
_MOST_SWAPPED = 2
"""With no more than this many words replaced and nothing else changed, a text is a miscopy."""


class Reworded(NamedTuple):
    place: Place | None
    facts: int
    """How many numbers, codes and names it has."""
    invented: tuple[str, ...]


def _words(text: str) -> list[str]:
    text = text[:_LONGEST_LINE]
    return list(map(_plain, _WORD.findall(_FRACTION.sub(_as_decimal, text) if _IN_A_FRACTION.search(text) else text)))


def _as_decimal(fraction: re.Match[str]) -> str:
    number = next(map(magnitude, read(fraction[0])), None)
    return f" {float(number):.3g} " if number else fraction[0]


@lru_cache(maxsize=1 << 14)
def _plain(word: str) -> str:
    return (unit_named(word) or singular(squash(word))) if word.isalpha() else "".join(numbers_in(word))


def lines_like(typed: Typed, layer: Layer, spans: Sequence[Span]) -> list[Place]:
    """The few lines that have the most of the text's longest words, the most alike first."""
    lines: Counter[int] = Counter()
    for word in sorted(dict.fromkeys(_LETTERS.findall(typed.text[:_LONGEST_LINE])), key=len, reverse=True)[:5]:
        for span in spans:
            starts = islice(layer.pieces_with(singular(squash(word)), span), _PLACES_TRIED)
            lines.update({layer.text.rfind("\n", 0, start) + 1 for start in starts})
    best = (
        Place(layer, start, start).line
        for start in sorted(lines, key=lambda start: (-lines[start], start))[:_LINES_TRIED]
    )
    text = typed.text[:_LONGEST_LINE].lower()
    return sorted(
        best, key=lambda line: -LCSseq.similarity(text, line.text[:_LONGEST_LINE].lower()) + len(line.text) / 50
    )[:3]


def restated(typed: Typed, layer: Layer, spans: Sequence[Span]) -> Place | None:
    """Where the page has the text's own words: with more between them, in another order, or as separate parts."""
    if place := _in_one_line(typed, layer, spans):
        return place
    if place := _of_whole_pieces(typed, layer, spans):
        return place
    parts = [part for part in _SEPARATORS.split(typed.text) if squash(part)]
    if not 1 < len(parts) <= _MOST_PARTS or any(part.isdecimal() for part in parts):
        return None
    found = []
    for part in parts:
        whole = next(filter(_is_an_item, copies(part, layer, spans)), None)
        if not (place := whole or (_in_one_line(Typed("text", part), layer, spans) if len(parts) > 2 else None)):
            return None
        found.append(place)
    return found[0]


def _of_whole_pieces(typed: Typed, layer: Layer, spans: Sequence[Span]) -> Place | None:
    """As an address is made of a record's street, city and postcode, in any order and with any punctuation."""
    numbers = [at for span in spans for at in layer.pieces_in(span)]
    left, used = f" {' '.join(_words(typed.text))} ", []
    for at in sorted(numbers, key=lambda at: -len(layer.pieces[at])) if len(numbers) <= _MOST_PIECES else ():
        if (words := " ".join(_words(layer.pieces[at]))) and f" {words} " in left:
            left = left.replace(f" {words} ", " | ", 1)
            used.append(at)
    return layer.piece(min(used)) if len(used) > 1 and not left.strip(" |") else None


def _in_one_line(typed: Typed, layer: Layer, spans: Sequence[Span]) -> Place | None:
    words = _words(typed.text)
    for line in lines_like(typed, layer, spans) if len(words) > 1 and " " in typed.text else ():
        shown = _words(line.text)
        is_most = len(words) >= _SHORTEST_PARAPHRASE or len(shown) <= 3 * len(words)
        if (is_most and _is_shortened(words, shown)) or Counter(words) == Counter(shown):
            return layer.trimmed(line.start, line.end)
    return None


def rearranged(typed: Typed, layer: Layer, spans: Sequence[Span]) -> Place | None:
    """A line that has the text's words together, in any order: "Capacity of 2 litres" for "2 litre capacity"."""
    words = sorted(_telling_words(typed.text))
    for line in lines_like(typed, layer, spans) if 2 < len(words) <= _SHORTEST_PARAPHRASE else ():
        shown = _telling_words(line.text)
        is_plain = listed("negation").isdisjoint(shown) and numbers_in(line.text) == numbers_in(typed.text)
        if is_plain and any(sorted(shown[at : at + len(words)]) == words for at in range(len(shown))):
            return layer.trimmed(line.start, line.end)
    return None


def _telling_words(text: str) -> list[str]:
    return [word for word in _words(text) if word not in listed("filler") and word != "with"]


def inflected(typed: Typed, layer: Layer, spans: Sequence[Span]) -> Place | None:
    """Where the page has a few plain words with other endings: `беременность` in "при беременности"."""
    words = typed.text.split()
    if not (typed.text.islower() and len(words) <= _MOST_INFLECTED and all(map(str.isalpha, words))):
        return None
    stems = [re.escape(word.removesuffix("ly")[: max(_SHORTEST_STEM, len(word) - 2)]) + r"\w{0,3}" for word in words]
    phrase = re.compile(rf"\b{' '.join(stems)}\b", re.IGNORECASE)
    return next((Place(layer, *found.span()) for span in spans if (found := phrase.search(layer.text, *span))), None)


def _is_an_item(place: Place) -> bool:
    """It is a whole element, sentence or item of a list, and not some words of one."""
    text, last = place.layer.text, Place(place.layer, place.end - 1, place.end)
    before, after = text[place.piece.start : place.start].rstrip(), text[place.end : last.piece.end].lstrip()
    is_listed = (
        len(_SEPARATORS.findall(place.piece.text)) > 1 and len(place.piece.text) < _PASSAGE
    ) or place.text.count(" ") >= _SHORTEST_PARAPHRASE - 2
    is_apart = (not before[-1:].isalnum() or before.endswith(" and")) and (
        not after[:1].isalnum() or after.startswith("and ")
    )
    return not squash(before + after) or (is_apart and (is_listed or before.endswith(":")))


def copies(text: str, layer: Layer, spans: Sequence[Span]) -> Iterator[Place]:
    part = Typed("text", text, squash(text.replace("\0", "")))
    return (place for span in spans for place in layer.occurrences(part.squashed, span) if text_match(part, place))


def _is_shortened(words: list[str], shown: list[str]) -> bool:
    """In the same order, with less left out than kept, and with no negation or part of an amount left out."""
    for start in (at for at, word in enumerate(shown) if word == words[0]):
        if start and words[0][:1].isdigit() and shown[start - 1][:1].isdigit():
            continue
        at, dropped = start, 0
        for before, word in pairwise(words):
            gap = shown[at + 1 : shown.index(word, at + 1)] if word in shown[at + 1 :] else None
            if gap is None or not listed("negation").isdisjoint(gap) or _splits_an_amount(before, gap, word):
                break
            at, dropped = at + len(gap) + 1, dropped + len(gap)
        else:
            if dropped <= len(words):
                return True
    return False


def _splits_an_amount(before: str, gap: list[str], after: str) -> bool:
    """`1 cup (120 g) flour` may lose its grams, but `3 eggs, 1 lemon` is not `3 lemon`."""
    has_number = any(word[:1].isdigit() for word in gap)
    return bool(gap) and ((has_number and not unit_named(before)) or (before[:1].isdigit() and bool(unit_named(after))))


def reworded(typed: Typed, page: Page, spans: Sequence[Span], *, is_summary: bool) -> Reworded | None:
    """None unless the text is a summary by its key, or a paraphrase of one passage."""
    words, main = _words(typed.text), page.main
    if not is_summary and (len(words) < _SHORTEST_PARAPHRASE or not words[0].isalpha()):
        return None
    lines = lines_like(typed, main, spans)
    if not is_summary:
        stated = lines_like(typed, page.metadata, [(0, page.metadata.length)])
        if not lines or not _is_paraphrase(words, lines[0]) or any(_is_miscopy(words, line) for line in lines + stated):
            return None
        spans = [(max(0, lines[0].start - _PASSAGE), lines[0].end + _PASSAGE)]
    shown = " ".join(main.text[start:end] for start, end in spans)
    squashed = squash(shown)
    # A summary may be in another language than its page, and names are translated too.
    is_same_language = 2 * sum(word in squashed for word in words if len(word) > 3) > sum(len(w) > 3 for w in words)
    is_same_language |= page.locale.language == "en" and has_word(typed.text, "english")
    has_plain_capitals = page.locale.language != "de" and not typed.text.istitle()
    names = _NAME.findall(typed.text) if is_same_language and has_plain_capitals else []
    tokens = [token for token in _CODE.findall(typed.text) if not token[0].isdigit()] + names
    known = {magnitude(reading) for span in spans for found in page.values(main, span) for reading in found.readings}
    known |= {spelt_number(word, page.locale) for word in set(_LETTERS.findall(shown))}
    numbers = [(typed.text[found.start : found.end], found.readings) for found in scan(typed.text)]
    spelt = set(numbers_in(shown))
    invented = [token for token in tokens if singular(squash(token)) not in squashed]
    invented += [
        text
        for text, read in numbers
        if not (known - {None}) & set(map(magnitude, read)) and not spelt.issuperset(numbers_in(text))
    ]
    return Reworded(
        main.trimmed(lines[0].start, lines[0].end) if lines else None, len(tokens) + len(numbers), tuple(invented)
    )


def _is_miscopy(words: list[str], line: Place) -> bool:
    """A copy but for a word or two that the line lacks there."""
    shown = _words(line.text)
    kept = LCSseq.similarity(words, shown)
    return len(words) - kept <= max(_MOST_SWAPPED, len(words) // 10)


def _is_paraphrase(words: list[str], line: Place) -> bool:
    nearby = {word[:5] for word in _words(line.layer.text[max(0, line.start - _PASSAGE) : line.end + _PASSAGE])}
    telling = [word[:5] for word in words if len(word) > 3]
    return len(telling) > 2 and sum(word in nearby for word in telling) >= _SHARED_WORDS * len(telling)
