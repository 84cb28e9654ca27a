"""The place where one trial's program runs, isolated or not."""

import socket
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from fetchproof.text import MEBIBYTE

Attach = Callable[[socket.socket], Awaitable[None]]
"""Starts serving the trial's site on a listening socket, and takes over the socket."""


async def no_site(listener: socket.socket) -> None:
    """The `Attach` of a room that holds no trial."""
    listener.close()


@dataclass(frozen=True)
class Launch:
    argv: tuple[str, ...]
    stdin: bytes = b""
    env: Mapping[str, str] = field(default_factory=dict)
    """Added to a minimal environment."""
    mounts: tuple[Path, ...] = ()
    """Made readable, at the same paths."""
    placed: Mapping[Path, Path] = field(default_factory=dict)
    """In an isolated room, made readable under another name: the path inside -> the path here."""
    allowed_hosts: tuple[str, ...] = ()
    """Each `host:port` that it may reach besides its site."""
    stop_when: Callable[[bytes], bool] | None = None
    """Sees each line of stdout as it comes. True ends the program, for limits that it cannot keep itself."""
    output_limit: int = 32 * MEBIBYTE
    """Bytes of stdout, and of stderr, past which the program is ended."""
    if_cancelled: "Callable[[Exit], None] | None" = None
    """Is given the output so far, where `run` is cancelled and so returns nothing."""


@dataclass(frozen=True)
class Exit:
    code: int | None
    """None where the room ended it. As in a shell: 127 for a missing program, 128 + N after signal N."""
    stdout: bytes
    stderr: bytes
    timed_out: bool = False
    flooded: bool = False
    stopped: bool = False
    refused: tuple[str, ...] = ()
    silent_for: Mapping[str, float] = field(default_factory=dict)
    """In an isolated room: for how many seconds each allowed host had left a request without a byte in reply."""


class Room(Protocol):
    @property
    def origin(self) -> str:
        """The site's address, as the subject must write it."""

    @property
    def isolated(self) -> bool:
        """Whether a sandbox keeps the program from this machine's files and network."""

    @property
    def folder(self) -> Path:
        """The empty working folder. The program sees it at the same path."""

    @property
    def home(self) -> Path:
        """The fresh HOME. The program sees it at the same path."""

    async def run(self, launch: Launch, timeout: float) -> Exit:
        """Run one program. However this ends, none of its processes lives on."""
