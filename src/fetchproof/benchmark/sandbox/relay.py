"""Copying between two connections, as the bytes come."""

import asyncio
import re
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from fetchproof.benchmark.sandbox.upstream import END_OF_HEAD, Connection

BROKEN = (OSError, EOFError, ValueError, asyncio.LimitOverrunError)
"""What a peer can cause: by going away, or by sending something that is not HTTP."""

_CHUNK = 1 << 16
_MOST_IDLE_BYTES = 2048
"""An idle client sends acknowledgements that need no reply. An agent's request to its model is far longer."""
_FOR_ONE_HOP = re.compile(rb"^(?:connection|keep-alive|proxy-[a-z-]+):.*\n", re.IGNORECASE | re.MULTILINE)


class Silence:
    """How long a host has kept a request waiting, told from the flow of bytes alone, since TLS stays closed."""

    def __init__(self) -> None:
        self._unanswered = 0
        self._since: float | None = None

    @property
    def seconds(self) -> float:
        return 0 if self._since is None else time.monotonic() - self._since

    def sent(self, count: int) -> None:
        self._unanswered += count
        if self._since is None and self._unanswered > _MOST_IDLE_BYTES:
            self._since = time.monotonic()

    def received(self, count: int) -> None:
        self._unanswered, self._since = 0, None


async def relay_tunnel(client: Connection, server: Connection, silence: Silence) -> None:
    async def send() -> None:
        await _copy(client[0], server[1], silence.sent)
        if server[1].can_write_eof():
            server[1].write_eof()

    await _until_answered(send(), _copy(server[0], client[1], silence.received), server)


async def relay_request(
    first_lines: bytes, headers: bytes, client: Connection, server: Connection, silence: Silence
) -> None:
    """Relay one request and its response, and no more: a second on this connection could name another host."""

    async def send() -> None:
        headers_but_host = re.sub(rb"(?im)^host:.*\n", b"", headers)
        server[1].write(first_lines + _closing(headers_but_host))
        await _copy_body(headers, client[0], server[1], silence.sent)

    async def answer() -> None:
        while (head := await server[0].readuntil(END_OF_HEAD)).partition(b" ")[2].startswith(b"1"):
            client[1].write(head)
        silence.received(len(head))
        client[1].write(_closing(head))
        await _copy(server[0], client[1], silence.received)

    await _until_answered(send(), answer(), server)


def _closing(head: bytes) -> bytes:
    return _FOR_ONE_HOP.sub(b"", head).removesuffix(b"\r\n") + b"Connection: close\r\n\r\n"


async def _until_answered(
    send: Coroutine[Any, Any, None], answer: Coroutine[Any, Any, None], server: Connection
) -> None:
    sending = asyncio.create_task(send)
    try:
        with suppress(*BROKEN):
            await answer
    finally:
        sending.cancel()
        server[1].transport.abort()
        await asyncio.gather(sending, return_exceptions=True)


async def _copy_body(
    headers: bytes, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, count: Callable[[int], None]
) -> None:
    if re.search(rb"(?im)^transfer-encoding:.*chunked", headers):
        while size := int((line := await reader.readuntil(b"\r\n")).partition(b";")[0], 16):
            writer.write(line)
            await _copy(reader, writer, count, size + len(b"\r\n"))
        while await reader.readuntil(b"\r\n") != b"\r\n":
            pass
        writer.write(b"0\r\n\r\n")
    elif length := re.search(rb"(?im)^content-length:\s*(\d+)", headers):
        await _copy(reader, writer, count, int(length[1]))


async def _copy(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, count: Callable[[int], None], most: int = 1 << 62
) -> None:
    while most > 0 and (data := await reader.read(min(most, _CHUNK))):
        most -= len(data)
        count(len(data))
        writer.write(data)
        await writer.drain()
