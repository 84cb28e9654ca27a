"""One trial as the page shows it. Whatever is cut is counted, so that the page can say so."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import msgspec

from fetchproof.benchmark.reports.attention import is_fault
from fetchproof.benchmark.reports.observations import Observation
from fetchproof.benchmark.reports.transcript_steps import steps_of
from fetchproof.benchmark.reports.wording import claimed_and_true, shortened, shown
from fetchproof.benchmark.runs.folder import ANSWER, HITS, PROMPT, TRANSCRIPT
from fetchproof.errors import FetchproofError
from fetchproof.formats.hits import Hits
from fetchproof.formats.score import UNANCHORED, FieldScore, Score
from fetchproof.formats.storage import Json, load

MAX_FIELDS = 120
MAX_REQUESTS = 100
VALUE_LENGTH = 400
TEXT_LENGTH = 4000
PASSAGE_LENGTH = 1000

_Item = TypeVar("_Item")


def in_brief(observation: Observation) -> dict[str, Json]:
    """What needs no further file: how the trial ended, and its first faults."""
    trial = observation.trial
    notes = [trial.detail, observation.problem, *observation.warnings]
    notes += [f"The sandbox refused connections to {', '.join(trial.refused)}."] if trial.refused else []
    return {
        "seed": trial.spec.setting.seed,
        "ending": trial.ending,
        "seconds": round(trial.seconds, 2),
        "request_count": trial.requests,
        "notes": [shortened(note, VALUE_LENGTH) for note in dict.fromkeys(notes) if note],
        "fields": [_field(field) for field in observation.faults],
    }


def in_full(observation: Observation) -> dict[str, Json]:
    detail = in_brief(observation)
    for part in (_verdicts, _requests, _texts, _transcript):
        try:
            detail |= part(observation)
        except FetchproofError as error:
            detail["notes"].append(str(error).replace(str(observation.folder), observation.trial.id))
    usage = msgspec.structs.asdict(observation.trial.usage)
    return detail | {"full": True, "usage": {name: value for name, value in usage.items() if value is not None}}


def _verdicts(observation: Observation) -> dict[str, Json]:
    if observation.score_file is None:
        return {}
    score = load(observation.score_file, Score, "score file")
    fields = _foremost(score.fields, MAX_FIELDS, lambda field: (field.verdict in UNANCHORED) + is_fault(field))
    lures = _foremost(score.lures, MAX_FIELDS, lambda lure: lure.outcome == "taken")
    return {
        "fields": [_field(field) for field in fields],
        "more_fields": len(score.fields) - len(fields),
        "repairs": [shortened(repair, VALUE_LENGTH) for repair in score.repairs],
        "lures": [[each.pointer, shown(each.value, VALUE_LENGTH), each.cause, each.outcome] for each in lures],
        "more_lures": len(score.lures) - len(lures),
        "process": [
            [each.pointer, shown(each.claimed, VALUE_LENGTH), shown(each.logged, VALUE_LENGTH), each.verdict]
            for each in score.process
        ],
    }


def _field(field: FieldScore) -> dict[str, Json]:
    claimed, expected = claimed_and_true(field, VALUE_LENGTH)
    parts = {
        "pointer": shortened(field.pointer, VALUE_LENGTH),
        "verdict": field.verdict,
        "earned": field.earned,
        "claimed": claimed,
        "expected": expected,
        "reason": shortened(field.reason, VALUE_LENGTH),
        "cause": field.cause,
        "citation": field.citation,
        "guessable": field.guessable,
        "requests": field.requests[:8],
        "passage": shortened(field.passage, PASSAGE_LENGTH),
    }
    return {name: part for name, part in parts.items() if part}


def _requests(observation: Observation) -> dict[str, Json]:
    if not observation.trial.requests:
        return {}
    log = load(observation.folder / HITS, Hits, "hits file").requests
    kept = _foremost(log, MAX_REQUESTS, lambda request: request.status >= 400 or request is log[-1])
    started = observation.trial.started
    return {
        "requests": [
            [each.number, round(each.time - started, 3), shortened(f"{each.method} {each.target}", VALUE_LENGTH),
             each.status, sum(fact.value is not None for fact in each.facts), each.receipt]
            for each in kept
        ],
        "more_requests": len(log) - len(kept),
    }  # fmt: skip


def _texts(observation: Observation) -> dict[str, Json]:
    return {
        "prompt": shortened(_read(observation, PROMPT), TEXT_LENGTH),
        "answer": shortened(_read(observation, ANSWER), TEXT_LENGTH),
    }


def _transcript(observation: Observation) -> dict[str, Json]:
    return steps_of(_read(observation, TRANSCRIPT))


def _read(observation: Observation, name: str) -> str:
    # Joined as text: with thousands of small trials, pathlib takes longer than the reading.
    try:
        with open(f"{observation.folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
            return file.read().decode(errors="replace")
    except OSError as error:
        raise FetchproofError(f"cannot read the file {observation.trial.id}/{name}: {error.strerror}") from error


def _foremost(items: Sequence[_Item], limit: int, weight: Callable[[_Item], int]) -> Sequence[_Item]:
    """At most `limit` items, in their own order; the lightest are left out."""
    if len(items) <= limit:
        return items
    chosen = sorted(range(len(items)), key=lambda index: -weight(items[index]))[:limit]
    return [items[index] for index in sorted(chosen)]
