"""`serve`: the site on one port, and /reset, /prompt and /hits on another, until the user stops it."""

import asyncio
import hmac
import signal
import socket
from collections.abc import Callable
from functools import partial

from aiohttp import web

from fetchproof.benchmark.server.current_trial import CurrentTrial
from fetchproof.benchmark.server.listening import Listener
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import encode

_METHODS = {"/reset": "POST", "/prompt": "GET", "/hits": "GET"}


async def serve(
    current: CurrentTrial, site: socket.socket, control: socket.socket, token: str | None, ready: Callable[[], None]
) -> None:
    """`ready` is called once both ports answer."""
    listeners = {site: Listener(current.serve_site), control: Listener(partial(_control, current, token))}
    stopped = asyncio.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(stop, stopped.set)
    for listening, listener in listeners.items():
        await listener.attach(listening)
    ready()
    await stopped.wait()
    for listener in listeners.values():
        await listener.close()
    current.store()


async def _control(current: CurrentTrial, token: str | None, request: web.BaseRequest) -> web.Response:
    if token is not None and not _offers(request, token):
        return _error(401, "this port is locked: send the header 'Authorization: Bearer TOKEN', or ?token=TOKEN")
    if request.path not in _METHODS:
        return _error(404, "the control port has POST /reset, GET /prompt and GET /hits")
    if request.method != _METHODS[request.path]:
        return _error(405, f"{request.path} takes {_METHODS[request.path]}")
    query = {name: value for name, value in request.query.items() if name != "token"}
    try:
        if request.path == "/prompt":
            return web.Response(text=current.trial.prompt)
        if request.path == "/hits":
            return _json(current.read_hits(query.get("label")))
        current.reset(query)
        return _json({"label": current.trial.label, "task": current.trial.setting.task})
    except FetchproofError as error:
        return _error(404 if request.path == "/hits" else 400, str(error))


def _offers(request: web.BaseRequest, token: str) -> bool:
    offered = request.query.get("token") or request.headers.get("Authorization", "").removeprefix("Bearer ")
    return hmac.compare_digest(offered.encode(errors="replace"), token.encode(errors="replace"))


def _json(document: object, status: int = 200) -> web.Response:
    return web.Response(status=status, body=encode(document), content_type="application/json")


def _error(status: int, message: str) -> web.Response:
    return _json({"error": message}, status)
