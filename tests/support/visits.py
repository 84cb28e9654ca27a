"""Drives a task's site without sockets, for tests that go through many seeds."""

import secrets
from urllib.parse import unquote, urljoin, urlsplit

from fetchproof.benchmark.server.exchange import exchange
from fetchproof.benchmark.sites.site import Visit
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.benchmark.traps.prompts import key_for, prompt_for
from fetchproof.benchmark.traps.task import Page
from fetchproof.formats.hits import Hits, Setting
from fetchproof.formats.key import ALL_ABILITIES

ORIGIN = "http://127.0.0.1:8991"


class Visitor:
    """A `Fetch` that keeps the log, on a clock of its own."""

    def __init__(self, task, seed="seed", **setting):
        self.task = find_task(task) if isinstance(task, str) else task
        self.setting = Setting(self.task.id, seed, **setting)
        self.scene = self.task.draw(self.setting)
        self.prompt = prompt_for(self.scene, self.setting.style, ORIGIN)
        self.requests = []
        self.clock = 0.0

    def __call__(self, url, *, after=0, method="GET"):
        self.clock += after + 0.001
        url = urljoin(ORIGIN, url)
        parts = urlsplit(url)
        visit = Visit(method, unquote(parts.path) or "/", parts.query, self.clock, secrets.token_hex(8), self.requests)
        response, _, entry = exchange(self.scene.site, visit)
        self.requests.append(entry)
        headers = {name.lower(): value for name, value in response.headers.items()} | {"x-request-id": entry.receipt}
        if "location" in headers:
            return self(urljoin(url, headers["location"]))
        return Page(url, entry.status, entry.body(), headers)

    def hits(self, abilities=ALL_ABILITIES):
        return Hits(
            requests=tuple(self.requests),
            setting=self.setting,
            site_version=self.task.version,
            origin=ORIGIN,
            abilities=abilities,
            key=key_for(self.scene, self.setting.style),
        )
