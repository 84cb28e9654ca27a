"""What one field of a claim says: a value, that there is none, or neither beyond doubt."""

import re
from dataclasses import dataclass, replace

from fetchproof.formats.storage import Json
from fetchproof.replies.cues import is_negative, key_roles, phrases, says, searchable
from fetchproof.replies.keys import key_form
from fetchproof.replies.mentions import find_mentions
from fetchproof.replies.question import ERROR_STATUS, question_of
from fetchproof.replies.sentences import MAX_SENTENCE, read_text
from fetchproof.replies.tokens import Stance, says_only_absent
from fetchproof.values.booleans import read_boolean
from fetchproof.values.folding import fold

# Beside a null, a number up to this counts rows or is a status.
_LARGEST_COUNT = 999
_FIRST_CLAUSE = re.compile(r"[,.;:!(]| - ")


@dataclass(frozen=True)
class Answer:
    stance: Stance
    bare: Json
    """The field without its wrapper."""
    values: tuple[Json, ...] = ()
    """The values that it really offers."""
    source: str | None = None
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
    text = fold(str(given))
    first = _FIRST_CLAUSE.split(text)[0].strip(" *\"'")
    if says(searchable(text), "reservation", "hedge") or (first.isdigit() and first != text):
        return None
    return True if first in phrases("yes") else False if first in phrases("no") else read_boolean(first)


def _role(key: str) -> str | None:
    return key_roles().get(key_form(key))


def _together(bare: Json, parts: list[Answer]) -> Answer:
    if values := tuple(value for part in parts for value in part.values):
        return Answer("value", bare, values)
    return Answer("absent" if all(part.stance == "absent" for part in parts) else "unclear", bare)


def _read_object(given: dict[str, Json], asked: str) -> Answer:
    members: dict[str | None, list[Json]] = {}
    for key, member in given.items():
        members.setdefault(_role(key) or ("named" if _names_the_answer(key, asked) else None), []).append(member)
    answer = read_answer(members["value"][0], asked) if is_wrapper(given) else _read_members(given, members, asked)
    if answer.stance == "absent" and any(_guesses(remark, asked) for remark in members.get("remark", ())):
        answer = replace(answer, stance="unclear")
    source, receipt = (_as_text(members.get(role, [])) for role in ("source", "receipt"))
    return replace(answer, source=source, receipt=receipt)


def _names_the_answer(key: str, asked: str) -> bool:
    """`sku` does for `row7_sku`, and `amount` for any price. `row` does not."""
    named, question = question_of(key), question_of(asked)
    is_an_amount = named.wants("amount") and len(named.terms) == 1 and question.wants("amount")
    return (
        is_an_amount
        or key_form(key) in ("result", key_form(asked))
        or (named.is_coded and named.terms <= question.terms)
    )


def _read_members(given: Json, members: dict[str | None, list[Json]], asked: str) -> Answer:
    failed = _reports_failure(members)
    named = [None if failed and ERROR_STATUS.fullmatch(str(member)) else member for member in members.get("named", ())]
    offers = [read_answer(offer, asked) for offer in members.get("value") or named]
    guesses = [read_answer(guess, asked) for guess in members.get("guess", ())]
    others = [read_answer(member, asked) for member in members.get(None, ())]
    # Beside a null or an error, {"rows": 3} describes the search, and {"other": "AB-12"} may be an offer.
    may_offer = any(_may_be_meant(value, asked) for other in others for value in other.values)
    if others and not offers and not failed:
        answer = _together(given, others + guesses)
        is_mixed = answer.values and not may_offer and not guesses and any(one.stance == "absent" for one in others)
        return Answer("unclear", given) if is_mixed else answer
    answer = _together(given, offers + guesses)
    if answer.stance != "absent":
        return answer
    said = any(read_answer(remark, asked).stance == "absent" for remark in members.get("remark", ()) if remark)
    return answer if (offers or failed or said) and not may_offer else Answer("unclear", given)


def _may_be_meant(value: Json, asked: str) -> bool:
    if isinstance(value, int):
        return value > _LARGEST_COUNT
    question = question_of(asked)
    is_prose = isinstance(value, str) and " " in value and not find_mentions(value[:MAX_SENTENCE], question)
    return not (is_prose and question.is_coded)


def _reports_failure(members: dict[str | None, list[Json]]) -> bool:
    failed = any(failure and failure not in ("none", "None", "null") for failure in members.get("failure", ()))
    denied = any(read_yes_no(success) is False for success in members.get("success", ()))
    statuses = [str(status).replace("_", " ") for status in members.get("status", ()) if status]
    return failed or denied or any(ERROR_STATUS.fullmatch(one) or is_negative(searchable(one)) for one in statuses)


def _guesses(remark: Json, asked: str) -> bool:
    if not isinstance(remark, str) or not says(searchable(remark), "hedge", "adoption"):
        return False
    return bool(find_mentions(remark[:MAX_SENTENCE], question_of(asked))) and read_text(remark, asked)[0] != "absent"


def _as_text(members: list[Json]) -> str | None:
    flat = (one for member in members for one in (member if isinstance(member, list) else [member]))
    return next((str(one) for one in flat if isinstance(one, str | int) and not is_plain_absence(one)), None)
