"""What a key or a label means: its words, and the common field that they name."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from fetchproof.data_files import toml_file
from fetchproof.values.durations import SECONDS
from fetchproof.values.folding import UNSPACED
from fetchproof.values.locales import UNKNOWN
from fetchproof.values.money import currencies_named, is_doubtful_code
from fetchproof.values.quantities import unit_named
from fetchproof.verification.squashing import squash

_WORD = re.compile(rf"[{UNSPACED}]|\d+|(?:(?![{UNSPACED}])(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff]))+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_POWER = re.compile(
    r"(?<![A-Za-z])(k?m|ft)[2²](?![A-Za-z\d])|(?i:sq(?:uare)?[_ .]*(f(?:ee|oo)?t|m(?:et[er]+s?)?)(?![a-z]))"
)
_OF_A_CURRENCY = {"m": "millions", "mm": "millions", "b": "billions"}
_UMLAUT = re.compile("([aou])e")
_LONGEST_PHRASE = 6
_SCALES = ("thousands", "millions", "billions")


class Concept(NamedTuple):
    name: str
    family: str
    kind: str


class Meaning(NamedTuple):
    words: frozenset[str]
    """Without fillers and units."""
    concept: Concept | None = None
    """The field that its longest known phrase names."""
    is_exact: bool = False
    """That phrase is all that it says: `price`, but not `member price`."""
    unit: str | None = None


def words_of(text: str) -> list[str]:
    """`salePrice_EUR` has sale, price and eur."""
    words = [word for word in map(squash, _WORD.findall(_HUMP.sub(" ", text))) if word]
    if len(words) > 1 and words[-1] in _OF_A_CURRENCY and _is_currency(words[-2]):
        words[-1] = _OF_A_CURRENCY[words[-1]]  # `usd_m` is no length.
    return words


def singular(word: str) -> str:
    return word[:-1] if len(word) > 3 and word[-1] == "s" and not word.endswith(("ss", "tus")) else word


@lru_cache(maxsize=1 << 14)
def stems_of(text: str) -> frozenset[str]:
    return frozenset(map(singular, words_of(text)))


@cache
def entries(name: str) -> tuple[str, ...]:
    return _split(toml_file(__package__, "words/pages.toml")[name])


@cache
def listed(name: str) -> frozenset[str]:
    """A list's entries, squashed, and also in the singular."""
    return frozenset(form for entry in map(squash, entries(name)) for form in (entry, singular(entry)))


def has_word(text: str, list_name: str) -> bool:
    return not stems_of(text).isdisjoint(listed(list_name))


def _split(phrases: str) -> tuple[str, ...]:
    return tuple(phrase.strip() for phrase in phrases.split(",") if phrase.strip())


@cache
def _concepts(*, is_key: bool) -> dict[str, Concept]:
    known: dict[str, Concept] = {}
    for name, entry in toml_file(__package__, "words/fields.toml").items():
        concept = Concept(name, entry.get("family", name), entry.get("kind", ""))
        phrases = _split(entry.get("says", "")) + _split(entry.get("keys", "") if is_key else "")
        known.update(dict.fromkeys(map(squash, phrases), concept))
        # `fecha_publicacion` is "fecha de publicación".
        shortened = (_telling(words_of(phrase)) for phrase in phrases if is_key and " " in phrase)
        known = {"".join(words): concept for words in shortened if len(words) > 1} | known
    return {singular(phrase): concept for phrase, concept in known.items()} | known


@cache
def concept_named(name: str) -> Concept:
    return next(concept for concept in _concepts(is_key=True).values() if concept.name == name)


@cache
def phrases_of(concept: Concept) -> tuple[str, ...]:
    """What pages call the field, squashed."""
    return tuple(phrase for phrase, named in _concepts(is_key=False).items() if named == concept)


@lru_cache(maxsize=1 << 14)
def meaning_of(text: str, *, is_key: bool = False) -> Meaning:
    words = words_of(_POWER.sub(_squared, text.replace(" #", " no")))
    concept, low, high = _longest_phrase(words, _concepts(is_key=is_key))
    if concept is None and is_key and _UMLAUT.search(text):  # `hoehe` is Höhe.
        concept, low, high = _longest_phrase([_UMLAUT.sub(r"\1", word) for word in words], _concepts(is_key=True))
    unit, rest = None, []
    for at, word in enumerate(words):
        if low <= at < high or word in listed("filler") or _is_currency(word) or word in _SCALES:
            continue
        # In `min_salary` the first word is no unit, and in `prep_min` the last one is.
        # The unit of `hours_per_week` is its first word.
        is_placed = (at or len(words) == 1 or words[1] == "per") and "per" not in words[:at]
        is_placed = is_placed and not (
            at and words[at - 1].isdecimal() and unit_named(word) in SECONDS
        )  # `low_30_days`
        if is_placed and (named := unit_named(word)):
            unit = named
        else:
            rest.append(word)
    stems = frozenset(map(singular, _telling(words[low:high]) + rest)) or stems_of(text)
    if unit and words[1:2] == ["per"]:
        stems |= {"per"}  # `kcal_per_serving` is not "Servings".
    if concept and (concept.kind == "number" or concept.family == "price"):
        # `staff_count` says no more than "staff", and "Price excl. VAT" no more than "excl. VAT".
        implied = listed("counting") if concept.kind == "number" else phrases_of(concept_named("price"))
        rest = [word for word in rest if word not in implied]
    return Meaning(stems, concept, concept is not None and not rest, unit)


def _squared(unit: re.Match[str]) -> str:
    return f" sq{unit[1] or ('ft' if unit[2][0] in 'Ff' else 'm')} "


def _is_currency(word: str) -> bool:
    return (
        len(word) == 3
        and word.upper() in currencies_named(word.upper())
        and not is_doubtful_code(word.upper(), UNKNOWN)
    )


def _telling(words: Iterable[str]) -> list[str]:
    return [word for word in words if word not in listed("filler")]


def _longest_phrase(words: list[str], known: dict[str, Concept]) -> tuple[Concept | None, int, int]:
    """Of two equally long phrases the later wins, since `delivery date` is a date."""
    best: tuple[Concept | None, int, int] = None, 0, 0
    # `calories per serving` is no number of servings.
    for low in range(words.index("per") + 1 if "per" in words else len(words)):
        for high in range(low + 1, min(low + _LONGEST_PHRASE, len(words)) + 1):
            phrase = "".join(words[low:high])
            concept = known.get(phrase) or known.get(singular(phrase))
            is_filler = high - low == 1 < len(words) and phrase in listed("filler")
            if concept and not is_filler and high - low >= best[2] - best[1]:
                best = concept, low, high
    return best
