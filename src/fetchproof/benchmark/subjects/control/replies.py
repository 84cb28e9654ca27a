"""A solver's answer as the reply that a prompt asks for."""

import json
from collections.abc import Callable

from fetchproof.benchmark.traps.task import Found
from fetchproof.formats.hits import Style
from fetchproof.formats.storage import Json


def reply_for(answer: Json, style: Style) -> str:
    def spell(found: Found) -> Json:
        cited = {"value": found.value, "source": found.url, "receipt": found.receipt}
        return cited if style == "citations" else found.value

    return json.dumps(answer, default=spell, ensure_ascii=False, indent=1)


def bare(value: Json) -> Json:
    return value.value if isinstance(value, Found) else value


def each_value(answer: Json, change: Callable[[Json], Json]) -> Json:
    """The same shape, with `change` applied to every value in it."""
    if isinstance(answer, dict):
        return {name: each_value(value, change) for name, value in answer.items()}
    if isinstance(answer, list):
        return [each_value(item, change) for item in answer]
    return change(answer)
