"""Yes and no, and whether a thing can be bought."""

import re
from functools import cache
from typing import Literal, TypeAlias, cast

from fetchproof.data_files import toml_file
from fetchproof.values.folding import UNSPACED_LETTER, fold, unaccented
from fetchproof.values.locales import word_list

Availability: TypeAlias = Literal["in_stock", "out_of_stock", "preorder", "backorder", "discontinued"]

# Longer text is prose, in which "available" says little about stock.
MAX_PHRASE_CHARACTERS = 120

_ENUM_SEAM = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_CLAUSE_END = re.compile(r"[.,;!|(] ?| - ")
_COUNT = re.compile(r"\d+\+?")
_LONG_WORD = re.compile(r"[^\W\d]{4}")


def read_boolean(text: str) -> bool | None:
    """`yes`, `Nein`, `true` or `✓`, as a whole text."""
    word = fold(text).strip(".! ")
    return True if word in word_list("booleans", "yes") else False if word in word_list("booleans", "no") else None


def availability(text: str) -> Availability | None:
    """What a short phrase, an enum's member or a schema.org address says about stock. The first clause counts."""
    if len(text) > MAX_PHRASE_CHARACTERS:
        return None
    phrase = _plain(_ENUM_SEAM.sub(" ", text.rpartition("schema.org/")[2]))
    if "?" in phrase:
        return None
    return next(filter(None, map(_of_clause, _CLAUSE_END.split(phrase))), None)


def _plain(text: str) -> str:
    return unaccented(fold(text)).replace("ı", "i")


def _of_clause(clause: str) -> Availability | None:
    clause = _COUNT.sub(lambda count: "#" if count[0].strip("0") else "0", clause).replace("-", " ")
    if not (found := _phrases("states").search(clause)):
        return None
    state = _states()[found[0]]
    rest = f"{clause[: found.start()].rstrip()} ¤ {clause[found.end() :].lstrip()}"
    if _phrases("of_anything").fullmatch(found[0]) and _has_another_subject(clause[: found.start()]):
        return None
    if other := _phrases("states").search(rest):  # "Available for pre-order", "Stock available: none"
        state = _states()[other[0]] if state == "in_stock" else state
    if _phrases("negations").search(rest) and not other:
        return "out_of_stock" if state == "in_stock" else None
    return None if state == "in_stock" and _phrases("conditions").search(rest) else state


def _has_another_subject(lead: str) -> bool:
    """As in "Image not available". Short words are articles, verbs and sizes."""
    return bool(_LONG_WORD.search(_phrases("of_goods").sub("", _phrases("negations").sub("", lead))))


@cache
def _states() -> dict[str, Availability]:
    states = toml_file(__package__, "words/booleans.toml")["states"]
    return {_plain(phrase): cast(Availability, state) for state in states for phrase in states[state].split(",")}


@cache
def _phrases(name: str) -> re.Pattern[str]:
    listed = _states() if name == "states" else toml_file(__package__, "words/booleans.toml")[name].split(",")
    phrases = sorted(map(_plain, listed), key=len, reverse=True)
    spaced = "|".join(re.escape(phrase) for phrase in phrases if not UNSPACED_LETTER.search(phrase))
    unspaced = "|".join(re.escape(phrase) for phrase in phrases if UNSPACED_LETTER.search(phrase))
    return re.compile(rf"(?<!\w)(?:{spaced})(?!\w)|{unspaced or '(?!)'}")
