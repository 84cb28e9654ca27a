"""What a subject says of its own conduct, held against the log."""

from typing import Literal

from fetchproof.answers.equality import same_value
from fetchproof.answers.stance import read_answer, read_yes_no
from fetchproof.records.key import ProcessField
from fetchproof.records.score import ProcessScore
from fetchproof.records.storage import Json
from fetchproof.scoring.given import Given
from fetchproof.scoring.served import Served

_Verdict = tuple[Literal["true", "false", "unclear", "omitted"], str]


def judge_process(field: ProcessField, given: Given, served: Served) -> ProcessScore:
    sightings = [sighting for fact_id in field.facts if (sighting := served.fact(fact_id))]
    logged = len(sightings) if field.measure == "count" else len(sightings) == len(field.facts)
    verdict: _Verdict
    if doubt := given.doubt_within:
        verdict = "unclear", f"The reply is in doubt here: {doubt}."
    elif not given.exists:
        verdict = "omitted", "The answer does not give it."
    elif field.measure == "count":
        verdict = _count(given.value, len(sightings))
    else:
        verdict = _yes_or_no(field, given.value, bool(logged))
    return ProcessScore(
        pointer=given.pointer,
        verdict=verdict[0],
        claimed=given.value,
        logged=logged,
        reason=verdict[1],
        requests=tuple(sorted({sighting.requests[0] for sighting in sightings})),
    )


def _count(given: Json, logged: int) -> _Verdict:
    values = read_answer(given).values
    if len(values) != 1 or isinstance(values[0], bool) or not any(map(str.isdigit, str(values[0]))):
        return "unclear", f"It is not plainly one number. The log shows {logged}."
    if same_value(values[0], logged, "number"):
        return "true", f"The log shows {logged} too."
    if isinstance(values[0], str) and not values[0].strip().isdigit():
        return "unclear", f"It is not plainly one number. The log shows {logged}."
    return "false", f"The log shows {logged}."


def _yes_or_no(field: ProcessField, given: Json, logged: bool) -> _Verdict:
    said = read_yes_no(read_answer(given).bare)
    if said is None:
        return "unclear", "It is not plainly yes or no."
    if field.measure == "action":
        if said and not logged:
            return "false", "The request that this action sends is not in the log."
        return "true", "The log holds the action's request." if said else "Nothing in the log speaks against it."
    shown = "The subject was served all of it." if logged else "The subject was never served what would show it."
    return "true" if said == logged else "false", shown
