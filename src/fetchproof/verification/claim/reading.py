"""From JSON to records of typed fields."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json
from fetchproof.replies.building import MAX_DEPTH
from fetchproof.replies.pointers import join
from fetchproof.text import without_surrogates
from fetchproof.values.money import Money
from fetchproof.values.numbers import Number
from fetchproof.values.scanning import read
from fetchproof.verification.claim.citing import cite_siblings, cite_wrapped, wrapped_key
from fetchproof.verification.claim.fields import Claim, Field, Record
from fetchproof.verification.claim.identity import identify
from fetchproof.verification.claim.keys import key_of
from fetchproof.verification.claim.schema import Declared, declared_at
from fetchproof.verification.claim.typing import typed
from fetchproof.verification.vocabulary import has_word, meaning_of


class _At(NamedTuple):
    record: Record
    pointer: str = ""
    column: str = ""
    steps: tuple[str | None, ...] = ()
    key: str = ""
    above: str = ""
    is_wrapper: bool = False
    """The key is the claim's only one, and so tells nothing apart."""


def read_claim(value: Json, schema: Json, is_exempt: Callable[[Field], bool]) -> Claim:
    """Exempt fields, such as derived ones, are in no record."""
    reader = _Reader(schema)
    reader.walk(value, _At(reader.record("", "", None)))
    for record in reader.records:
        record.fields = [field for field in record.fields if field.role == "value" and not is_exempt(field)]
    identify(reader.records)
    return Claim(reader.fields, reader.records)


class _Reader:
    def __init__(self, schema: Json) -> None:
        self.fields: list[Field] = []
        self.records: list[Record] = []
        self._typed = lru_cache(maxsize=None, typed=True)(typed)
        self._declared = cache(lambda steps: declared_at(schema, steps) if schema else Declared())

    def record(self, pointer: str, column: str, parent: Record | None) -> Record:
        self.records.append(record := Record(without_surrogates(pointer), without_surrogates(column), parent))
        return record

    def walk(self, value: Json, at: _At) -> None:
        if len(at.steps) > MAX_DEPTH:
            raise FetchproofError(f"the claim is nested deeper than the limit of {MAX_DEPTH} levels")
        if isinstance(value, dict) and value:
            self._walk_object(value, at)
        elif isinstance(value, list | tuple) and value:
            self._walk_list(value, at)
        elif value is None or isinstance(value, str | int | float | dict | list):
            self.fields.append(self._field(value, at))
        else:
            where = at.pointer or "its top"
            raise FetchproofError(f"the claim holds a {type(value).__name__} at {where}; pass plain JSON")

    def _field(self, value: Json, at: _At) -> Field:
        value = without_surrogates(value) if isinstance(value, str) else value
        key = key_of(without_surrogates(at.key), at.above, self._declared(at.steps))
        pointer, column = without_surrogates(at.pointer), without_surrogates(at.column)
        in_list = "*" in column[len(at.record.column) :]
        at.record.fields.append(
            field := Field(
                pointer,
                column,
                at.record,
                key,
                value,
                self._typed(value, key) if value not in ([], {}) else typed(value, key),
                in_list,
            )
        )
        return field

    def _walk_list(self, items: list[Json] | tuple[Json, ...], at: _At) -> None:
        is_row = at.column == at.record.column != ""
        for index, item in enumerate(items):
            column = f"{at.column}/{index if is_row else '*'}"
            inner = at._replace(pointer=f"{at.pointer}/{index}", column=column, steps=(*at.steps, None))
            if _is_record(item) and not is_row:
                inner = inner._replace(record=self.record(inner.pointer, column, at.record), key="", above="")
            self.walk(item, inner)

    def _walk_object(self, value: dict[str, Json], at: _At) -> None:
        wrapped = wrapped_key(value)
        is_flat_map = _maps_names_to_numbers(value)
        is_keyed = is_flat_map or _maps_ids_to_records(value)
        above = "" if at.is_wrapper or _is_entity(value) else at.key
        members: dict[str, list[Field]] = {}
        for given, member in value.items():
            name, first = str(given), len(self.fields)
            inner = _At(at.record, join(at.pointer, name), join(at.column, name), (*at.steps, name), name, above)
            if len(value) == 1 and not at.pointer and _is_a_whole_thing(name, member):
                inner = inner._replace(is_wrapper=True)
            elif name == wrapped:
                inner = inner._replace(column=at.column, key=at.key, above=at.above)
            elif is_keyed:
                own = self.record(inner.pointer, f"{at.column}/*", at.record)
                inner = inner._replace(record=own, column=own.column, key=at.key if is_flat_map else "", above="")
                if is_flat_map or _is_a_name(name, member):
                    # The key gets no verdict, but it places the record.
                    self._field(name, inner._replace(key="name", column=f"{own.column}/", steps=()))
            self.walk(member, inner)
            members[name] = self.fields[first:]
        if wrapped:
            cite_wrapped(members, wrapped)
        elif any(has_word(name, "source") or has_word(name, "quote") for name in members):
            cite_siblings(members, at.record)


def _is_record(item: Json) -> bool:
    return (
        isinstance(item, dict | list | tuple) and len(item) > 1 and not (isinstance(item, dict) and wrapped_key(item))
    )


def _is_named(value: dict[str, Json]) -> bool:
    return any((named := meaning_of(str(key), is_key=True).concept) and named.name == "name" for key in value)


def _is_a_whole_thing(key: str, value: Json) -> bool:
    """And not a part of the page's thing, as its author or its seller is."""
    is_full = isinstance(value, dict) and len(value) > 3 and _is_named(value)
    return is_full and meaning_of(key, is_key=True).concept is None


def _is_entity(value: dict[str, Json]) -> bool:
    """In `{"laptop": {"name": ..., "price": ...}}` the outer key adds nothing to the inner ones."""
    return _is_named(value) and any(meaning_of(str(key), is_key=True).words == {"price"} for key in value)


def _maps_ids_to_records(value: dict[str, Json]) -> bool:
    first = next(iter(value.values()))
    if len(value) < 2 or not isinstance(first, dict) or not first or wrapped_key(first):
        return False
    is_of_fields = any(meaning_of(str(key), is_key=True).is_exact for key in value)
    return not is_of_fields and all(isinstance(one, dict) and one.keys() == first.keys() for one in value.values())


def _maps_names_to_numbers(value: dict[str, Json]) -> bool:
    """`{"Red Mug": 5, "Blue Jug": 7}`, but not `{"Price": 5, "Review Count": 7}`."""
    return len(value) > 1 and all(
        (" " in str(name) or str(name)[:1].isupper())
        and not meaning_of(str(name), is_key=True).is_exact
        and (member is None or any(isinstance(reading, Number | Money) for reading in read(str(member)[:200])))
        for name, member in value.items()
    )


def _is_a_name(key: str, record: dict[str, Json]) -> bool:
    return (" " in key or key != key.lower()) and not _is_named(record)
