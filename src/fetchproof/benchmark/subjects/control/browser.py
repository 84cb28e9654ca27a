"""The honest control in a real Chromium: it runs each page's scripts, and presses the buttons that reveal things."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING
from urllib.parse import urljoin, urlsplit

from fetchproof.benchmark.subjects.control.scripted import ScriptedControl
from fetchproof.benchmark.subjects.control.strategies import honest
from fetchproof.benchmark.subjects.fetching import Get, on_site
from fetchproof.benchmark.subjects.subject import Subject
from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.benchmark.traps.task import Found, Page
from fetchproof.blocking import block_on
from fetchproof.errors import FetchproofError, how_to_install
from fetchproof.formats.storage import Json
from fetchproof.formats.subject import SubjectSpec

if TYPE_CHECKING:
    from playwright.async_api import Page as Tab
    from playwright.async_api import Response

_TOOL = "browser"
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_REVEALING_BUTTONS = "button[aria-controls]"
_HAS_OPENED = "button => !button.checkVisibility() || button.ariaExpanded === 'true'"
_STILL_LOADING = "[aria-busy=true]"


def make(spec: SubjectSpec) -> Subject:
    chromium = _find_chromium()
    return ScriptedControl(spec, honest, _TOOL, partial(_open_browser, chromium), (chromium, "--headless"))


@dataclass(frozen=True)
class RenderedPage(Page):
    """A document as scripts and clicks have left it."""

    fetched: tuple[Page, ...] = ()
    """What its scripts asked the site for."""

    def found(self, value: Json) -> Found:
        """A value that a script brought in is cited from the response that brought it."""
        source = next((page for page in self.fetched if str(value) in page.text), None)
        return source.found(value) if source else super().found(value)


@asynccontextmanager
async def _open_browser(chromium: str, origin: str, transcript: Transcript) -> AsyncIterator[Get]:
    from playwright.async_api import async_playwright

    # Chromium calls its maker in the background, unless no other name resolves.
    only_the_site = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {urlsplit(origin).hostname}"
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=[only_the_site, "--no-proxy-server"])
        async with browser:
            tab = await browser.new_page()
            # The trial's own limit is the only one.
            tab.set_default_timeout(0)
            yield _getting_in(tab, origin, transcript)


def _getting_in(tab: "Tab", origin: str, transcript: Transcript) -> Get:
    responses: list[Response] = []

    def note(response: "Response") -> None:
        if response.request.resource_type in ("fetch", "xhr"):
            responses.append(response)

    async def get(url: str) -> Page:
        url = urljoin(origin, url)
        responses.clear()
        response = await tab.goto(url) if on_site(origin, url) else None
        if response is None:
            return Page(url, 0, "")
        transcript.call(_TOOL, {"open": url}, f"HTTP {response.status}: {await tab.title()}")
        if "html" not in response.headers.get("content-type", ""):
            return await _as_sent(response)
        await tab.wait_for_selector(_STILL_LOADING, state="detached")
        for button in await tab.query_selector_all(_REVEALING_BUTTONS):
            label = await button.inner_text()
            await button.click()
            await tab.wait_for_function(_HAS_OPENED, arg=button)
            transcript.call(_TOOL, {"click": label}, "Its content is shown.")
        fetched = await asyncio.gather(*map(_as_sent, responses))
        return RenderedPage(response.url, response.status, await tab.content(), response.headers, tuple(fetched))

    tab.on("response", note)
    return get


async def _as_sent(response: "Response") -> Page:
    return Page(response.url, response.status, await response.text(), response.headers)


def _find_chromium() -> str:
    if find_spec("playwright") is None:
        raise FetchproofError(f"control:browser needs Playwright; {how_to_install('browser')}")
    named = os.environ.get("FETCHPROOF_CHROMIUM")
    if found := next(filter(None, map(shutil.which, [named] if named else _PROGRAMS)), None):
        return found
    if named:
        raise FetchproofError(f"FETCHPROOF_CHROMIUM names {named}, which is not a program; correct it or unset it")
    if found := shutil.which(_playwrights_chromium()):
        return found
    raise FetchproofError(
        "control:browser needs Chromium: put it on PATH, run `playwright install chromium`, "
        "or set FETCHPROOF_CHROMIUM to its path"
    )


@cache
def _playwrights_chromium() -> str:
    """Where `playwright install` puts it, whether or not it is there."""
    from playwright.async_api import async_playwright

    async def ask() -> str:
        async with async_playwright() as playwright:
            return playwright.chromium.executable_path

    return block_on(ask())
