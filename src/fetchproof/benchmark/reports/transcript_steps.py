"""An ATIF transcript as the page shows it: each step as titled pieces of text."""

import re
from collections.abc import Iterator

import msgspec

from fetchproof.benchmark.reports.wording import shortened, shown
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json

MAX_STEPS = 60
PART_LENGTH = 2000
_LAST_STEPS = 10
_TITLE_LENGTH = 80
_STYLE_SHEET = re.compile(r"(?<=<style>)[^<]{200,}(?=</style>)")


def steps_of(transcript: str) -> dict[str, Json]:
    try:
        steps = msgspec.json.decode(transcript)["steps"]
        kept = steps if len(steps) <= MAX_STEPS else steps[: MAX_STEPS - _LAST_STEPS] + steps[-_LAST_STEPS:]
        return {"steps": [_step(step) for step in kept], "more_steps": len(steps) - len(kept)}
    except (msgspec.DecodeError, RecursionError, LookupError, TypeError, AttributeError) as error:
        raise FetchproofError("transcript.json is not a transcript in ATIF") from error


def _step(step: Json) -> list[Json]:
    parts = list(_parts(step))
    texts = [[shortened(title, _TITLE_LENGTH), _text(part)] for title, part in parts[:MAX_STEPS]]
    if len(parts) > MAX_STEPS:
        texts.append([f"{len(parts) - MAX_STEPS} more calls and results are in transcript.json", ""])
    return [step["step_id"], step["source"], texts]


def _parts(step: Json) -> Iterator[tuple[str, Json]]:
    """Each result follows its own call, in whichever order the results came."""
    yield from (
        (title, step[key]) for title, key in (("reasons", "reasoning_content"), ("", "message")) if step.get(key)
    )
    results: dict[Json, list[Json]] = {}
    for result in (step.get("observation") or {}).get("results", ()):
        results.setdefault(result.get("source_call_id"), []).append(result.get("content"))
    for call in step.get("tool_calls") or ():
        yield f"calls {call['function_name']}", call["arguments"]
        yield from (("result", content) for content in results.pop(call.get("tool_call_id"), ()))
    yield from (("result", content) for contents in results.values() for content in contents)


def _text(part: Json) -> str:
    return _both_ends(part) if isinstance(part, str) else shown(part, PART_LENGTH)


def _both_ends(text: str) -> str:
    """A fetched page opens with headers and a style sheet, and its values come late."""
    if len(text) > PART_LENGTH:
        text = _STYLE_SHEET.sub(lambda sheet: _gap(len(sheet[0])), text)
    if len(text) <= PART_LENGTH:
        return text
    half = PART_LENGTH // 2
    return f"{text[:half]}{_gap(len(text) - 2 * half)}{text[-half:]}"


def _gap(length: int) -> str:
    return f"… [{length} characters left out] …"
