"""What a subject is."""

import os
import stat
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Protocol, runtime_checkable

from fetchproof.benchmark.sandbox.room import Room
from fetchproof.formats.hits import Style
from fetchproof.formats.subject import Limits, Outcome, SubjectInfo
from fetchproof.formats.trial import Isolation


@dataclass(frozen=True)
class Assignment:
    prompt: str
    room: Room
    limits: Limits
    task: str = ""
    """For the scripted controls alone, as is `style`. Neither may reach a real subject."""
    style: Style = "sure"
    confide: Callable[[Iterable[str]], None] = lambda secrets: None
    """Takes the secrets that a program is given, before it starts, so that the site's log holds none of them."""


class Subject(Protocol):
    @property
    def launches_program(self) -> bool:
        """False for one that fetches from inside this process, and so gets a room without a sandbox."""

    def describe(self, limits: Limits) -> SubjectInfo:
        """Find its program and credential, or raise a `FetchproofError` that says what is missing."""

    async def run(self, assignment: Assignment) -> Outcome:
        """Do one trial, within the limits. A failure is an ending, not an exception."""


@runtime_checkable
class RunsUsersFiles(Protocol):
    """A command, or an agent with the user's instructions, skills and MCP servers."""

    def hash_files(self, mounts: Sequence[str]) -> dict[str, str]:
        """For `SubjectInfo.files`."""

    def check_programs(self, isolation: Isolation) -> None:
        """Raise a `FetchproofError` for a program that it would not find there. This comes before `describe`."""


def open_own_file(path: Path) -> BinaryIO | None:
    """A regular file that the subject wrote, or None: a link could lead anywhere, and a FIFO would block."""
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            return os.fdopen(descriptor, "rb")
        os.close(descriptor)
    return None
