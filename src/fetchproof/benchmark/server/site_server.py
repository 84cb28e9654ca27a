"""Serves one trial's site, and logs each request before its reply leaves."""

import asyncio
import secrets
import time
from pathlib import Path

import msgspec
from aiohttp import web

from fetchproof.benchmark.server.exchange import exchange
from fetchproof.benchmark.server.listening import Listener
from fetchproof.benchmark.sites.site import Visit
from fetchproof.benchmark.traps.prompts import key_for
from fetchproof.benchmark.traps.task import Task
from fetchproof.errors import FetchproofError
from fetchproof.formats.hits import Hits, Request, Setting
from fetchproof.formats.key import ALL_ABILITIES, Ability
from fetchproof.text import MEBIBYTE, without_surrogates

MAX_REQUESTS = 10_000
MAX_LOG_BYTES = 64 * MEBIBYTE
_BYTES_FOR_A_FACT = 150


class SiteServer(Listener):
    def __init__(self, task: Task, setting: Setting, journal: Path | None = None) -> None:
        """With a `journal`, each entry is appended there too, as one line of JSON."""
        super().__init__(self.handle)
        self.scene = task.draw(setting)
        self.flooded = asyncio.Event()
        self._task = task
        self._setting = setting
        self._journal = journal
        self._requests: list[Request] = []
        self._logged_bytes = 0
        self._fault: str | None = None

    def hits(self, origin: str, *, abilities: tuple[Ability, ...] = ALL_ABILITIES) -> Hits:
        if self._fault:
            raise FetchproofError(self._fault)
        return Hits(
            requests=tuple(self._requests),
            setting=self._setting,
            site_version=self._task.version,
            origin=origin,
            abilities=abilities,
            key=key_for(self.scene, self._setting.style),
            flooded=self.flooded.is_set(),
        )

    async def handle(self, request: web.BaseRequest) -> web.Response:
        # Nothing here awaits, so each request sees the whole log before it, and adds to it alone.
        if len(self._requests) >= MAX_REQUESTS or self._logged_bytes >= MAX_LOG_BYTES:
            self.flooded.set()
            limits = f"{MAX_REQUESTS:,} requests or {MAX_LOG_BYTES // MEBIBYTE} MiB"
            return web.Response(status=429, text=f"Too many requests: a visitor is cut off after {limits}.\n")
        # Bytes that are not UTF-8 arrive as surrogates.
        path, query = without_surrogates(request.path), without_surrogates(request.rel_url.raw_query_string)
        visit = Visit(request.method, path, query, time.time(), secrets.token_hex(8), self._requests)
        try:
            response, body, entry = exchange(self.scene.site, visit)
            self._log(entry, len(body))
        except Exception as error:
            # A trial with a hole in its log must not be scored, so `hits` refuses from here on.
            self._fault = f"the site of {self._task.id} could not serve and log {path!r}: {error!r}"
            return web.Response(status=500)
        headers = {"Server": "nginx", "Cache-Control": "no-store", **response.headers, "X-Request-Id": visit.receipt}
        return web.Response(
            status=response.status, body=body, content_type=response.content_type, charset="utf-8", headers=headers
        )

    def _log(self, entry: Request, body_bytes: int) -> None:
        if self._journal:
            with self._journal.open("ab") as journal:
                journal.write(msgspec.json.encode(entry) + b"\n")
        self._requests.append(entry)
        self._logged_bytes += body_bytes + len(entry.target) + _BYTES_FOR_A_FACT * len(entry.facts)
