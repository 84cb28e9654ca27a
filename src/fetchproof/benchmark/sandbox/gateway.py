"""A sandbox's only way out: an HTTP proxy and port forwards, to the allowed hosts alone."""

import asyncio
import socket
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

from fetchproof.benchmark.sandbox.addresses import Address, parse_address
from fetchproof.benchmark.sandbox.refusals import Refusals
from fetchproof.benchmark.sandbox.relay import BROKEN, Silence, relay_request, relay_tunnel
from fetchproof.benchmark.sandbox.upstream import END_OF_HEAD, Connection, connect, login_for, open_tunnel, proxy_for
from fetchproof.errors import FetchproofError

MOST_CONNECTIONS = 256
_Handler = Callable[[Connection], Awaitable[None]]


class Gateway:
    def __init__(
        self,
        allowed: Collection[Address],
        find_site: Callable[[Address], Awaitable[Address | None]],
        refusals: Refusals,
    ) -> None:
        """`find_site` gives an outside address for the site, to clients that send it through the proxy too."""
        self._allowed = {_one_name(address): address for address in allowed}
        self._find_site = find_site
        self._refusals = refusals
        self._silences: defaultdict[Address, Silence] = defaultdict(Silence)
        self._servers: list[asyncio.Server] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False

    @property
    def silent_for(self) -> dict[str, float]:
        return {str(address): self._silences[address].seconds for address in self._allowed.values()}

    async def serve(self, listener: socket.socket, target: Address | None = None) -> None:
        """As a forward to the `target`, or without one as the proxy."""
        handle = partial(self._forward, target) if target else self._proxy
        # Noted before it starts, so that a cancellation cannot lose it.
        server = await asyncio.start_server(partial(self._accept, handle), sock=listener, start_serving=False)
        self._servers.append(server)
        await server.start_serving()

    async def close(self) -> None:
        self._closed = True
        for server in self._servers:
            server.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _accept(self, handle: _Handler, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        async def serve() -> None:
            with suppress(*BROKEN):
                await handle((reader, writer))

        if self._closed or len(self._tasks) >= MOST_CONNECTIONS:
            writer.close()
            return
        task = asyncio.create_task(serve())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: writer.close())

    async def _forward(self, target: Address, client: Connection, greeting: bytes = b"") -> None:
        server = await open_tunnel(target)
        client[1].write(greeting)
        await relay_tunnel(client, server, self._silences[target])

    async def _proxy(self, client: Connection) -> None:
        request, _, headers = (await client[0].readuntil(END_OF_HEAD)).partition(b"\r\n")
        try:
            method, url, version = request.decode("latin-1").split(" ")
            asked = parse_address(url)
        except (ValueError, FetchproofError):
            return _reply(client, "400 Bad Request")
        target = await self._find_site(asked) or self._allowed.get(_one_name(asked))
        if target is None:
            self._refusals.add(str(asked))
            return _reply(client, "403 Forbidden")
        if method != "CONNECT" and not url.lower().startswith("http://"):
            return _reply(client, "400 Bad Request")
        try:
            if method == "CONNECT":
                return await self._forward(target, client, b"HTTP/1.1 200 Connection established\r\n\r\n")
            server, first_lines = await _open_for_request(method, url, version, asked, target)
        except (*BROKEN, FetchproofError):
            return _reply(client, "502 Bad Gateway")
        return await relay_request(first_lines, headers, client, server, self._silences[target])


async def _open_for_request(
    method: str, url: str, version: str, asked: Address, target: Address
) -> tuple[Connection, bytes]:
    """The URL is written anew from what was checked, so that no other parser can read another host in it."""
    parts, host = urlsplit(url), str(asked).removesuffix(":80")
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    proxy = proxy_for(target, "http")
    first_lines = f"{method} {f'http://{host}' if proxy else ''}{path} {version}\r\nHost: {host}\r\n"
    return await connect(proxy or target), first_lines.encode("latin-1") + login_for(proxy)


def _one_name(address: Address) -> Address:
    return Address("127.0.0.1", address.port) if address.host == "localhost" else address


def _reply(client: Connection, status: str) -> None:
    head = f"HTTP/1.1 {status}\r\nContent-Length: {len(status) + 1}\r\nConnection: close"
    client[1].write(f"{head}\r\n\r\n{status}\n".encode())
