"""Identifiers such as SKUs, ISBNs and order numbers."""

import re

from fetchproof.values.folding import UNSPACED

_CODE = re.compile(r"#?[A-Za-z\d]+(?:[._/-][A-Za-z\d]+)*")
_WORD = rf"[^\W{UNSPACED}]"
_JOINED = re.compile(rf"(?<={_WORD}){_WORD}|(?<=\d)[.,]\d|(?<=\d[.,])\d")
_HYPHENATED = re.compile(rf"(?<={_WORD})-{_WORD}|(?<={_WORD}-){_WORD}")


def is_code(text: str) -> bool:
    """Whether a text is one token with a digit in it."""
    return bool(_CODE.fullmatch(text)) and any(map(str.isdecimal, text))


def is_whole_token(text: str, start: int, end: int, *, hyphens_join: bool = True) -> bool:
    """Whether `text[start:end]` is not a part of a longer word, number or code, as `20417` is of `QL-20417`."""
    return not any(_JOINED.match(text, at) or (hyphens_join and _HYPHENATED.match(text, at)) for at in (start, end))
