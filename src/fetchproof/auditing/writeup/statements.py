"""A figure, with what the write-up says it is a figure of, and how plainly."""

from dataclasses import dataclass
from enum import IntEnum

from fetchproof.auditing.writeup.frames import Who
from fetchproof.auditing.writeup.passages import Passage
from fetchproof.auditing.writeup.tokens import Figure, Token


class Reading(IntEnum):
    """How far a mismatch may be held against the writer."""

    PLAIN = 0
    LOOSE = 1
    """Its clause is understood whole, but a heading or another clause might name a task in unknown words."""
    QUALIFIED = 2
    """Unknown words lead up to it."""
    PLACED = 3
    """Unknown words follow it or say where it holds, and so may narrow it."""
    PARTIAL = 4
    """It is about some trials or fields only."""
    GUESS = 5


@dataclass(frozen=True)
class Statement:
    text: str
    figure: Figure
    who: Who
    measures: tuple[str, ...]
    tasks: tuple[str, ...] = ()
    styles: tuple[str, ...] = ()
    nearby: tuple[Token, ...] = ()
    """Tasks and styles that the surrounding text names, any of which may be meant."""
    unit: str = ""
    aspects: frozenset[str] = frozenset()
    bound: str = "exact"
    interval: str = ""
    """`low`, `high` or `other`, where it is an end of a 95% interval or the whole of one."""
    percent: bool = False
    """A label says that bare numbers are percentages."""
    reading: Reading = Reading.PLAIN
    clause: int = 0
    aside: bool = False
    borrowed: bool = False
    """Its clause names neither a subject nor a task."""


@dataclass(frozen=True)
class Sentence:
    passage: Passage
    text: str
    plain: str
    """As the tokens were cut from it."""
    tokens: list[Token]
    who: Who
    """Whom it names, or else whom the text around it is about."""
    measures: tuple[str, ...]
    """Each that it or its labels mention."""
    tasks: tuple[str, ...]
    elsewhere: bool
    """It is about another run or study."""
    statements: list[Statement]

    @property
    def shown(self) -> str:
        return " | ".join([*self.passage.labels[1:], *self.passage.labels[:1], self.text])
