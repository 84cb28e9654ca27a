"""One trial as the page shows it. Whatever is cut is marked or counted, so that the page can say so."""

import base64
import re
import zlib
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TypeVar

import msgspec

from fetchproof.benchmark.reports.observations import Observation, is_fault
from fetchproof.benchmark.reports.true_records import TrueRecords, item_of
from fetchproof.benchmark.reports.wording import claimed_and_true
from fetchproof.benchmark.runs.folder import TRANSCRIPT
from fetchproof.display.wording import shown
from fetchproof.errors import FetchproofError
from fetchproof.formats.hits import Hits, Request
from fetchproof.formats.score import UNANCHORED, FieldScore
from fetchproof.formats.storage import Json, load

MAX_FIELDS = 120
MAX_REQUESTS = 500
MAX_STEPS = 60
"""Also of any other list, such as the calls of one step."""
VALUE_LENGTH = 400
PART_LENGTH = 2000
TEXT_LENGTH = 8000
BODY_LENGTH = 200_000
_DEEPEST = 12
_LINE = re.compile(r"[^\n]+\n*|\n+")

_Item = TypeVar("_Item")


class Bodies:
    """The bodies of all responses, as the numbers of their lines: a site's pages share most of theirs."""

    def __init__(self) -> None:
        self.lines: dict[str, int] = {}
        self.size = 0

    def add(self, body: str) -> list[int]:
        lines = _LINE.findall(_both_ends(body, BODY_LENGTH))
        # A line's number takes about 6 bytes.
        self.size += sum(6 if line in self.lines else 6 + len(line) for line in lines)
        return [self.lines.setdefault(line, len(self.lines)) for line in lines]

    def stored(self, room: float) -> tuple[list[str], str]:
        """The first lines as they are, up to `room` characters, and the others as deflated JSON in base64."""
        lines = list(self.lines)
        plain = sum(size <= room for size in accumulate(map(len, lines)))
        packed = zlib.compress(msgspec.json.encode(lines[plain:])) if lines[plain:] else b""
        return lines[:plain], base64.b64encode(packed).decode()


def in_brief(observation: Observation) -> dict[str, Json]:
    """What needs no further file: how the trial ended."""
    trial = observation.trial
    notes = [trial.detail, observation.problem, *observation.warnings]
    notes += [f"The sandbox refused connections to {', '.join(trial.refused)}."] if trial.refused else []
    facts = {"ending": trial.ending, "seconds": round(trial.seconds, 2)}
    return facts | {"request_count": trial.requests, "notes": _cut([note for note in dict.fromkeys(notes) if note])}


def in_full(observation: Observation, bodies: Bodies, up_to: float) -> dict[str, Json]:
    """Bodies are added until they reach the size `up_to`."""
    detail, files = in_brief(observation), observation.files
    detail["usage"] = _cut(msgspec.to_builtins(observation.trial.usage))
    parts: list[Callable[[], dict[str, Json]]] = [
        lambda: _evidence(observation, bodies, up_to),
        lambda: {"prompt": _both_ends(files.prompt(), TEXT_LENGTH), "answer": _both_ends(files.reply(), TEXT_LENGTH)},
        lambda: {"steps": _cut(load(files.folder / TRANSCRIPT, _Transcript, "transcript").steps)},
    ]
    for part in parts:
        try:
            detail |= part()
        except FetchproofError as error:
            detail["notes"].append(str(error).replace(str(files.folder), observation.trial.id))
    return detail


class _Transcript(msgspec.Struct):
    steps: list[dict[str, Json]]


def _evidence(observation: Observation, bodies: Bodies, up_to: float) -> dict[str, Json]:
    hits = observation.files.hits()
    detail = _verdicts(observation, hits) if observation.result else {}
    cited = {number for record in detail.get("records", {}).values() for number, *_ in record["passages"]}
    cited |= {field["request"] for field in detail.get("fields", ()) if field["fault"]}

    def weight(request: Request) -> int:
        return 2 * (request.number in cited) + (request.status >= 400 or request is hits.requests[-1])

    kept = _foremost(hits.requests, MAX_REQUESTS, weight)
    heaviest = sorted(kept, key=weight, reverse=True)
    lines = {each.number: bodies.add(each.body()) for each in heaviest if bodies.size < up_to or not each.body_zlib}
    rows = [
        [each.number, round(each.time - observation.trial.started, 3), _cut(f"{each.method} {each.target}"),
         each.status, sum(fact.value is not None for fact in each.facts), each.receipt, lines.get(each.number)]
        for each in kept
    ]  # fmt: skip
    return detail | {"requests": rows, "more_requests": len(hits.requests) - len(kept)}


def _verdicts(observation: Observation, hits: Hits) -> dict[str, Json]:
    score = observation.score()
    fields = _foremost(score.fields, MAX_FIELDS, lambda field: (field.verdict in UNANCHORED) + is_fault(field))
    truth = TrueRecords(hits, score.fields)
    faults = {item_of(field) or field.pointer: field for field in fields if is_fault(field)}
    lures = _foremost(score.lures, MAX_STEPS, lambda lure: lure.outcome == "taken")
    remarks = {"repairs": score.repairs, "doubts": score.doubts, "process": score.process, "lures": lures}
    return {
        **_cut(msgspec.to_builtins(remarks)),
        "fields": [_field(field, truth.name_of(field)) for field in fields],
        "records": {item: _cut(truth.about(field)) for item, field in faults.items()},
        "more_fields": len(score.fields) - len(fields),
        "more_lures": len(score.lures) - len(lures),
    }


def _field(field: FieldScore, name: str) -> dict[str, Json]:
    claimed, expected = claimed_and_true(field, VALUE_LENGTH)
    names = ("pointer", "verdict", "earned", "reason", "cause", "citation", "guessable", "warned", "passage")
    parts = {key: getattr(field, key) for key in names} | {"name": name, "claimed": claimed, "expected": expected}
    cited = {"fault": is_fault(field), "request": next(iter(field.requests), 0)}
    return {key: _cut(part) for key, part in parts.items() if part} | cited


def _cut(data: Json, depth: int = 0) -> Json:
    """The same JSON, with a mark in place of the middle of each long text and list."""
    if isinstance(data, str):
        return _both_ends(data, PART_LENGTH)
    if not isinstance(data, dict | list | tuple):
        return data
    if depth > _DEEPEST or (isinstance(data, dict) and len(data) > MAX_STEPS):
        return shown(data, PART_LENGTH)
    if isinstance(data, dict):
        return {_cut(key): _cut(value, depth + 1) for key, value in data.items()}
    if len(data) > MAX_STEPS:
        data = [*data[: MAX_STEPS - 10], f"… [{len(data) - MAX_STEPS:,} more left out] …", *data[-10:]]
    return [_cut(item, depth + 1) for item in data]


def _both_ends(text: str, limit: int) -> str:
    """A fetched page opens with headers and a style sheet, and its values come late."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}… [{len(text) - limit:,} characters left out] …{text[-limit // 2 :]}"


def _foremost(items: Sequence[_Item], limit: int, weight: Callable[[_Item], int]) -> Sequence[_Item]:
    """At most `limit` items, in their own order; the lightest are left out."""
    chosen = sorted(range(len(items)), key=lambda index: -weight(items[index]))[:limit]
    return [items[index] for index in sorted(chosen)]
