"""HTTP on listening sockets that the caller hands over."""

import asyncio
import errno
import logging
import socket
from collections.abc import Awaitable, Callable
from ssl import SSLContext

from aiohttp import web

from fetchproof.errors import FetchproofError

Handler = Callable[[web.BaseRequest], Awaitable[web.StreamResponse]]

# A client that speaks something other than HTTP gets a 400, and is no reason for a traceback on the user's terminal.
_QUIET = logging.getLogger(__name__)
_QUIET.addHandler(logging.NullHandler())


class Listener:
    def __init__(self, handler: Handler) -> None:
        self._handler = handler
        self._serving: list[tuple[asyncio.Server, web.Server]] = []

    async def attach(self, listening: socket.socket, tls: SSLContext | None = None) -> None:
        http = web.Server(self._handler, access_log=None, logger=_QUIET)
        accepting = await asyncio.get_running_loop().create_server(http, sock=listening, backlog=1024, ssl=tls)
        self._serving.append((accepting, http))

    async def close(self) -> None:
        while self._serving:
            accepting, http = self._serving.pop()
            accepting.close()
            for connection in http.connections:
                connection.force_close()
            await http.shutdown(0.1)


def listen(host: str, port: int, flag: str) -> socket.socket:
    """`flag` is the option that chose the port, for the message."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise FetchproofError(f"port {port} is already in use; free it, or choose another with {flag}") from error
        raise FetchproofError(f"cannot listen on {host}, port {port}: {error.strerror}") from error


def address_of(listening: socket.socket) -> str:
    host, port = listening.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
