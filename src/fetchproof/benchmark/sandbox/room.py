"""The place where one trial's program runs, isolated or not."""

import asyncio
import os
import socket
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from ssl import SSLContext

from fetchproof.benchmark.sandbox.process_tree import remove_folder
from fetchproof.benchmark.sandbox.scratch import scratch
from fetchproof.formats.subject import Limits
from fetchproof.text import MEBIBYTE

DEFAULT_VARIABLES = {"PATH": os.defpath, "LANG": "C.UTF-8", "TERM": "dumb"}

_remover = ThreadPoolExecutor(1, "remove-folders")
"""Removal waits for the disk, and a browser leaves thousands of files: other trials must not wait too."""

Attach = Callable[[socket.socket, SSLContext | None], Awaitable[None]]
"""Starts serving the trial's site on a listening socket, with or without TLS, and takes over the socket."""


async def no_site(listener: socket.socket, tls: SSLContext | None) -> None:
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


class Room(ABC):
    """Its folders are made at first use, since a subject that launches no program needs neither."""

    isolated: bool
    """Whether a sandbox keeps the program from this machine's files and network."""
    exceeded = ""
    """The limit on memory, disk or processes that the last program met, in words."""

    def __init__(self, origin: str, limits: Limits) -> None:
        self.origin = origin
        """The site's address, as the subject must write it."""
        self.stopping = asyncio.Event()
        """Set it to end the program early. `run` then returns its output so far."""
        self._limits = limits
        self._made: list[Path] = []

    @cached_property
    def folder(self) -> Path:
        """The empty working folder. The program sees it at the same path."""
        return self._make("work")

    @cached_property
    def home(self) -> Path:
        """The fresh HOME. The program sees it at the same path."""
        return self._make("home")

    @abstractmethod
    async def run(self, launch: Launch, timeout: float) -> Exit:
        """Run one program. However this ends, none of its processes lives on."""

    def remove(self) -> None:
        # What is left when the interpreter shuts down, the watchdog removes.
        with suppress(RuntimeError):
            for folder in self._made:
                _remover.submit(remove_folder, str(folder))

    def _make(self, purpose: str) -> Path:
        path = scratch().folder / f"{purpose}-{os.urandom(6).hex()}"
        path.mkdir(mode=0o700, parents=True)
        self._made.append(path)
        return path
