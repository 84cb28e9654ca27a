"""Opening a room, isolated or not, and the room without a sandbox."""

import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fetchproof.benchmark.sandbox.bubblewrap import BubblewrapRoom
from fetchproof.benchmark.sandbox.child import Child
from fetchproof.benchmark.sandbox.process_tree import end_tree, mark_tree, marked
from fetchproof.benchmark.sandbox.resources import Meter
from fetchproof.benchmark.sandbox.room import DEFAULT_VARIABLES, Attach, Exit, Launch, Room, no_site
from fetchproof.benchmark.sandbox.scratch import scratch
from fetchproof.blocking import block_on
from fetchproof.formats.subject import DEFAULT_LIMITS, Limits
from fetchproof.formats.trial import Isolation
from fetchproof.proxies import CA_FILES, CA_FOLDER, PROXY_VARIABLES, no_proxy

_SECONDS_FOR_A_CHECK = 60
_KEPT = ("PATH", "LANG", "TMPDIR", "USER", "LOGNAME", CA_FOLDER, *CA_FILES, *PROXY_VARIABLES)
_SHELL = ("/bin/sh", "-c")
_GATE = "read -r _ || exit; "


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


class UnisolatedRoom(Room):
    """Fresh folders and a minimal environment, on the machine's own files and network."""

    isolated = False

    async def run(self, launch: Launch, timeout: float) -> Exit:
        env = {**_variables(), "HOME": str(self.home), **launch.env}
        child = Child(_behind_gate(launch.argv), env, self.folder)
        tree = mark_tree(child.pid, str(self.home))
        meter = Meter(self._limits, lambda: [f"/proc/{pid}" for pid in marked(tree)], (self.folder, self.home))
        try:
            with scratch().watchdog.if_killed(end_tree, tree):
                return await child.supervise(launch, timeout, meter, self.stopping, lambda: end_tree(tree))
        finally:
            self.exceeded = meter.exceeded
            child.close()


def _variables() -> dict[str, str]:
    """The user's PATH, proxy and certificates. The site is on loopback, which no proxy could reach."""
    exempt = no_proxy(os.environ)
    if exempt != "*":
        exempt = f"{exempt},127.0.0.1,localhost".lstrip(",")
    kept = {name: value for name in _KEPT if (value := os.environ.get(name))}
    return DEFAULT_VARIABLES | kept | {"no_proxy": exempt, "NO_PROXY": exempt}


def _behind_gate(argv: tuple[str, ...]) -> tuple[str, ...]:
    if argv[:2] == _SHELL and len(argv) > len(_SHELL):
        # One shell does for both, which saves a third of a short trial's cost.
        return (*_SHELL, _GATE + argv[2], *argv[3:])
    return (*_SHELL, _GATE + 'exec "$@"', "sh", *argv)
