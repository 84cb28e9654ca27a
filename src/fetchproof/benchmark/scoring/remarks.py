"""What a subject puts around a value: a label, a unit, an aside, or an admission that it arrived in part."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache

from fetchproof.data_files import toml_file
from fetchproof.formats.storage import Json
from fetchproof.values.money import Money
from fetchproof.values.scanning import scan

# A longer text is prose, not one value with remarks.
_LONGEST = 600
_LABEL = re.compile(r"[0-9]{1,5}[.)] +|[^:()\[\]]{1,60}: +")
_ASIDE = re.compile(r" +[(\[]| +[-–—|] +|; +")
_SEPARATOR = re.compile(r"\s(?:[-–—|/]|or|and)\s|[,;:()\[\]\n\"]")
_LINK = re.compile(r"<(\S+)>|\[[^\]]*\]\((\S+)\)")
_ELLIPSIS = re.compile(r"\.\.\.|…|\?|\*\*")
_CODE = re.compile(r"\b[A-Z]+-?[A-Z]*[0-9]{3}")


def parts_of(text: str, most: int = 50) -> list[str]:
    """A text split at its asides and separators."""
    return [part.strip() for part in _SEPARATOR.split(text, most) if part.strip()]


def plain_forms(text: str, units: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each value that the text may be giving, with the remarks that were taken off it."""
    text = text.strip()
    if len(text) > _LONGEST:
        return
    if link := _LINK.fullmatch(text):
        yield link[1] or link[2], ""
    label = _LABEL.match(text)
    prices = (found.start - 1 for found in scan(text) if isinstance(found.readings[0], Money))
    asides = sorted((*(aside.start() for aside in _ASIDE.finditer(text)), *(at for at in prices if text[at] == " ")))
    for start in (0, label.end()) if label else (0,):
        for end in (len(text), *asides):
            if start < end and (value := _without_unit(text[start:end], units)) != text:
                yield value, f"{text[:start]} {text[end:]}".strip()


def unsettles(remarks: str) -> bool:
    return cue("unsettling").search(remarks) is not None


def admits_a_part(given: Json, stump: str, beside: Json = None) -> bool:
    """Whether `given` offers nothing past the `stump` that arrived, and it or what is `beside` it calls that a part."""
    text = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
    rest = re.sub(rf"{re.escape(stump)}(?![-.]?[^\W_])", " ", text, flags=re.IGNORECASE)
    guesses_on = unsettles(rest) and re.search("[0-9]", rest)
    if guesses_on or _CODE.search(rest.upper()):
        return False
    if rest == text:
        return _calls_it_partial(given)
    return _calls_it_partial(given) or _calls_it_partial(beside) or _ELLIPSIS.search(rest) is not None


def _calls_it_partial(remark: Json) -> bool:
    if not isinstance(remark, dict):
        return isinstance(remark, str) and cue("partial").search(remark) is not None
    return any(
        cue("whole").search(name) if member is False else member and any(map(_calls_it_partial, (name, member)))
        for name, member in ((key.replace("_", " "), member) for key, member in remark.items())
    )


def _without_unit(text: str, units: Sequence[str]) -> str:
    unit = max((unit for unit in units if text.lower().endswith(unit.lower())), key=len, default="")
    return text[: len(text) - len(unit)].strip()


@cache
def cue(name: str) -> re.Pattern[str]:
    words = toml_file(__package__, "words.toml")[name]
    spelt = "|".join(word.replace(" ", "[ -]") for word in words)
    return re.compile(rf"(?<![\w-])(?:{spelt})(?![\w-])", re.IGNORECASE)
