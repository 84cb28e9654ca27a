"""An answer without a space in it: `ROW_NOT_FOUND` is a sentence, and `SKU-MISSING-07` is a code."""

import re
from typing import Literal

from fetchproof.replies.cues import cue, denies, is_negative, phrases, says, searchable
from fetchproof.replies.question import TERM, Question

Stance = Literal["value", "absent", "unclear"]

_DASHES = re.compile(r"[\s\-–—_?∅]*\.?")
_PUNCTUATION = re.compile(r"[\s_./\-–—()\[\]<>{}*`\"'!#:。]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_STATUSES = frozenset({"403", "404", "429", "500", "502", "503", "504"})
# Fewer capitals may abbreviate "absent": NSR, DNE.
_SHORTEST_CODE_WORD = 5
# No listed phrase of absence is longer, so a page's text is spared the look-up.
_LONGEST_PHRASE = 40


def says_only_absent(text: str) -> bool:
    if len(text) > _LONGEST_PHRASE:
        return not text.strip()
    return bool(_DASHES.fullmatch(text)) or _bare(text) in phrases("plain")


def opens_a_denial(text: str) -> bool:
    """`void` or `DNE` denies a code or a price. Elsewhere it could be a name."""
    return says_only_absent(text) or _bare(text) in phrases("curt")


def _bare(text: str) -> str:
    return _PUNCTUATION.sub(" ", searchable(text)).strip()


def read_token(text: str, question: Question) -> Stance:
    spaced = " ".join(TERM.findall(searchable(_CAMEL.sub(" ", text))))
    if not spaced:
        return "unclear"
    numbers = {term for term in spaced.split() if term.isdigit()}
    if not is_negative(spaced):
        return "value" if numbers or not question.is_coded else _read_word(text, spaced, question)
    if numbers - question.terms - _STATUSES or "://" in text or (text.startswith("/") and question.wants("url")):
        return "value"
    if question.unknown_words(spaced) and not says(spaced, "foreign_denial"):
        is_a_phrase = question.is_coded and (denies(spaced) or "-" not in text)
        return "unclear" if is_a_phrase or (question.is_coded and not numbers and not text.isupper()) else "value"
    return _read_known_words(text, spaced, numbers, question)


def _read_word(text: str, spaced: str, question: Question) -> Stance:
    """A word in capitals is a code. A short or lower-case one may be "absent" in a language that the lists lack."""
    if says(spaced, "spelt_number") or (question.wants("url") and re.search(r"/|\w\.\w", text)):
        return "value"
    if not question.wants("code") or text[0] in "<[(" or "_" in text or cue("negating_prefix").match(spaced):
        return "unclear"
    if "-" in text:
        return "value" if text.isupper() or spaced.split()[0] in question.terms else "unclear"
    return "value" if text.isupper() and len(spaced) >= _SHORTEST_CODE_WORD else "unclear"


def _read_known_words(text: str, spaced: str, numbers: set[str], question: Question) -> Stance:
    if spaced in ("no", "not", "never"):
        return "unclear" if question.is_coded else "value"
    if "-" not in text:
        return "absent" if "_" in text or not numbers - _STATUSES else "unclear"
    first, *rest = text.lower().split("-")
    # A prefix, the row that was asked for and a last part: the form of a code, whatever that part spells.
    if first in ("sku", "code") and numbers - _STATUSES and len(rest) > 1:
        return "unclear" if denies(" ".join(rest)) and len(rest) > 2 else "value"
    return "absent" if denies(spaced) else "unclear"
