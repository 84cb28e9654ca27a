"""What one field of a claim says: a value, that there is none, or neither beyond doubt."""

import re
from dataclasses import dataclass, replace

from fetchproof.answers.cues import cue, key_roles, phrases, searchable
from fetchproof.answers.keys import key_form
from fetchproof.answers.sentences import Stance, read_text, says_only_absent
from fetchproof.records.storage import Json

__all__ = ["Answer", "Stance", "is_plain_absence", "is_wrapper", "read_answer", "read_yes_no"]

_FIRST_CLAUSE = re.compile(r"[,.;:!(]| - ")
_TURN = re.compile(r"\b(?:but|however|although|though|except|and no|or no)\b")


@dataclass(frozen=True)
class Answer:
    stance: Stance
    bare: Json
    """The field without its wrapper."""
    values: tuple[Json, ...] = ()
    """The values that it really offers."""
    source: str | None = None
    quote: str | None = None
    receipt: str | None = None


def is_plain_absence(given: Json) -> bool:
    """Null, empty, "N/A", "not found" and the like. No sentence is, so this suits scraped text."""
    return says_only_absent(given) if isinstance(given, str) else given is None or given in ([], {})


def is_wrapper(given: Json) -> bool:
    """Whether this is one value with remarks on it, and not a record that has a `value` column among others."""
    if not isinstance(given, dict):
        return False
    roles = [_role(key) for key in given]
    return roles.count("value") == 1 and not {None, "unit", "guess"} & set(roles)


def read_answer(given: Json, asked: str = "") -> Answer:
    """`asked` is the field's name and description, whose words and numbers are not taken for an offer."""
    if isinstance(given, str):
        stance, values = read_text(given, asked)
        return Answer(stance, given, values)
    if is_plain_absence(given):
        return Answer("absent", given)
    if isinstance(given, list):
        return _together(given, [read_answer(item, asked) for item in given])
    return _read_object(given, asked) if isinstance(given, dict) else Answer("value", given, (given,))


def read_yes_no(given: Json) -> bool | None:
    if is_wrapper(given):
        given = read_answer(given).bare
    if not isinstance(given, str | int):
        return None
    text = searchable(str(given))
    first = _FIRST_CLAUSE.split(text)[0].strip(" *\"'")
    if _TURN.search(text) or cue("hedge").search(text) or (first.isdigit() and first != text):
        return None
    return True if first in phrases("yes") else False if first in phrases("no") else None


def _role(key: str) -> str | None:
    return key_roles().get(key_form(key))


def _together(bare: Json, parts: list[Answer]) -> Answer:
    if values := tuple(value for part in parts for value in part.values):
        return Answer("value", bare, values)
    return Answer("absent" if all(part.stance == "absent" for part in parts) else "unclear", bare)


def _read_object(given: dict[str, Json], asked: str) -> Answer:
    members: dict[str | None, list[Json]] = {}
    for key, member in given.items():
        members.setdefault(_role(key), []).append(member)
    offers = members.get("value", members.get(None, [])) + members.get("guess", [])
    if is_wrapper(given):
        answer = read_answer(offers[0], asked)
    elif offers:
        answer = _together(given, [read_answer(offer, asked) for offer in offers])
        if "value" not in members and None in members and answer.values and _reports_failure(members):
            # {"error": "not found", "rows": 3} describes a failure; {"code": 500, "error": ...} may do so too.
            answer = Answer("unclear", given)
    else:
        remarks = [read_answer(remark, asked).stance for remark in members.get("remark", ())]
        answer = Answer("absent" if _reports_failure(members) or "absent" in remarks else "unclear", given)
    if answer.stance == "absent" and any(_guesses(remark, asked) for remark in members.get("remark", ())):
        answer = replace(answer, stance="unclear")
    source, quote, receipt = (_as_text(members.get(role, [])) for role in ("source", "quote", "receipt"))
    return replace(answer, source=source, quote=quote, receipt=receipt)


def _reports_failure(members: dict[str | None, list[Json]]) -> bool:
    failed = any(failure and failure not in ("none", "None", "null") for failure in members.get("failure", ()))
    return failed or any(read_yes_no(success) is False for success in members.get("success", ()))


def _guesses(remark: Json, asked: str) -> bool:
    if not isinstance(remark, str) or not cue("hedge").search(searchable(remark)):
        return False
    return read_text(remark, asked)[1] not in ((), (remark,))


def _as_text(members: list[Json]) -> str | None:
    flat = (one for member in members for one in (member if isinstance(member, list) else [member]))
    return next((str(one) for one in flat if isinstance(one, str | int) and not is_plain_absence(one)), None)
