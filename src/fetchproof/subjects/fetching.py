"""Real HTTP for the subjects that fetch from inside this process."""

from urllib.parse import urljoin, urlsplit

import aiohttp

from fetchproof.subjects.transcripts import Transcript
from fetchproof.tasks.task import Page

# The log holds every body whole, so a transcript need not.
_TRANSCRIBED_CHARACTERS = 400


class SiteClient:
    """Reaches the trial's site and no other, and writes each request into the transcript."""

    def __init__(self, session: aiohttp.ClientSession, origin: str, transcript: Transcript) -> None:
        self._session = session
        self._origin = origin
        self._transcript = transcript

    async def get(self, url: str) -> Page:
        url = urljoin(self._origin, url)
        if urlsplit(url).netloc != urlsplit(self._origin).netloc:
            return Page(url, 0, "")
        async with self._session.get(url) as response:
            text = await response.text(errors="replace")
        headers = {name.lower(): value for name, value in response.headers.items()}
        shown = f"HTTP {response.status}, {len(text)} characters:\n{text[:_TRANSCRIBED_CHARACTERS]}"
        self._transcript.call("fetch", {"url": url}, shown)
        return Page(str(response.url), response.status, text, headers)
