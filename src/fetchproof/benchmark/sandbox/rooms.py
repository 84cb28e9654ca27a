"""Opening a room, isolated or not."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fetchproof.benchmark.sandbox.bubblewrap import BubblewrapRoom
from fetchproof.benchmark.sandbox.room import Attach, Exit, Launch, Room, no_site
from fetchproof.benchmark.sandbox.unisolated import UnisolatedRoom
from fetchproof.blocking import block_on
from fetchproof.formats.subject import DEFAULT_LIMITS, Limits
from fetchproof.formats.trial import Isolation

_SECONDS_FOR_A_CHECK = 60


@asynccontextmanager
async def open_room(
    isolation: Isolation, host: str, attach: Attach, limits: Limits = DEFAULT_LIMITS
) -> AsyncIterator[Room]:
    """A room whose site `attach` serves: under its host name in a sandbox, and on a loopback port without one."""
    room: Room
    if isolation.mode == "bwrap":
        room = BubblewrapRoom(isolation, host, attach, limits)
    else:
        listener = socket.create_server(("127.0.0.1", 0))
        room = UnisolatedRoom(f"http://127.0.0.1:{listener.getsockname()[1]}", limits)
        await attach(listener, None)
    try:
        yield room
    finally:
        room.remove()


def run_once(isolation: Isolation, launch: Launch) -> Exit:
    """Run a short program that needs no site."""

    async def run() -> Exit:
        async with open_room(isolation, "www.example.com", no_site) as room:
            return await room.run(launch, _SECONDS_FOR_A_CHECK)

    return block_on(run())
