"""The room that bubblewrap isolates."""

import asyncio
import json
import os
import resource
import shutil
import signal
import socket
from collections.abc import Iterator
from contextlib import AsyncExitStack, ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from fetchproof.benchmark.sandbox.addresses import Address, parse_address
from fetchproof.benchmark.sandbox.certificates import server_context
from fetchproof.benchmark.sandbox.child import Child
from fetchproof.benchmark.sandbox.gateway import Gateway
from fetchproof.benchmark.sandbox.layout import TEMPORARY_FOLDERS, lay_out
from fetchproof.benchmark.sandbox.mounts import entries
from fetchproof.benchmark.sandbox.network import PROXY, SITE, inside_routes, known_hosts, listen_inside
from fetchproof.benchmark.sandbox.refusals import Refusals
from fetchproof.benchmark.sandbox.resources import Meter
from fetchproof.benchmark.sandbox.room import Attach, Exit, Launch, Room
from fetchproof.benchmark.sandbox.scratch import file_holding
from fetchproof.benchmark.sandbox.upstream import proxy_for
from fetchproof.errors import FetchproofError
from fetchproof.formats.subject import Limits
from fetchproof.formats.trial import Isolation
from fetchproof.text import MEBIBYTE

# Process 1 of the sandbox. It says that it is there, waits to be let go, and takes all others with it when it ends.
_GATE = ("/bin/sh", "-c", 'echo; read -r _ && "$@"; exit $?', "sh")
_SET_UP_SECONDS = 120


class SetUpError(FetchproofError):
    """The sandbox could not be made, so no subject ran."""

    def __str__(self) -> str:
        return f"the sandbox could not be set up ({self.args[0]}); `fetchproof doctor` says what to do"


def find_bwrap() -> str | None:
    return shutil.which("bwrap") or shutil.which("bwrap", path=os.defpath)


class BubblewrapRoom(Room):
    isolated = True

    def __init__(self, isolation: Isolation, host: str, attach: Attach, limits: Limits) -> None:
        super().__init__(f"https://{host}" if isolation.https else f"http://{host}", limits)
        self._isolation, self._host, self._attach = isolation, host, attach
        self._site_outside: dict[Address, Address] = {}

    async def run(self, launch: Launch, timeout: float) -> Exit:
        allowed = [parse_address(host) for host in launch.allowed_hosts]
        for address in allowed:
            proxy_for(address)  # An unusable proxy is the set-up's fault: say so now.
        routes = inside_routes(allowed)
        refusals = Refusals(known_hosts(self._host, routes))
        gateway = Gateway(allowed, self._find_site, refusals)
        async with AsyncExitStack() as stack:
            listeners = stack.enter_context(ExitStack())
            stack.push_async_callback(gateway.close)
            info = stack.enter_context(file_holding(b""))
            child = _start(*lay_out(self._isolation, launch, self, self._host, routes), launch, info)
            stack.callback(child.close)
            first, (http, https, proxy, *others) = await _set_up(child, info, [*SITE, PROXY, *routes])
            for listener in (proxy, *others):
                listeners.enter_context(listener)
            forwards, watchers = others[: len(routes)], others[len(routes) :]
            stack.enter_context(refusals.watching(*watchers))
            await self._attach(http, None)
            await self._attach(https, server_context(self._host))
            await gateway.serve(proxy)
            for listener, target in zip(forwards, routes.values(), strict=True):
                await gateway.serve(listener, target)
            meter = stack.enter_context(self._metering(first))
            ended = await child.supervise(launch, timeout, meter, self.stopping, lambda: _end(child, first))
        self.exceeded = meter.exceeded
        return replace(ended, refused=refusals.recorded, silent_for=gateway.silent_for)

    async def _find_site(self, asked: Address) -> Address | None:
        if asked.host != self._host or asked.port not in (address.port for address in SITE):
            return None
        if asked not in self._site_outside:
            listener = socket.create_server(("127.0.0.1", 0))
            self._site_outside[asked] = Address(*listener.getsockname())
            await self._attach(listener, server_context(self._host) if asked.port == SITE[1].port else None)
        return self._site_outside[asked]

    @contextmanager
    def _metering(self, first: int) -> Iterator[Meter]:
        root = f"/proc/{first}/root"
        # No one file can pass the limit between two looks.
        with suppress(OSError, ValueError):
            resource.prlimit(first, resource.RLIMIT_FSIZE, (self._limits.disk * MEBIBYTE,) * 2)
        with ExitStack() as stack:
            file_systems = []
            for folder in {*TEMPORARY_FOLDERS, "/dev"}:
                file_systems.append(os.open(root + folder, os.O_PATH))
                stack.callback(os.close, file_systems[-1])
            yield Meter(
                self._limits,
                lambda: [entry.path for entry in entries(f"{root}/proc") if entry.name.isdigit()],
                (self.folder, self.home),
                # One that the user has mounted is read-only, and holds the user's files.
                [each for each in file_systems if not os.fstatvfs(each).f_flag & os.ST_RDONLY],
            )


def _start(arguments: list[str], files: dict[str, bytes], launch: Launch, info: int) -> Child:
    """bwrap gets no environment, and its arguments through a file: both would show in /proc, secrets and all."""
    bwrap = find_bwrap()
    if bwrap is None:
        raise SetUpError("bwrap is not installed")
    with ExitStack() as stack:
        descriptors = [info]

        def offer(data: bytes) -> str:
            descriptors.append(stack.enter_context(file_holding(data)))
            return str(descriptors[-1])

        arguments = [*arguments, "--info-fd", str(info)]
        for path, data in files.items():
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
