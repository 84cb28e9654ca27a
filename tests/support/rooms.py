"""Rooms with a tiny site, and servers that play a model's API."""

import asyncio
import os
import socket
import subprocess
import time
from contextlib import asynccontextmanager

from aiohttp import web

from fetchproof.benchmark.sandbox.room import Launch
from fetchproof.benchmark.sandbox.rooms import open_room
from fetchproof.formats.subject import DEFAULT_LIMITS
from fetchproof.formats.trial import Isolation
from tests.support.programs import need_sandbox

HOST = "www.shop.example"


async def echo(request):
    body = await request.text()
    return web.Response(text=f"{request.method} {request.host}{request.path_qs} {body}".strip() + "\n")


@asynccontextmanager
async def serving(handler=echo, **options):
    """Gives a function that serves the handler on a socket."""
    server, listening = web.Server(handler), []

    async def attach(listener, tls=None):
        loop = asyncio.get_running_loop()
        listening.append(await loop.create_server(server, sock=listener, start_serving=False, **{"ssl": tls} | options))
        await listening[-1].start_serving()

    try:
        yield attach
    finally:
        for each in listening:
            each.close()
        await server.shutdown(0.1)


@asynccontextmanager
async def local_server(handler=echo, **options):
    """Gives the port of a server on this machine's loopback."""
    async with serving(handler, **options) as attach:
        listener = socket.create_server(("127.0.0.1", 0))
        await attach(listener)
        yield listener.getsockname()[1]


@asynccontextmanager
async def room_of(mode, mounts=(), hidden=(), handler=echo, limits=DEFAULT_LIMITS):
    if mode == "bwrap":
        need_sandbox()
    isolation = Isolation(mode=mode, https=True, mounts=tuple(map(str, mounts)), hidden=tuple(map(str, hidden)))
    async with serving(handler) as attach, open_room(isolation, HOST, attach, limits) as room:
        yield room


async def shell(mode, line, *, timeout=60, mounts=(), hidden=(), **launch):
    async with room_of(mode, mounts, hidden) as room:
        return await room.run(Launch(("/bin/sh", "-c", line.replace("ORIGIN", room.origin)), **launch), timeout)


class Sleepers:
    """Processes that a test can tell from all others, by how long they sleep."""

    def __init__(self):
        self.sleep = f"sleep 100.{int.from_bytes(os.urandom(4))}"
        detached = f"perl -MPOSIX -e 'setsid; exec @ARGV' {self.sleep}"
        self.three_strays = f"{self.sleep} & ({detached} &); (cd /; env -i PATH=/usr/bin:/bin {detached} &)"

    def count(self):
        listing = subprocess.run(["ps", "-A", "-o", "command="], capture_output=True, text=True, errors="replace")
        return listing.stdout.splitlines().count(self.sleep)

    async def reach(self, count):
        deadline = time.monotonic() + 30
        while self.count() != count:
            assert time.monotonic() < deadline, f"{self.count()} processes, not {count}"
            await asyncio.sleep(0.03)
