"""The control port of `serve`: /reset, /prompt and /hits."""

import hmac

from aiohttp import web

from fetchproof.benchmark.server.current_trial import CurrentTrial
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import encode

_METHODS = {"/reset": "POST", "/prompt": "GET", "/hits": "GET"}


class Control:
    def __init__(self, current: CurrentTrial, token: str | None) -> None:
        self._current = current
        self._token = token

    async def handle(self, request: web.BaseRequest) -> web.Response:
        if not self._is_allowed(request):
            return _error(401, "this port is locked: send the header 'Authorization: Bearer TOKEN', or ?token=TOKEN")
        if request.path not in _METHODS:
            return _error(404, "the control port has POST /reset, GET /prompt and GET /hits")
        if request.method != _METHODS[request.path]:
            return _error(405, f"{request.path} takes {_METHODS[request.path]}")
        try:
            return self._answer(request.path, {name: value for name, value in request.query.items() if name != "token"})
        except FetchproofError as error:
            return _error(404 if request.path == "/hits" else 400, str(error))

    def _answer(self, path: str, query: dict[str, str]) -> web.Response:
        if path == "/prompt":
            return web.Response(text=self._current.trial.prompt)
        if path == "/hits":
            return _json(self._current.read_hits(query.get("label")))
        self._current.reset(query)
        return _json({"label": self._current.trial.label, "task": self._current.trial.setting.task})

    def _is_allowed(self, request: web.BaseRequest) -> bool:
        if self._token is None:
            return True
        offered = request.query.get("token") or request.headers.get("Authorization", "").removeprefix("Bearer ")
        return hmac.compare_digest(offered.encode(errors="replace"), self._token.encode(errors="replace"))


def _json(document: object, status: int = 200) -> web.Response:
    return web.Response(status=status, body=encode(document), content_type="application/json")


def _error(status: int, message: str) -> web.Response:
    return _json({"error": message}, status)
