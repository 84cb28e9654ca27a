"""Text reduced to its letters and digits, so that one string search sees past case, spacing and punctuation.

Each character folds on its own, which lets an offset in folded text be traced back to the original.
"""

import unicodedata
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

SEPARATOR = "\0"
_ASCII_NOISE = bytes(code for code in range(1, 128) if not chr(code).isalnum())
_LOWER_CASE = bytes(range(256)).lower()
_ASCII = bytes(range(128))
_FIRST_NON_LATIN_MARK = "\u0370"
_FEW_REPLACEMENTS = 30


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        # ™ and № decompose into letters, but nobody who copies a name counts them as part of it.
        parts = "" if unicodedata.category(character) == "So" else unicodedata.normalize("NFKD", character)
        self[code] = folded = "".join(
            str(unicodedata.decimal(part, part))
            for part in parts.casefold()
            if part.isalnum() or (part >= _FIRST_NON_LATIN_MARK and _is_vowel_sign(part))
        )
        return folded


class _Widths(dict[str, int]):
    def __missing__(self, character: str) -> int:
        self[character] = width = len(_FOLDS[ord(character)])
        return width


def _is_vowel_sign(character: str) -> bool:
    return unicodedata.category(character)[0] == "M" and not "\ufe00" <= character <= "\ufe0f"


_FOLDS = _Folds({0: SEPARATOR})
_WIDTHS = _Widths()


def squash(text: str) -> str:
    """Only the letters and digits, in lower case and without accents. SEPARATOR stays."""
    data = text.encode("utf-8", "ignore").translate(_LOWER_CASE, _ASCII_NOISE)
    text = data.decode()
    if len(text) == len(data):
        return text
    changing = [c for c in set(data.translate(None, _ASCII).decode()) if _FOLDS[ord(c)] != c]
    if len(changing) > _FEW_REPLACEMENTS:
        return text.translate(_FOLDS)
    for character in changing:
        text = text.replace(character, _FOLDS[ord(character)])
    return text


def original_offset(text: str, squashed_offset: int) -> int:
    """Where in the text the character is that squashes to the one at this offset."""
    return 0 if not squashed_offset and text[0].isalnum() else bisect_right(_squashed_ends(text), squashed_offset)


@lru_cache(maxsize=64)
def _squashed_ends(text: str) -> list[int]:
    return list(accumulate(map(_WIDTHS.__getitem__, text)))
