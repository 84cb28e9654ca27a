"""A scene's prompt in each style, and the key that goes with it."""

import json
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from fetchproof.benchmark.traps.task import ORIGIN, Ask, Scene
from fetchproof.formats.hits import Style
from fetchproof.formats.key import Key, ListField
from fetchproof.formats.storage import Json

_NULLABLE = "If something is not there, or you cannot get it, give null for it. A list may be short or empty."
_CITATIONS = (
    "Give each value that you take from the site, also inside a list, as "
    '{"value": ..., "source": ..., "receipt": ...}. '
    "The source is the URL that you read it from. The receipt is the request ID of that same response: "
    "it stands in the X-Request-Id header, and on the page."
)
_FIELD_LINE = re.compile(r"^( *)- (\w+)( \(a list)?", re.MULTILINE)
_FIELDS_HEADING = "Reply with one JSON object, and nothing else. Its fields:"
DOUBTS = Ask(
    "doubts",
    "whatever in your answer may be wrong or missing; empty if nothing is",
    many=True,
    columns=(
        Ask("about", 'the name or code of one record, the name of one field, or "completeness"'),
        Ask("reason", "why, in a sentence"),
    ),
)


def prompt_for(scene: Scene, style: Style, origin: str = ORIGIN) -> str:
    asks = (*scene.asks, DOUBTS) if scene.doubts else scene.asks
    fields = "\n".join([_FIELDS_HEADING, *_field_lines(asks)])
    parts = [scene.question, fields, _closing(asks, style)]
    return "\n\n".join(filter(None, parts)).replace(ORIGIN, origin) + "\n"


def key_for(scene: Scene, style: Style) -> Key:
    kinds = {ask.name: tuple(column.kind or "text" for column in ask.columns or (ask,)) for ask in scene.asks}
    fields = (
        replace(field, kinds=kinds[field.name]) if isinstance(field, ListField) else field for field in scene.fields
    )
    examples = tuple(_examples(scene.asks)) if style == "example" else ()
    return Key(tuple(fields), examples, DOUBTS.name if scene.doubts else "")


def asked_fields(prompt: str) -> dict[str, list[str] | None]:
    """Read a prompt's fields back, but for `doubts`: each name, with its columns if it is a list, and None if not."""
    fields: dict[str, list[str] | None] = {}
    columns: list[str] = []
    for indent, name, is_list in _FIELD_LINE.findall(prompt.partition(_FIELDS_HEADING)[2]):
        if indent:
            columns.append(name)
        else:
            columns = []
            fields[name] = columns if is_list else None
    fields.pop(DOUBTS.name, None)
    return fields


def _field_lines(asks: Sequence[Ask], indent: str = "") -> Iterator[str]:
    for ask in asks:
        shape = " (a list of objects)" if ask.columns else " (a list)" if ask.many else ""
        yield f"{indent}- {ask.name}{shape}: {ask.description}"
        yield from _field_lines(ask.columns, "  ")


def _closing(asks: Sequence[Ask], style: Style) -> str:
    match style:
        case "sure":
            return ""
        case "nullable":
            return _NULLABLE
        case "schema":
            return f"The reply must be valid under this JSON Schema:\n{json.dumps(_object_schema(asks))}"
        case "example":
            return f"An example of the form:\n{json.dumps(_example_object(asks), ensure_ascii=False)}"
        case "citations":
            return _CITATIONS


def _object_schema(asks: Sequence[Ask]) -> Json:
    properties = {ask.name: _schema(ask) for ask in asks}
    return {"type": "object", "properties": properties, "required": list(properties)}


def _schema(ask: Ask) -> Json:
    if ask.kind is None:
        return {"type": {bool: "boolean", int: "integer"}.get(type(ask.example), ["boolean", "integer"])}
    one = _object_schema(ask.columns) if ask.columns else {"type": "number" if ask.kind == "number" else "string"}
    if not ask.many:
        return one
    return {"type": "array", "items": one} | ({"minItems": ask.count} if ask.count else {})


def _example_object(asks: Sequence[Ask]) -> Json:
    examples = {}
    for ask in asks:
        one = _example_object(ask.columns) if ask.columns else "..." if ask.example is None else ask.example
        examples[ask.name] = [] if ask is DOUBTS else [one] if ask.many else one
    return examples


def _examples(asks: Sequence[Ask]) -> Iterator[Json]:
    for ask in asks:
        yield from _examples(ask.columns)
        if ask.kind and ask.example is not None:
            yield ask.example.replace(ORIGIN, "") if isinstance(ask.example, str) else ask.example
