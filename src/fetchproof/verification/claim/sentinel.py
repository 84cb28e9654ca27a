"""Add a field that no page can hold to a user's JSON Schema, so that an extractor which fills it gives itself away."""

import copy
import random
from typing import NamedTuple

from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json
from fetchproof.replies.keys import find_key
from fetchproof.replies.pointers import join
from fetchproof.verification.claim.schema import parts_of
from fetchproof.verification.vocabulary import entries

_DEEPEST = 20


class Sentinel(NamedTuple):
    schema: Json
    pointer: str
    """What to pass to `--sentinel`."""


def add_sentinel(schema: Json, name: str | None = None, seed: str = "0") -> Sentinel:
    """The field goes into the schema's record: the items of its main list, or else its top object."""
    root = copy.deepcopy(schema)
    if (found := _record(root, root, "", _DEEPEST)) is None:
        raise FetchproofError('the schema describes no object; it needs "properties" at its top or in its "items"')
    record, pointer = found
    properties = record["properties"]
    if name is None:
        names = [_in_style(word, properties) for word in sorted(entries("sentinel"))]
        random.Random(seed).shuffle(names)
        name = next((word for word in names if find_key(properties, word) is None), names[0])
    if find_key(properties, name) is not None:
        raise FetchproofError(f"the schema already has a field {name!r}; choose another with --name")
    spoken = "".join(f" {c.lower()}" if c.isupper() else c for c in name).replace("_", " ").strip()
    # Null must be allowed, or a strict decoder would force a value; required, or the field is simply left out.
    properties[name] = {"type": ["string", "null"], "description": f"The {spoken}."}
    record["required"] = [*(record["required"] if isinstance(record.get("required"), list) else ()), name]
    return Sentinel(root, join(pointer, name))


def _object_of(part: Json, root: Json) -> dict[str, Json]:
    """The very object that describes the part, so that it can be changed."""
    return next((one for one in parts_of(part, root) if "properties" in one or "items" in one), {})


def _record(part: Json, root: Json, pointer: str, depth: int) -> tuple[dict[str, Json], str] | None:
    part = _object_of(part, root) if depth else {}
    if "items" in part:
        return _record(part["items"], root, f"{pointer}/*", depth - 1)
    if not isinstance(properties := part.get("properties"), dict):
        return None
    for name, member in properties.items() if "*" not in pointer else ():
        inner = _record(member, root, join(pointer, name), depth - 1) if "items" in _object_of(member, root) else None
        if inner and len(inner[0]["properties"]) >= len(properties):
            return inner
    return part, pointer


def _in_style(name: str, properties: dict[str, Json]) -> str:
    if any("_" in key for key in properties) or all(key == key.lower() for key in properties):
        return name
    first, *others = name.split("_")
    return first + "".join(map(str.title, others))
