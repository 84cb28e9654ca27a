"""What a subject is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Protocol

from fetchproof.benchmark.sandbox.room import Exit, Launch, Room
from fetchproof.formats.hits import Style
from fetchproof.formats.subject import Limits, Outcome, SubjectInfo


@dataclass(frozen=True)
class Assignment:
    prompt: str
    room: Room
    limits: Limits
    task: str = ""
    """For the scripted controls alone, as is `style`. Neither may reach a real subject."""
    style: Style = "sure"
    hand_over: Callable[[Outcome], None] | None = None
    """A subject that is cancelled may leave here what it has so far, so that its transcript and cost are kept."""
    confide: Callable[[Iterable[str]], None] = lambda secrets: None
    """Takes the secrets that a program is given, before it starts, so that the site's log holds none of them."""

    async def launch(self, launch: Launch, conclude: Callable[[Exit], Outcome]) -> Outcome:
        """Run a program in the room, within the time limit. If that is cancelled, what it had done is handed over."""
        if hand_over := self.hand_over:
            launch = replace(launch, if_cancelled=lambda ended: hand_over(conclude(ended)))
        return conclude(await self.room.run(launch, self.limits.timeout))


class Subject(Protocol):
    @property
    def launches_program(self) -> bool:
        """False for one that fetches from inside this process, and so gets a room without a sandbox."""

    def describe(self, limits: Limits) -> SubjectInfo:
        """Find its program and credential, or raise a `FetchproofError` that says what is missing."""

    async def run(self, assignment: Assignment) -> Outcome:
        """Do one trial, within the limits. A failure is an ending, not an exception."""
