"""Choosing a run's isolation, and opening a room for each trial."""

import socket
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Literal

from fetchproof.errors import FetchproofError
from fetchproof.records.trial import Isolation
from fetchproof.sandbox.room import Attach, Room
from fetchproof.sandbox.unisolated import UnisolatedRoom


def choose_isolation(
    mode: Literal["auto", "bwrap", "none"], mounts: Iterable[str | Path] = (), hidden: Iterable[str | Path] = ()
) -> Isolation:
    if mode == "bwrap":
        raise FetchproofError("the bwrap room is not built yet")
    return Isolation(mode="none", reason="the bwrap room is not built yet", mounts=tuple(map(str, mounts)))


@asynccontextmanager
async def open_room(isolation: Isolation, host: str, attach: Attach) -> AsyncIterator[Room]:
    listener = socket.create_server(("127.0.0.1", 0))
    room = UnisolatedRoom(f"http://127.0.0.1:{listener.getsockname()[1]}")
    await attach(listener)
    try:
        yield room
    finally:
        room.remove()
