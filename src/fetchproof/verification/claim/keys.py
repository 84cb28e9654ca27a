"""What a field's key, with its schema, says of the value."""

from functools import lru_cache
from typing import NamedTuple

from fetchproof.values.durations import SECONDS
from fetchproof.verification.claim.schema import Declared
from fetchproof.verification.vocabulary import Concept, Meaning, concept_named, has_word, listed, meaning_of, words_of


class Key(NamedTuple):
    name: str
    words: frozenset[str]
    outer: frozenset[str]
    """The words of the key above it, where those tell it from others: `departure` in `/departure/gate`."""
    concept: Concept | None
    """The common field that it is, beyond doubt: `member_price` has none."""
    near: Concept | None
    """The common field that it is, or is a kind of."""
    unit: str | None
    scale: int
    range_end: str | None
    declared: Declared
    needs_outer: bool
    """Its own name would as well fit another field: a common one, or one more of its record."""

    @property
    def kind(self) -> str:
        return self.near.kind if self.near else ""

    def is_a(self, *names: str) -> bool:
        return self.concept is not None and (self.concept.name in names or self.concept.family in names)


def is_container(name: str) -> bool:
    return meaning_of(name, is_key=True).words <= listed("container") or "".join(words_of(name)) in listed("container")


@lru_cache(maxsize=4096)
def key_of(name: str, above: str, declared: Declared) -> Key:
    """`above` is the key of the object that holds the field within its record, as `shipping` in `/shipping/price`."""
    own, outer = meaning_of(name, is_key=True), meaning_of(above, is_key=True)
    is_priced = has_word(above, "pricing") and not own.concept
    is_nested = bool(above) and (not is_container(above) or is_priced or (outer.is_exact and _is_member(name)))
    meaning = _nested(name, above) if is_nested else own
    meaning = meaning if meaning.concept else _described(meaning, declared.description)
    near = meaning.concept
    unit = meaning_of(declared.description).unit or (own.unit if len(name) > 1 else None) or outer.unit
    is_time = (
        (near and near.kind in ("duration", ""))
        or has_word(f"{above} {name}", "time")
        or words_of(name)[-1:] == ["minutes"]
    )
    if unit == "min" and "min" in words_of(name) and not is_time:
        unit = None  # salary_min
    if near and near.name == "total" and unit in SECONDS:
        near = concept_named("total_time")
    elif near and near.kind == "money" and unit:
        near = None
    ends = [end for end in ("low", "high") if has_word(name, end) and not (end == "low" and unit == "min")]
    scales = (
        size for word, size in (("thousands", 10**3), ("millions", 10**6), ("billions", 10**9)) if has_word(name, word)
    )
    return Key(
        name=name,
        words=meaning.words,
        outer=outer.words - meaning.words if is_nested else frozenset(),
        concept=near if meaning.is_exact else None,
        near=near,
        unit=unit,
        scale=next(scales, 1),
        range_end=next(iter(ends), None),
        declared=declared,
        needs_outer=is_nested and (own.is_exact or has_word(name, "generic")),
    )


def _nested(name: str, above: str) -> Meaning:
    """`rating.count` is one known field, `author.name` is the author, and `seller.rating` is not the rating."""
    own = meaning_of(name, is_key=True)
    above = "price" if has_word(above, "pricing") else above
    both = (meaning_of(text, is_key=True) for text in (f"{above} {name}", f"{name} {above}"))
    if joined := next((one for one in both if one.is_exact and one.concept != own.concept), None):
        return joined
    return meaning_of(above, is_key=True) if _is_member(name) else own._replace(is_exact=False)


def _is_member(name: str) -> bool:
    return "".join(words_of(name)) in listed("member") or name.lower() in ("min", "max")


def _described(meaning: Meaning, description: str) -> Meaning:
    described = meaning_of(description.partition(",")[0][:80], is_key=True)
    return meaning._replace(concept=described.concept, is_exact=True) if described.is_exact else meaning
