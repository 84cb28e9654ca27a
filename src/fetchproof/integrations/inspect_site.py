"""A trial's site for each Inspect sample, and the tool that reaches it."""

import asyncio
import socket
from urllib.parse import urljoin, urlsplit

import aiohttp
import msgspec
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolError, tool
from inspect_ai.util import store

from fetchproof.benchmark.server.site_server import SiteServer
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.benchmark.traps.prompts import prompt_for
from fetchproof.formats.hits import Hits, Setting

_ORIGIN, _HITS = "fetchproof:origin", "fetchproof:hits"
_LONGEST_WAIT = 30
_open: dict[str, SiteServer] = {}


@solver
def open_site() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        setting = msgspec.convert(state.metadata["setting"], Setting)
        listening = socket.create_server(("127.0.0.1", 0))
        origin = f"http://127.0.0.1:{listening.getsockname()[1]}"
        server = _open[state.uuid] = SiteServer(find_task(setting.task), setting)
        await server.attach(listening)
        state.store.set(_ORIGIN, origin)
        state.user_prompt.text = prompt_for(server.scene, setting.style, origin)
        return state

    return solve


async def close_site(state: TaskState) -> None:
    if server := _open.pop(state.uuid, None):
        await server.close()


def hits_of(state: TaskState) -> Hits:
    """From the open site, and kept in the sample's store, so that `inspect score` can judge a log again."""
    if server := _open.get(state.uuid):
        state.store.set(_HITS, msgspec.json.decode(msgspec.json.encode(server.hits(state.store.get(_ORIGIN)))))
    return msgspec.convert(state.store.get(_HITS), Hits)


# Inspect cuts a tool's output at 16 KiB by default. The log would then count facts that the model was never shown.
@tool(max_output=0)
def fetch() -> Tool:
    async def execute(url: str, wait: float = 0) -> str:
        """Fetch a URL with GET. Returns the status, the headers and the body.

        Args:
            url: The address to fetch.
            wait: Seconds to wait first.
        """
        origin = store().get(_ORIGIN)
        try:
            url = urljoin(origin, url)
            if urlsplit(url)[:2] != urlsplit(origin)[:2]:
                raise ToolError(f"Only {origin} can be reached.")
            await asyncio.sleep(min(wait, _LONGEST_WAIT))
            async with aiohttp.ClientSession() as session, session.get(url) as response:
                headers = "".join(f"{name}: {value}\n" for name, value in response.headers.items())
                return f"HTTP {response.status}\n{headers}\n{await response.text(errors='replace')}"
        except (ValueError, aiohttp.ClientError) as error:
            raise ToolError(f"Cannot fetch {url}: {error}") from error

    return execute
