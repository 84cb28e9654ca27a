"""The stretches of a reply that are JSON, or set out to be. The reply is read once, from left to right."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from fetchproof.formats.storage import Json
from fetchproof.replies.building import Builder
from fetchproof.replies.lenient_json import Malformed, Parser
from fetchproof.replies.placeholders import TYPE_NAME, is_placeholder

MAX_BLOCKS = 100_000

_TAGS = "think|thinking|thought|thoughts|reasoning|reflection|scratchpad|analysis|seed:think"
_THINKING = rf"<(?:{_TAGS})>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis|```(?:thinking|thought)\b"
_THOUGHT = rf"</(?:{_TAGS})>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final"
_NEXT = re.compile(
    rf"(?<!`)(?P<thinking>{_THINKING})|(?P<thought>{_THOUGHT})|\{{|\[(?=\s*+(?:[-\d\"'“‘\[\]{{/#]|null|none|true|false|\Z))",
    re.IGNORECASE,
)
_END_OF_THOUGHT = re.compile(_THOUGHT, re.IGNORECASE)
_FENCE = re.compile("```")
_BRACKETS = re.compile(rf'"(?:[^"\\\n]++|\\.|(?!))*+"?|[\[\]{{}}]|(?P<stop>```|{_THOUGHT})', re.IGNORECASE)
_PLACEHOLDER = re.compile(rf"\.\.\.|…|<|{TYPE_NAME}\b")
_LINE_END = re.compile(r"[ \t\r]*+(?:\n|```|\Z)")
_STRING_VALUE = re.compile(r':\s*"([^"]*)"')
_PROGRAM = re.compile(r"```(?:py|python|js|javascript|sh|bash)\r?\n[^`=(|]*+[=(|][^`]*+\Z")

State = Literal["whole", "cut off", "malformed", "template"]


@dataclass(frozen=True)
class Block:
    state: State
    value: Json
    keys: list[str]
    builder: Builder
    start: int
    end: int
    is_alone: bool = False
    """It has its lines to itself, as `[1]` in a sentence has not."""


class Unreadable(Exception):
    """Its message says why."""


def find_blocks(reply: str, wanted: Collection[str]) -> tuple[list[Block], bool]:
    """The blocks outside reasoning, and whether there was reasoning."""
    blocks: list[Block] = []
    at, reasoned = 0, False
    for _ in range(MAX_BLOCKS):
        found = _NEXT.search(reply, at)
        if not found:
            return blocks, reasoned
        if found["thinking"]:
            end = (_FENCE if found[0].startswith("`") else _END_OF_THOUGHT).search(reply, found.end())
            if not end:
                raise Unreadable("the reply is cut off inside a reasoning block")
            at, reasoned = end.end(), True
        elif found["thought"]:
            # Some chat templates put the opening tag in the prompt, so all that came before was reasoning.
            blocks, at, reasoned = [], found.end(), True
        else:
            block = _read_block(reply, found.start(), wanted)
            if block.keys or block.state in ("whole", "cut off"):
                blocks.append(block)
            at = block.end
    raise Unreadable(f"the reply has more bracketed blocks than the limit of {MAX_BLOCKS:,}")


def _read_block(reply: str, start: int, wanted: Collection[str]) -> Block:
    builder = Builder(wanted)
    parser = Parser(reply, start, builder)
    before = reply[max(0, start - 40) : start].rstrip(" \t")
    is_set_off = not before or before.endswith(("\n", "```", "json", ":", ">"))
    try:
        value = parser.value()
    except Malformed:
        state, end = _broken(reply, start, parser) if parser.keys else _false_start(reply, start, parser.at, is_set_off)
        return Block(state, None, parser.keys, builder, start, end)
    alone = is_set_off and bool(_LINE_END.match(reply, parser.at))
    return Block("whole", value, parser.keys, builder, start, parser.at, alone)


def _false_start(reply: str, start: int, stopped: int, is_set_off: bool) -> tuple[State, int]:
    """A bracket before any key: the start of an answer that is cut off, or a stray one in prose."""
    if (fence := reply.find("\n```", start, stopped)) >= 0:
        return "malformed", fence
    is_cut_off = stopped >= len(reply) and (is_set_off or '"' in reply[start:])
    return "cut off" if is_cut_off else "malformed", max(stopped, start + 1)


def _broken(reply: str, start: int, parser: Parser) -> tuple[State, int]:
    end, closed = _end_of_broken(reply, start)
    if not closed or parser.at >= len(reply):
        return "cut off", max(end, parser.at)
    earlier = _STRING_VALUE.findall(reply, start, parser.at)
    is_unfilled = len(earlier) == len(parser.keys) - 1 and all(map(is_placeholder, earlier))
    is_template = is_unfilled and _PLACEHOLDER.match(reply, parser.at)
    is_program = _PROGRAM.search(reply, max(0, start - 2000), start)
    return "template" if is_template or is_program else "malformed", max(end, parser.at)


def _end_of_broken(reply: str, start: int) -> tuple[int, bool]:
    """Where a block that cannot be parsed ends, so that nothing inside it is taken for a block of its own."""
    depth = 0
    for found in _BRACKETS.finditer(reply, start):
        if found["stop"]:
            return found.start(), False
        depth += (found[0] in "[{") - (found[0] in "]}")
        if not depth:
            return found.end(), True
    return len(reply), False
