"""Numbers as people write them, and how near a true value must be."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from fetchproof.auditing.writeup.vocabulary import words

_WORDS = words("numbers")
_VALUES = {word: n for n, word in enumerate(_WORDS["small"])} | {w: 10 * n for n, w in enumerate(_WORDS["tens"], 2)}
_IN_WORDS = re.compile(
    rf"\b(?:({'|'.join(_WORDS['tens'])})[ -](?=(?:{'|'.join(_WORDS['small'][1:10])})\b))?({'|'.join(_VALUES)})\b"
)
_PHRASES = [(re.compile(rf"\b(?:{phrase})\b"), digits) for phrase, digits in _WORDS["phrases"].items()]
_UNITS = {pattern: (kind, scale) for kind in ("seconds", "usd") for pattern, scale in _WORDS[kind].items()}
_TYPOGRAPHY = str.maketrans("’‘‐‑−⁄", "''---/", "\u200b\u00ad\ufeff")
_SLACK = 1e-9

NUMBER = re.compile(
    r"(?P<dollar>(?:us)?\$ ?)?(?P<digits>(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,12})?|\.\d{1,12})(?!\d)"
    rf"(?: ?(?P<multiple>{'|'.join(_WORDS['multiples'])})\b|(?P<million>m)(?= (?:\w+ )?tokens))?"
    rf"(?: ?(?P<percent>%|per ?cent\b)| ?(?P<unit>{'|'.join(_UNITS)})\b)?(?![^\W\d])"
)

Bound = Literal["exact", "about", "more", "less"]


@dataclass(frozen=True)
class Number:
    value: float
    step: float = 1
    """The worth of its last digit."""
    kind: Literal["plain", "percent", "seconds", "usd"] = "plain"

    def fits(self, true: float, bound: Bound = "exact", *, whole: bool = False) -> bool:
        """A `whole` value is a count, which has nothing to round. Others may be rounded or cut off."""
        gap = true - self.value
        if bound in ("more", "less"):
            return (gap if bound == "more" else -gap) > -self.step / 2
        if bound == "about":
            return abs(gap) <= max(self.step, 0.05 if self.kind == "percent" else 0.15 * self.value) + _SLACK
        if whole and self.step <= 1:
            return abs(gap) < _SLACK
        return -self.step / 2 - _SLACK <= gap < self.step - _SLACK


def normalised(text: str) -> str:
    """Lower case, plain punctuation, and digits for numbers."""
    text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).lower()
    text = _IN_WORDS.sub(lambda found: str(_VALUES.get(found[1], 0) + _VALUES[found[2]]), text)
    for phrase, digits in _PHRASES:
        text = phrase.sub(digits, text)
    return re.sub(r"(?<=\d)-(out-of|of|for|in)-(?=\d)", lambda found: f" {found[1].replace('-', ' ')} ", text)


def read_number(found: re.Match[str]) -> Number:
    digits = found["digits"].replace(",", "")
    whole, _, decimals = digits.partition(".")
    value, step = float(digits), 10.0 ** -len(decimals)
    if not decimals and value >= 1000:
        step = min(10.0 ** (len(whole) - len(whole.rstrip("0"))), 10.0 ** (len(whole) - 2))
    scale = 1e6 if found["million"] else _WORDS["multiples"].get(found["multiple"], 1)
    if found["percent"]:
        return Number(value / 100, step / 100, "percent")
    kind, unit = next((unit for name, unit in _UNITS.items() if re.fullmatch(name, found["unit"] or "")), ("plain", 1))
    return Number(value * scale * unit, step * scale * unit, "usd" if found["dollar"] else kind)  # type: ignore[arg-type]
