"""The word lists of `words/absence.toml`, ready to search with."""

import re
from functools import cache
from typing import Any

from fetchproof.data_files import toml_file
from fetchproof.values.folding import fold, unaccented

_CONTRACTION = re.compile(
    r"\b(?:(ca|wo)n'?t|(can)not|(do|does|did|is|are|was|were|could|would|should|has|have|had)n'?t)\b"
)
_PRONOUN_IS = re.compile(r"\b(there|it|that)'s\b")


def _lists() -> dict[str, Any]:
    return toml_file(__package__, "words/absence.toml")


def searchable(text: str) -> str:
    """The form of a text that the word lists are written for."""
    text = text.replace("'d ", " would ").replace("’d ", " would ")
    return _PRONOUN_IS.sub(r"\1 is", _CONTRACTION.sub(lambda found: f"{found[3] or 'can'} not", unaccented(fold(text))))


@cache
def cue(name: str) -> re.Pattern[str]:
    cues = _lists()["cues"]
    return re.compile("|".join([rf"\b(?:{'|'.join(cues[name])})\b", *cues.get(f"unspaced_{name}", ())]))


def says(text: str, *cues: str) -> bool:
    """Whether a searchable text holds any of these cues."""
    return any(cue(name).search(text) for name in cues)


def ends_with(text: str, *cues: str) -> bool:
    return any(found.end() == len(text) for name in cues for found in cue(name).finditer(text))


def denies(text: str) -> bool:
    return says(text, "denial", "foreign_denial")


def is_negative(text: str) -> bool:
    """Whether it denies, or holds a word that may."""
    return denies(text) or says(text, "negative")


def rejects(text: str) -> bool:
    """Whether it may deny a value, declines it, or gives it to something else."""
    return is_negative(text) or says(text, "refusal", "attribution")


def meant(text: str) -> str:
    """Searchable, and without the negatives that deny nothing, such as "no errors"."""
    return cue("harmless").sub("", searchable(text)).strip()


@cache
def phrases(name: str) -> frozenset[str]:
    return frozenset(searchable(phrase) for phrase in _lists()[name].split("|"))


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(_lists()[name].split())


@cache
def key_roles() -> dict[str, str]:
    """What a key in an object around a value is for, by its `key_form`."""
    return {key: role for role, keys in _lists()["keys"].items() for key in keys.split()}
