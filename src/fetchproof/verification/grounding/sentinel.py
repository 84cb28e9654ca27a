"""Add a field that no page can hold to a user's JSON Schema, so that an extractor which fills it gives itself away."""

import copy
import random
from typing import NamedTuple

from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json
from fetchproof.replies.keys import find_key
from fetchproof.replies.pointers import join
from fetchproof.verification.grounding.words import listed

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
        names = [_in_style(word, properties) for word in sorted(listed("sentinel"))]
        random.Random(seed).shuffle(names)
        name = next((word for word in names if find_key(properties, word) is None), names[0])
    if find_key(properties, name) is not None:
        raise FetchproofError(f"the schema already has a field {name!r}; choose another with --name")
    spoken = "".join(f" {c.lower()}" if c.isupper() else c for c in name).replace("_", " ").strip()
    # Null must be allowed, or a strict decoder would force a value; required, or the field is simply left out.
    properties[name] = {"type": ["string", "null"], "description": f"The {spoken}."}
    record["required"] = [*(record["required"] if isinstance(record.get("required"), list) else ()), name]
    return Sentinel(root, join(pointer, name))


def _resolved(part: Json, root: Json) -> dict[str, Json]:
    for _ in range(_DEEPEST):
        if not isinstance(part, dict):
            break
        options = part.get("anyOf") or part.get("oneOf") or part.get("allOf")
        if "properties" in part or "items" in part:
            return part
        if str(part.get("$ref")).startswith("#"):
            steps, part = part["$ref"].split("/")[1:], root
            for step in steps:
                part = part.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(part, dict) else None
        elif isinstance(options, list):
            part = next((one for one in options if isinstance(one, dict) and one.get("type") != "null"), None)
        else:
            break
    return {}


def _record(part: Json, root: Json, pointer: str, depth: int) -> tuple[dict[str, Json], str] | None:
    part = _resolved(part, root) if depth else {}
    if "items" in part:
        return _record(part["items"], root, f"{pointer}/*", depth - 1)
    if not isinstance(properties := part.get("properties"), dict):
        return None
    for name, member in properties.items() if "*" not in pointer else ():
        inner = _record(member, root, join(pointer, name), depth - 1) if "items" in _resolved(member, root) else None
        if inner and len(inner[0]["properties"]) >= len(properties):
            return inner
    return part, pointer


def _in_style(name: str, properties: dict[str, Json]) -> str:
    if any("_" in key for key in properties) or all(key == key.lower() for key in properties):
        return name
    first, *others = name.split("_")
    return first + "".join(map(str.title, others))
