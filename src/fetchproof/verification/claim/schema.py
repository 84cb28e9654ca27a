"""What a JSON Schema declares of each field."""

import json
from collections import ChainMap
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json
from fetchproof.text import MEBIBYTE, read_text

_MOST_PARTS = 50
"""References may run in a circle."""
_OPTIONS = ("allOf", "anyOf", "oneOf")
_MARKS_DERIVED = ("x-derived", "derived", "readOnly")
"""Pydantic marks its computed fields `readOnly`."""


class Declared(NamedTuple):
    type: str = ""
    format: str = ""
    description: str = ""
    enum: tuple[str, ...] = ()
    is_derived: bool = False


def read_schema(path: Path) -> Json:
    try:
        return json.loads(read_text(path, "schema", 16 * MEBIBYTE))
    except ValueError as error:
        raise FetchproofError(f"the schema {path} is not valid JSON: {error}") from error
    except RecursionError as error:
        raise FetchproofError(f"the schema {path} is nested too deeply") from error


def checked_schema(schema: Json) -> dict[str, Json]:
    if not isinstance(schema, dict) or not resolved(schema, schema).keys() & {"properties", "items", "type"}:
        raise FetchproofError('the schema is no JSON Schema: it needs "properties", "items" or "type" at its top')
    return schema


def parts_of(part: Json, root: Json) -> Iterator[dict[str, Json]]:
    """The part, what it refers to, and its options. An option that only allows null says nothing."""
    pending = [part]
    for one in islice(pending, _MOST_PARTS):
        if isinstance(one, dict) and one.get("type") != "null":
            yield one
            pending += [option for word in _OPTIONS if isinstance(one.get(word), list) for option in one[word]]
            pending += [_referred(one["$ref"], root)] if str(one.get("$ref")).startswith("#") else []


def resolved(part: Json, root: Json) -> dict[str, Json]:
    parts = list(parts_of(part, root))
    properties = dict(ChainMap(*map(_members, parts)))
    return dict(ChainMap(*parts)) | ({"properties": properties} if properties else {})


def _members(part: dict[str, Json]) -> dict[str, Json]:
    return part["properties"] if isinstance(part.get("properties"), dict) else {}


def _referred(reference: str, root: Json) -> Json:
    part = root
    for step in reference.split("/")[1:]:
        part = part.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(part, dict) else None
    if part is None:
        raise FetchproofError(f"the schema refers to {reference}, which it does not define")
    return part


def declared_at(schema: Json, steps: Iterable[str | None]) -> Declared:
    """None is a step into a list. A schema of one record also fits a claim that is a list of them."""
    part, is_derived, description = resolved(schema, schema), False, ""
    for step in steps:
        if step is None:
            inner = part.get("items") or (part if "properties" in part else None)
        else:
            inner = _members(part).get(step) or part.get("additionalProperties")
        part = resolved(inner, schema)
        is_derived = is_derived or any(part.get(mark) is True for mark in _MARKS_DERIVED)
        description = str(part.get("description") or (description if step is None else ""))
    types = part.get("type") if isinstance(part.get("type"), list) else [part.get("type")]
    members = part["enum"] if isinstance(part.get("enum"), list) else []
    return Declared(
        type=next((str(name) for name in types or () if name not in (None, "null")), ""),
        format=str(part.get("format", "")),
        description=description,
        enum=tuple(member for member in members if isinstance(member, str)),
        is_derived=is_derived,
    )
