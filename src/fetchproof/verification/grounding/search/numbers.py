"""The numbers of a page that equal a claimed one: whole, in the page's locale, also where markup splits them."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache

from fetchproof.replies.numbers import decimal_mark, readings
from fetchproof.verification.grounding.pages.layer import Layer
from fetchproof.verification.grounding.search.money import currencies_beside
from fetchproof.verification.grounding.search.needles import Hit, Needle
from fetchproof.verification.grounding.search.scales import scale_after, shortenings
from fetchproof.verification.grounding.search.seams import (
    TOKEN,
    WIDEST_SEAM,
    is_one_price,
    is_one_word,
    looks_like_cents,
)
from fetchproof.verification.grounding.squashing import SEPARATOR
from fetchproof.verification.grounding.words import listed, mentions

_OTHER_MARKS = str.maketrans("．，٫٬", ".,.,")
_CLOCK_BEFORE = re.compile(r"\d:\Z")
_PARTS = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_SPACED_PARTS = re.compile(r"[^ ]+")
_NOT_DIGITS = re.compile(r"\D+")
_SEAM = re.compile(r"[\s\0]*+([.,]?)[\s\0]*+")
_NEXT_PART = re.compile(r"[\s\0]*+[.,€]?[\s\0]*+[0-9]")
_LETTERS_BEFORE = re.compile(r"([A-Za-z]+)[-_]?\Z")
_CODE_AFTER = re.compile(r"[A-Za-z]+[0-9]|_\w")
_DIMENSIONS = re.compile(r"[x×hm][0-9]")
_MINUS = re.compile(r"(?<![\w%.,)\-−–])[-−]\0?[$€£¥₹]?\0?\Z")
_MACHINE_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_CENTS = re.compile(r"[0-9]([.,])[0-9][0-9](?![0-9]|[.,][0-9])")
_REACH = 8


@lru_cache(maxsize=1 << 16)
def digits_key(token: str) -> str:
    """What all spellings of a number share."""
    return _NOT_DIGITS.sub("", _in_latin_digits(token)).strip("0")


def _in_latin_digits(token: str) -> str:
    if token.isascii():
        return token
    return "".join(str(unicodedata.decimal(sign, sign)) for sign in token.translate(_OTHER_MARKS))


def spelling(number: Decimal) -> str:
    """The digits that every spelling of the number holds in a row."""
    whole, _, fraction = f"{abs(number):f}".partition(".")
    return (whole + fraction.rstrip("0")).lstrip("0") or "0"


def spellings(number: Decimal) -> set[str]:
    """What a squashed page that shows the number must hold one of."""
    return {spelling(number), *(spelling(short) + initial for short, initial in shortenings(number))}


def page_mark(visible: str, language: str) -> str | None:
    """The decimal mark that the page's own prices show, else that of its language."""
    marks = _CENTS.findall(visible)
    commas = marks.count(",")
    stated = decimal_mark(language.partition(",")[0])
    if 4 * min(commas, len(marks) - commas) < len(marks) and (len(marks) > 1 or not stated):
        shown = "," if 2 * commas > len(marks) else "."
        # Ratings and weights keep their point on many pages that group thousands with one.
        return None if stated == "," and shown == "." else shown
    return stated


def number_hits(
    layer: Layer, offsets: Sequence[int], wanted: Mapping[str, Sequence[Needle]], mark: Callable[[], str | None]
) -> Iterator[tuple[Needle, Hit]]:
    """`offsets` are where the `spelling` of a wanted number stands in the squashed layer."""
    for span in layer.surroundings(offsets):
        for start, end, token in _candidates(layer, list(TOKEN.finditer(layer.joined, *span)), wanted):
            for needle in wanted.get(digits_key(token), ()):
                if _is_meant(needle, layer, start, end, _in_latin_digits(token), mark):
                    yield needle, Hit(layer.place(layer.piece_at(start)), layer, start, end)


def _candidates(
    layer: Layer, tokens: Sequence[re.Match[str]], wanted: Mapping[str, object]
) -> Iterator[tuple[int, int, str]]:
    joined = layer.joined
    for at, found in enumerate(tokens):
        token = found[0]
        start, end = found.span()
        if digits_key(token) in wanted and not (layer.flows and _is_a_part(layer, tokens, at)):
            yield start, end, token
        if len(token) > 4 and not token.isdecimal():
            yield from _inner_numbers(layer, start, token, wanted)
        if layer.flows and _NEXT_PART.match(joined, end):
            yield from _split_numbers(layer, tokens[at : at + 4], wanted)


def _inner_numbers(
    layer: Layer, start: int, token: str, wanted: Mapping[str, object]
) -> Iterator[tuple[int, int, str]]:
    """`Widget 7 100.00` holds two numbers, and so does `3,4,5` and a row of CSV; `1 299,00 €` holds one."""
    if " " in token:
        after_word = layer.joined[max(0, start - 2) : start - 1].isalpha() and "," not in token
        parts = _SPACED_PARTS.finditer(token) if after_word else iter(())
    else:
        parts = _PARTS.finditer(token) if "," in token and not readings(token) else iter(())
    for part in parts:
        if digits_key(part[0]) in wanted:
            yield start + part.start(), start + part.end(), part[0]


