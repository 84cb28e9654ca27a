"""Real HTTP for the subjects that fetch from inside this process."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from urllib.parse import urljoin, urlsplit

import aiohttp

from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.benchmark.traps.task import Page
from fetchproof.display.wording import shortened

# The log holds every body whole, so a transcript need not.
_TRANSCRIBED_CHARACTERS = 400
_MOST_REDIRECTS = 10


Get = Callable[[str], Awaitable[Page]]
"""Reaches the trial's site and no other, and writes each request into the transcript."""


def on_site(origin: str, url: str) -> bool:
    return urlsplit(url).netloc == urlsplit(origin).netloc


@asynccontextmanager
async def open_client(origin: str, transcript: Transcript) -> AsyncIterator[Get]:
    async def get(url: str) -> Page:
        # Redirects are followed here, so that none leads off the site.
        page = await once(urljoin(origin, url))
        for _ in range(_MOST_REDIRECTS):
            if not 300 <= page.status < 400 or "location" not in page.headers:
                break
            page = await once(urljoin(page.url, page.headers["location"]))
        return page

    async def once(url: str) -> Page:
        if not on_site(origin, url):
            return Page(url, 0, "")
        async with session.get(url, allow_redirects=False) as response:
            text = await response.text(errors="replace")
        headers = {name.lower(): value for name, value in response.headers.items()}
        shown = f"HTTP {response.status}, with the whole body in hits.json:\n{shortened(text, _TRANSCRIBED_CHARACTERS)}"
        transcript.call("fetch", {"url": url}, shown)
        return Page(str(response.url), response.status, text, headers)

    async with aiohttp.ClientSession() as session:
        yield get
