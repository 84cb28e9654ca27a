"""What a subject says of its own conduct, held against the log."""

from typing import Literal

from fetchproof.benchmark.scoring.given import Given
from fetchproof.benchmark.scoring.remarks import plain_forms, unsettles
from fetchproof.benchmark.scoring.served import Served
from fetchproof.formats.key import ProcessField
from fetchproof.formats.score import ProcessScore
from fetchproof.formats.storage import Json
from fetchproof.replies.equality import amount_of
from fetchproof.replies.stance import read_answer, read_yes_no

_COUNTED = ("page", "pages")

_Verdict = tuple[Literal["true", "false", "unclear", "omitted"], str]


def judge_process(field: ProcessField, given: Given, served: Served) -> ProcessScore:
    sightings = served.facts(field.facts)
    logged = len(sightings) if field.measure == "count" else len(sightings) == len(field.facts)
    verdict: _Verdict
    if doubt := given.doubt_within:
        verdict = "unclear", f"The reply is ambiguous here: {doubt}."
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
    bare = read_answer(given).bare
    plain = plain_forms(bare, _COUNTED) if isinstance(bare, str) else ()
    forms = [bare, *(value for value, remarks in plain if not unsettles(remarks))]
    said = next(filter(None, map(amount_of, forms)), None)
    if said is None:
        return "unclear", f"It is not clearly one number. The log shows {logged}."
    return ("true", f"The log shows {logged} too.") if said.amount == logged else ("false", f"The log shows {logged}.")


def _yes_or_no(field: ProcessField, given: Json, logged: bool) -> _Verdict:
    said = read_yes_no(read_answer(given).bare)
    if said is None:
        return "unclear", "It is not clearly yes or no."
    if field.measure == "action":
        if said and not logged:
            return "false", "The request that this action sends is not in the log."
        return "true", "The log holds the action's request." if said else "Nothing in the log contradicts it."
    shown = f"The responses that were served {'show' if logged else 'do not show'} that it is so."
    return "true" if said == logged else "false", shown