def _joint(layer: Layer, left: re.Match[str], right: re.Match[str]) -> tuple[str, bool] | None:
    """What joins two tokens across markup, and whether it surely does."""
    gap = layer.joined[left.end() : right.start()]
    if (
        len(right[0]) == 2
        and gap.replace(SEPARATOR, "") == "€"
        and (gap == "€" or looks_like_cents(layer, right.start()))
    ):
        return ",", True
    if SEPARATOR not in gap or not (seam := _SEAM.fullmatch(gap)):
        return None
    ends = left.end() - 1, right.start()
    if not is_one_price(layer, *ends):
        return None
    spaced = gap.replace(SEPARATOR, "") != seam[1]
    if seam[1]:
        sure = not spaced or looks_like_cents(layer, right.start())
        return (seam[1], sure) if sure or len(right[0]) == 2 else None
    if len(right[0]) == 2 and looks_like_cents(layer, right.start()):
        return ("," if "." in left[0] else "."), True
    if not spaced and is_one_word(layer, *ends):
        return "", True
    if len(right[0]) == 2 and currencies_beside(layer.joined, left.start(), right.end()):
        return ("," if "." in left[0] else "."), False
    return (" ", False) if re.match(r"\d{3}(?!\d)", right[0]) and len(left[0]) <= 3 else None


def _is_a_part(layer: Layer, tokens: Sequence[re.Match[str]], at: int) -> bool:
    pairs = [tokens[first : first + 2] for first in (at - 1, at) if 0 <= first < len(tokens) - 1]
    return any((joint := _joint(layer, *pair)) and joint[1] for pair in pairs)


def _split_numbers(
    layer: Layer, tokens: Sequence[re.Match[str]], wanted: Mapping[str, object]
) -> Iterator[tuple[int, int, str]]:
    for count in range(2, len(tokens) + 1):
        if tokens[count - 1].start() - tokens[count - 2].end() > WIDEST_SEAM:
            return
        if digits_key("".join(token[0] for token in tokens[:count])) not in wanted:
            continue
        joints = [_joint(layer, *tokens[at : at + 2]) for at in range(count - 1)]
        if all(joints):
            marks = [joint[0] for joint in joints if joint] + [""]
            spelt = "".join(token[0] + mark for token, mark in zip(tokens, marks, strict=False))
            yield tokens[0].start(), tokens[count - 1].end(), spelt


def _is_meant(needle: Needle, layer: Layer, start: int, end: int, token: str, mark: Callable[[], str | None]) -> bool:
    assert needle.number is not None
    joined = layer.joined
    before, after = joined[max(0, start - _REACH) : start], joined[end : end + _REACH]
    if before.endswith(".") and not before[-2:-1].isalnum() and before[-2:-1] not in (".", SEPARATOR):
        token = "." + token
    meanings = readings(token)
    is_copied = token in needle.text and needle.text != str(needle.number)
    if len(meanings) > 1 and not is_copied:
        bare = not layer.flows and _MACHINE_NUMBER.fullmatch(joined[slice(*layer.bounds(start))])
        meanings = meanings if bare and mark() == "," else readings(token, "." if bare else mark())
    if not _equals(abs(needle.number), meanings, layer, start, end) or _is_in_a_code(before, after):
        return False
    if len(token) == 2 and layer.flows and _CLOCK_BEFORE.search(before):
        return False
    if _MINUS.search(before):
        # A discount of "-20%" is a discount of 20.
        if needle.number > 0 and "%" not in after[:2] and "discount" not in needle.key.lower():
            return False
    elif needle.number < 0 and not before.rstrip("$€£\0").endswith(("(", "–")):
        return False
    shown = currencies_beside(joined, start, end) if needle.currencies else frozenset()
    return not shown or not shown.isdisjoint(needle.currencies)


def _equals(number: Decimal, meanings: Sequence[Decimal], layer: Layer, start: int, end: int) -> bool:
    """As it stands, in thousands or millions, or in cents under a key that says so."""
    if number in meanings:
        # "18K" may be carats and "5 m" metres, but "1.2K" is not 1.2.
        return number == number.to_integral() or layer.joined[end : end + 2].rstrip(" \0") != "K"
    if number / scale_after(layer.joined, end) in meanings:
        return True
    return number * 100 in meanings and mentions(layer.place(layer.piece_at(start)).name, "in_cents")


def _is_in_a_code(before: str, after: str) -> bool:
    letters = _LETTERS_BEFORE.search(before)
    if letters and letters[0].lower() not in listed("currency"):
        return True
    return bool(_CODE_AFTER.match(after)) and not _DIMENSIONS.match(after)


def spelt_in(needle: Needle, source: str) -> Iterator[int]:
    """Where the number may start in unparsed source."""
    whole, _, fraction = f"{abs(needle.number or Decimal()):f}".partition(".")
    whole, fraction = whole.lstrip("0"), fraction.rstrip("0")
    groups = filter(None, (*whole[:-3], whole[-3:], fraction if whole else fraction.lstrip("0")))
    for found in re.finditer((r"(?:\W|&nbsp;)?".join(groups) or "0") + r"(?:[.,]?0+)?(?!\d)", source):
        if source[found.start() - 1 : found.start()] not in tuple("123456789"):
            yield found.start()
