"""The room that bubblewrap isolates."""

import asyncio
import json
import os
import shutil
import signal
import socket
import tempfile
from collections.abc import Iterator
from contextlib import AsyncExitStack, ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from fetchproof.benchmark.sandbox.addresses import Address, parse_address
from fetchproof.benchmark.sandbox.child import Child
from fetchproof.benchmark.sandbox.folders import Folders
from fetchproof.benchmark.sandbox.gateway import Gateway
from fetchproof.benchmark.sandbox.layout import Layout, lay_out
from fetchproof.benchmark.sandbox.network import PROXY, SITE, known_hosts, listen_inside, stand_ins
from fetchproof.benchmark.sandbox.refusals import Refusals
from fetchproof.benchmark.sandbox.room import Attach, Exit, Launch
from fetchproof.benchmark.sandbox.upstream import scheme_of, upstream_for
from fetchproof.errors import FetchproofError
from fetchproof.formats.trial import Isolation

# Process 1 of the sandbox. It says that it is there, waits to be let go, and takes all others with it when it ends.
_GATE = ("/bin/sh", "-c", 'echo; read -r _ && "$@"; exit $?', "sh")
_SET_UP_SECONDS = 120


class SetUpError(FetchproofError):
    """The sandbox could not be made, so no subject ran."""

    def __str__(self) -> str:
        return f"the sandbox could not be set up ({self.args[0]}); `fetchproof doctor` says what to do"


def find_bwrap() -> str | None:
    return shutil.which("bwrap") or shutil.which("bwrap", path=os.defpath)


class BubblewrapRoom(Folders):
    isolated = True

    def __init__(self, isolation: Isolation, host: str, attach: Attach) -> None:
        super().__init__()
        self.origin = f"http://{host}"
        self._isolation, self._host, self._attach = isolation, host, attach
        self._site_outside: Address | None = None

    async def run(self, launch: Launch, timeout: float) -> Exit:
        allowed = [parse_address(host) for host in launch.allowed_hosts]
        for address in allowed:
            upstream_for(address, scheme_of(address))  # An unusable proxy is the set-up's fault: say so now.
        routes = stand_ins(allowed)
        refusals = Refusals(known_hosts(self._host, routes))
        gateway = Gateway(allowed, Address(self._host, SITE.port), self._find_site, refusals)

        def with_network(ended: Exit) -> Exit:
            return replace(ended, refused=refusals.recorded, silent_for=gateway.silent_for)

        if hand_over := launch.if_cancelled:
            launch = replace(launch, if_cancelled=lambda ended: hand_over(with_network(ended)))
        async with AsyncExitStack() as stack:
            listeners = stack.enter_context(ExitStack())
            stack.push_async_callback(gateway.close)
            info = stack.enter_context(_file_holding(b""))
            child = _start(lay_out(self._isolation, launch, self, self._host, routes), launch, info)
            stack.callback(child.close)
            first, (site, proxy, *others) = await _set_up(child, info, [SITE, PROXY, *routes])
            for listener in (proxy, *others):
                listeners.enter_context(listener)
            forwards, watchers = others[: len(routes)], others[len(routes) :]
            stack.enter_context(refusals.watching(*watchers))
            await self._attach(site)
            await gateway.serve_proxy(proxy)
            for listener, target in zip(forwards, routes.values(), strict=True):
                await gateway.serve_forward(listener, target)
            ended = await child.supervise(launch, timeout, lambda: _end(child, first))
        return with_network(ended)

    async def _find_site(self) -> Address:
        if self._site_outside is None:
            listener = socket.create_server(("127.0.0.1", 0))
            self._site_outside = Address(*listener.getsockname())
            await self._attach(listener)
        return self._site_outside


@contextmanager
def _file_holding(data: bytes) -> Iterator[int]:
    """The descriptor of a file with no name: in memory where Python can, since it may hold a secret."""
    in_memory = getattr(os, "memfd_create", None)
    with os.fdopen(in_memory("data"), "w+b") if in_memory else tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        yield file.fileno()


def _start(layout: Layout, launch: Launch, info: int) -> Child:
    """bwrap gets no environment, and its arguments through a file: both would show in /proc, secrets and all."""
    bwrap = find_bwrap()
    if bwrap is None:
        raise SetUpError("bwrap is not installed")
    with ExitStack() as stack:
        descriptors = [info]

        def offer(data: bytes) -> str:
            descriptors.append(stack.enter_context(_file_holding(data)))
            return str(descriptors[-1])

        arguments = [*layout.arguments, "--info-fd", str(info)]
        for path, data in layout.files.items():
            arguments += ["--file", offer(data), path]
        packed = b"".join(os.fsencode(argument) + b"\0" for argument in (*arguments, "--remount-ro", "/"))
        return Child([bwrap, "--args", offer(packed), *_GATE, *launch.argv], {}, Path("/"), descriptors)


async def _set_up(child: Child, info: int, addresses: list[Address]) -> tuple[int, list[socket.socket]]:
    """Wait for the sandbox's first process. Gives its id, and sockets that listen beside it."""
    try:
        async with asyncio.timeout(_SET_UP_SECONDS):
            if not await child.first_byte():
                raise FetchproofError(child.complaint() or "bwrap ended without a word")
            first: int = json.loads(os.pread(info, 1 << 12, 0))["child-pid"]
            return first, await listen_inside(first, addresses)
    except (FetchproofError, TimeoutError) as error:
        raise SetUpError(str(error) or f"bwrap was not ready in {_SET_UP_SECONDS} s") from error


def _end(child: Child, first: int) -> None:
    """The kernel ends every other process with the first, and only then does bwrap exit."""
    if child.running:
        with suppress(ProcessLookupError):
            os.kill(first, signal.SIGKILL)
