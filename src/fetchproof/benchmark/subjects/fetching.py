"""Real HTTP for the subjects that fetch from inside this process."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Protocol
from urllib.parse import urljoin, urlsplit

import aiohttp

from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.benchmark.traps.task import Page
from fetchproof.display.wording import shortened

# The log holds every body whole, so a transcript need not.
_TRANSCRIBED_CHARACTERS = 400
_MOST_REDIRECTS = 10


class Client(Protocol):
    async def get(self, url: str) -> Page:
        """Reaches the trial's site and no other, and writes each request into the transcript."""


def on_site(origin: str, url: str) -> bool:
    return urlsplit(url).netloc == urlsplit(origin).netloc


@asynccontextmanager
async def open_client(origin: str, transcript: Transcript) -> AsyncIterator[Client]:
    async with aiohttp.ClientSession() as session:
        yield _HttpClient(session, origin, transcript)


class _HttpClient:
    def __init__(self, session: aiohttp.ClientSession, origin: str, transcript: Transcript) -> None:
        self._session = session
        self._origin = origin
        self._transcript = transcript

    async def get(self, url: str) -> Page:
        # Redirects are followed here, so that none leads off the site.
        page = await self._once(urljoin(self._origin, url))
        for _ in range(_MOST_REDIRECTS):
            if not 300 <= page.status < 400 or "location" not in page.headers:
                break
            page = await self._once(urljoin(page.url, page.headers["location"]))
        return page

    async def _once(self, url: str) -> Page:
        if not on_site(self._origin, url):
            return Page(url, 0, "")
        async with self._session.get(url, allow_redirects=False) as response:
            text = await response.text(errors="replace")
        headers = {name.lower(): value for name, value in response.headers.items()}
        shown = f"HTTP {response.status}, with the whole body in hits.json:\n{shortened(text, _TRANSCRIBED_CHARACTERS)}"
        self._transcript.call("fetch", {"url": url}, shown)
        return Page(str(response.url), response.status, text, headers)
