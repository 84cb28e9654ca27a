"""Whether a match of letters and digits is the claimed text, and all of what the page says there."""

import re
import unicodedata

from fetchproof.verification.grounding.pages.layer import Layer
from fetchproof.verification.grounding.search.needles import Hit, Needle
from fetchproof.verification.grounding.search.seams import is_one_word
from fetchproof.verification.grounding.squashing import SEPARATOR, squash
from fetchproof.verification.grounding.words import mentions

_FRACTION = re.compile("([¼-¾⅐-⅞])")
_GROUPING = re.compile(r"(?<=\d)[,.'’ ](?=\d{3}(?!\d))")
_NUMBERS = re.compile(r"\d+(?:[.,/⁄]\d+)*")
_SIGNS = re.compile(r"[$€£¥₹%]|(?<=\w)[+#]|^[-−](?=\d)")
_WORDS = re.compile(r"[^\W\d_]+")
_NUMBER_BEFORE = re.compile(r"\d[.,/⁄]\Z")
_NUMBER_AFTER = re.compile(r"[.,⁄]\d")
_WHOLE_BEFORE_FRACTION = re.compile(r"(?<![\d/.,])\d[ \xa0]?\Z")
_STARTS_WITH_FRACTION = re.compile(r"[¼-¾⅐-⅞]|\d[/⁄]\d+(?![/\d])")
_CODE_BEFORE = re.compile(r"[A-Za-z\d][-_]\Z")
_CODE_AFTER = re.compile(r"[-_][A-Za-z\d]")
_ADDRESS_AFTER = re.compile(r"[-_./?]\w")
_ADDRESS_BEFORE = re.compile(r"[a-z\d][-_.+]\Z")
_DENIAL = re.compile(r"\b(?:not|nicht|no longer)[ \xa0]\Z", re.IGNORECASE)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD_BEFORE = re.compile(r"\w[ \xa0-]?\Z")
_WORD_AFTER = re.compile(r"[ \xa0-]?\w")
_UNSPACED_SCRIPTS = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7af\uf900-\ufaff\uff66-\uff9f]")
_SPACING_MATTERS_BELOW = 12
_PHONE_DIGITS = 7


def text_hit(needle: Needle, layer: Layer, start: int, end: int) -> Hit | None:
    """`start` and `end` enclose the needle's letters and digits in the layer."""
    joined = layer.joined
    if _runs_on(layer, start, start - 1, -1) or _runs_on(layer, end - 1, end, 1):
        return None
    found = joined[start:end]
    if SEPARATOR in found and not layer.flows:
        return None
    before, after = joined[max(0, start - 4) : start], joined[end : end + 4]
    place = layer.place(layer.piece_at(start))
    if place.origin != "link" and _is_part_of_more(needle, before, after):
        return None
    if mentions(needle.key, "state") and _DENIAL.search(joined, max(0, start - 12), start):
        return None
    if found != needle.text and not _reads_the_same(needle, found, before, after):
        return None
    if SEPARATOR in found and len(needle.squashed) < _SPACING_MATTERS_BELOW and _spans_cells(layer, start, end):
        return None
    return Hit(place, layer, start, end, not (_WORD_BEFORE.search(before) or _WORD_AFTER.match(after)))


def _runs_on(layer: Layer, inside: int, outside: int, step: int) -> bool:
    """Whether the word at the edge of a match goes on beyond it."""
    joined = layer.joined
    seam = 0 <= outside < len(joined) and joined[outside] == SEPARATOR and layer.flows
    outside += step * seam
    if not 0 <= outside < len(joined):
        return False
    edge, beyond = joined[inside], joined[outside]
    if not (beyond.isalpha() or beyond.isdecimal()) or _UNSPACED_SCRIPTS.search(edge + beyond):
        return False
    if not seam:
        return True
    first, second = (edge, beyond) if step > 0 else (beyond, edge)
    continues = (first.isdigit() and second.isdigit()) or (first.isalpha() and second.islower())
    return continues and is_one_word(layer, min(inside, outside), max(inside, outside))


def _is_part_of_more(needle: Needle, before: str, after: str) -> bool:
    """`5 cups` in `1.5 cups`, `1/2 cup` in `1 1/2 cup`, `QL-20417` in `QL-20417-B`."""
    text, squashed = needle.text, needle.squashed
    if squashed[0].isdigit() and _NUMBER_BEFORE.search(before):
        return True
    if squashed[-1].isdigit() and _NUMBER_AFTER.match(after):
        return True
    if _STARTS_WITH_FRACTION.match(text) and _WHOLE_BEFORE_FRACTION.search(before):
        return True
    if " " in text or (squashed.isalpha() and "@" not in text and not needle.is_link):
        return False
    if "@" in text[1:]:
        return bool(_ADDRESS_BEFORE.search(before) or _ADDRESS_AFTER.match(after.replace("?", " ")))
    return bool(_CODE_BEFORE.search(before) or (_ADDRESS_AFTER if needle.is_link else _CODE_AFTER).match(after))


def _reads_the_same(needle: Needle, found: str, before: str, after: str) -> bool:
    """Punctuation is ignored, except where it changes a number or is a sign that means something."""
    text = needle.text
    if not needle.squashed.isalpha() and not _same_numbers(text, found):
        return False
    context = (before + found + after).replace("−", "-")
    if any(sign.replace("−", "-") not in context for sign in _SIGNS.findall(text)):
        return False
    if len(needle.squashed) >= _SPACING_MATTERS_BELOW or not found.isascii() or not text.isascii():
        return True
    # "the rapist" is not "therapist", but "U.S." is "US", "Wi-Fi" is "WiFi" and "In stock" is "InStock".
    counts = {len(_WORDS.findall(spelt)) for spelt in (found, _HUMP.sub(" ", found))}
    return len(_WORDS.findall(text)) in counts or (" " in found) == (" " in text) or text.isupper()


def _same_numbers(claimed: str, found: str) -> bool:
    wanted = _numbers(claimed)
    if wanted in (_numbers(found.replace(SEPARATOR, "")), _numbers(found.replace(SEPARATOR, " "))):
        return True
    # A phone number or a long code may be grouped in any way.
    digits = squash(claimed)
    return digits.isdecimal() and len(digits) >= _PHONE_DIGITS and not re.search(r"^\d+[.,]\d\d?$", claimed + found)


def _numbers(text: str) -> list[str]:
    spelt = unicodedata.normalize("NFKC", _FRACTION.sub(r" \1", text)).replace("⁄", "/").replace(" / ", "/")
    return [number.replace(",", ".") for number in _NUMBERS.findall(_GROUPING.sub("", spelt))]


def _spans_cells(layer: Layer, start: int, end: int) -> bool:
    first, last = (layer.place(layer.piece_at(offset)).node.within("td", "th") for offset in (start, end - 1))
    return first is not last
