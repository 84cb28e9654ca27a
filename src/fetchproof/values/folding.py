"""Text without the differences that do not change what it says."""

import re
import unicodedata

# Thai, Lao, Burmese, Khmer, Korean, Japanese and Chinese leave no space between words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u3005\u3040-\ud7af\uf900-\ufaff\uff66-\uff9f"
UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ`′‹›", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0f", "")
)
_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")


def fold(text: str) -> str:
    """One letter case, one Unicode form, plain quotes and dashes, single spaces."""
    if text.isascii():
        return " ".join(text.lower().replace("`", "'").split())
    return " ".join(unicodedata.normalize("NFKC", text.replace("´", "'")).casefold().translate(_PLAIN).split())


def folded_words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def unaccented(text: str) -> str:
    """For looking words up: `não` and `nao` are one word. Never for comparing values."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))
