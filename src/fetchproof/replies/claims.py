"""From a subject's raw reply to the JSON that it claims."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from fetchproof.formats.storage import Json
from fetchproof.replies.blocks import Block, Unreadable, find_blocks
from fetchproof.replies.building import MAX_DEPTH, Builder, TooDeep
from fetchproof.replies.equality import same_value
from fetchproof.replies.keys import find_key, key_form
from fetchproof.replies.placeholders import is_schema, is_template
from fetchproof.replies.pointers import is_deeper_than, join, leaves
from fetchproof.replies.stance import is_plain_absence
from fetchproof.text import MEBIBYTE

MAX_REPAIRED_CHARACTERS = 4 * MEBIBYTE
"""Clean JSON may be of any size."""
# As in {"data": {"results": [ANSWER]}}. Anything deeper is likelier a tool's output.
_MOST_WRAPPERS = 3

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_FENCED = re.compile(r"```(?:json)?", re.IGNORECASE)
_ESCAPED_OPENING = re.compile(r'\{(?:\s|\\n)*\\"')
_IN_A_STRING = "read JSON that was inside a string"
_AROUND = "the object around it gives a key twice, with different values"
_PROSE = "left out the text around the JSON"


@dataclass(frozen=True)
class Claim:
    value: Json = None
    problem: str | None = None
    """Why no claim could be read. That is never an abstention."""
    repairs: tuple[str, ...] = ()
    doubts: dict[str, str] = field(default_factory=dict)
    """Why a place cannot be trusted, by its pointer into `value`."""


def read_claim(reply: str, wanted: Collection[str] = ()) -> Claim:
    """Read a reply. `wanted` holds the top-level names that were asked for, which tell the answer from other JSON."""
    text = reply.strip().lstrip("\ufeff").strip()
    if not text:
        return Claim(problem="the reply is empty")
    try:
        claim = _read(text, wanted)
    except (TooDeep, RecursionError):
        return Claim(problem=f"the reply's JSON is nested deeper than the limit of {MAX_DEPTH} levels")
    except Unreadable as error:
        return Claim(problem=str(error))
    if wanted and (is_schema(claim.value) or is_template(claim.value)):
        return Claim(problem="the reply repeats the form of the answer without filling it in")
    return _noting(claim, "dropped a byte order mark") if reply.startswith("\ufeff") else claim


def _read(text: str, wanted: Collection[str]) -> Claim:
    if _ESCAPED_OPENING.match(text) and (unescaped := _read_clean(f'"{text}"', wanted)):
        return unescaped
    return _read_clean(text, wanted) or _read_repaired(text, wanted)


def _noting(claim: Claim, *repairs: str) -> Claim:
    return claim if claim.problem else replace(claim, repairs=tuple(dict.fromkeys((*repairs, *claim.repairs))))


def _read_clean(text: str, wanted: Collection[str]) -> Claim | None:
    builder = Builder(wanted)
    fenced = _FENCED.match(text) if text.endswith("```") else None
    if fenced:
        builder.note(_PROSE)
    try:
        text.encode()
        value = json.loads(
            text[fenced.end() : -3] if fenced else text,
            object_pairs_hook=builder.mapping,
            parse_int=builder.integer,
            parse_float=builder.real,
            parse_constant=builder.as_text,
        )
    except ValueError:
        return None
    if is_deeper_than(value, MAX_DEPTH):
        raise TooDeep
    if isinstance(value, str) and ("{" in value or value.startswith("[")):
        return _noting(_read(value.strip(), wanted), _IN_A_STRING)
    claim = _shaped(value, builder, wanted)
    if _SURROGATE_ESCAPE.search(text):
        claim = replace(claim, value=builder.encodable(claim.value), doubts=builder.encodable(claim.doubts))
    return _noting(claim, *builder.repairs)


def _read_repaired(text: str, wanted: Collection[str]) -> Claim:
    if len(text) > MAX_REPAIRED_CHARACTERS:
        limit = MAX_REPAIRED_CHARACTERS // MEBIBYTE
        return Claim(problem=f"the reply is not valid JSON, and is past the limit of {limit} MiB for repairs")
    blocks, reasoned = find_blocks(text, wanted)
    answers = _answers(blocks, wanted)
    if blocks and blocks[-1].state == "cut off" and blocks[-1].end == len(text):
        return Claim(problem="the reply is cut off before its JSON ends")
    if not answers:
        return Claim(problem="the reply holds no JSON answer")
    if answers[-1].state != "whole":
        line = text.count("\n", 0, answers[-1].start) + 1
        return Claim(problem=f"the JSON that starts in line {line} of the reply is {answers[-1].state}")
    if len(wanted) < 2 and (listed := _read_lines(text, blocks, wanted)):
        return listed
    whole = [block for block in answers if block.state == "whole"]
    claim = _merged([_noting(_shaped(one.value, one.builder, wanted), *one.builder.repairs) for one in whole])
    notes = {
        "left out a reasoning block": reasoned,
        _PROSE: whole[0].start > 0 or whole[-1].end < len(text),
        "left out JSON that is not the answer": len(whole) < len(blocks),
    }
    return _noting(claim, *(note for note, holds in notes.items() if holds))


def _read_lines(text: str, blocks: list[Block], wanted: Collection[str]) -> Claim | None:
    """Records on a line each are the items of a list, not versions of one answer."""
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("```")]
    are_records = all(isinstance(block.value, dict) and block.is_alone for block in blocks)
    if not are_records or not 1 < len(blocks) == len(lines):
        return None
    if any(_holds(block.value, wanted) for block in blocks):
        return None
    claim = _read_clean(f"[{','.join(lines)}]", wanted)
    return _noting(claim, "read JSON Lines as a list") if claim else None


def _answers(blocks: list[Block], wanted: Collection[str]) -> list[Block]:
    """The blocks that may be the answer, by the first test that any passes."""
    forms = {key_form(name) for name in wanted}
    real = [block for block in blocks if block.state != "template" and not is_schema(block.value)]
    named = [block for block in real if any(key_form(key) in forms for key in block.keys)]
    named = [block for block in named if not is_template(block.value)] or named
    data = [block for block in real if block.keys or block.is_alone or _is_list_of_text(block.value)]
    lists = [block for block in data if isinstance(block.value, list)] if len(forms) == 1 else []
    return named or lists or data


def _is_list_of_text(value: Json) -> bool:
    return isinstance(value, list) and len(value) > 1 and all(isinstance(item, str) for item in value)


def _shaped(value: Json, builder: Builder, wanted: Collection[str]) -> Claim:
    """The value as the object that was asked for, where it is that in another shape."""
    holders = list(_holders(value, wanted, _MOST_WRAPPERS)) if wanted else []
    if wanted and not holders and isinstance(value, dict) and (inner := _in_strings(value, wanted)):
        doubts = {"": _AROUND} if any(builder.doubts(value)) else {}
        return inner if inner.problem else _noting(replace(inner, doubts=inner.doubts | doubts), _IN_A_STRING)
    if len(wanted) > 1 and isinstance(value, list) and len(value) > 1 and all(_holds(one, wanted) for one in value):
        return _merged([_shaped(one, builder, wanted) for one in value])
    if len(holders) == 1 and holders[0] is not value:
        if any(builder.doubts(value)) and not any(builder.doubts(holders[0])):
            return Claim(holders[0], doubts={"": _AROUND})
        value = holders[0]
        builder.note("took the answer out of its wrapper")
    elif isinstance(value, list) and len(wanted) == 1 and not holders:
        value = dict.fromkeys(wanted, value)
        builder.note("read a bare list as the one field that was asked for")
    if isinstance(value, dict) and any(find_key(value, name) not in (name, None) for name in wanted):
        builder.note("matched a key that is spelt another way")
    return Claim(value, None, tuple(builder.repairs), dict(builder.doubts(value)))


def _in_strings(envelope: Json, wanted: Collection[str]) -> Claim | None:
    """The answer in an envelope such as `{"result": "{...}"}`."""
    texts = (leaf for _, leaf in leaves(envelope) if isinstance(leaf, str) and "{" in leaf)
    claims = [_read(text.strip(), wanted) for text in texts if any(name in text for name in wanted)]
    if broken := next((claim for claim in claims if claim.problem), None):
        return broken
    answers = [claim for claim in claims if _holds(claim.value, wanted)]
    return _merged(answers) if answers else None


def _holds(value: Json, wanted: Collection[str]) -> bool:
    return isinstance(value, dict) and any(find_key(value, name) is not None for name in wanted)


def _holders(value: Json, wanted: Collection[str], depth: int) -> Iterator[Json]:
    if _holds(value, wanted):
        yield value
    elif depth and isinstance(value, dict) and not is_schema(value):
        for member in value.values():
            yield from _holders(member, wanted, depth - 1)
    elif depth and isinstance(value, list) and len(value) == 1:
        yield from _holders(value[0], wanted, depth - 1)


def _merged(claims: list[Claim]) -> Claim:
    if len(claims) == 1:
        return claims[0]
    doubts = {pointer: why for claim in claims for pointer, why in claim.doubts.items()}
    value = _merge([claim.value for claim in claims], "", doubts)
    repairs = dict.fromkeys(repair for claim in claims for repair in claim.repairs)
    return Claim(value, None, (*repairs, "read several blocks of JSON as one"), doubts)


def _merge(versions: list[Json], pointer: str, doubts: dict[str, str]) -> Json:
    """One value from each block's version of it. Where they disagree it is in doubt, and null never wins."""
    if len(versions) == 1:
        return versions[0]
    if all(isinstance(version, dict) for version in versions):
        members: dict[str, tuple[str, list[Json]]] = {}
        for version in versions:
            for key, member in version.items():
                members.setdefault(key_form(key), (key, []))[1].append(member)
        return {key: _merge(given, join(pointer, key), doubts) for key, given in members.values()}
    if all(isinstance(version, list) and len(version) == len(versions[0]) for version in versions):
        return [_merge(list(given), join(pointer, at), doubts) for at, given in enumerate(zip(*versions, strict=True))]
    if all(is_plain_absence(version) for version in versions):
        return versions[-1]
    if not all(same_value(version, versions[0], "text") for version in versions):
        doubts[pointer] = "two blocks of JSON in the reply disagree on it"
    return next((version for version in reversed(versions) if version is not None), None)
