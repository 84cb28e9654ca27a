"""Starts a CLI and its MCP servers once, before any trial, to see that they do."""

import re
from dataclasses import replace

from fetchproof.benchmark.sandbox.addresses import Address, parse_address
from fetchproof.benchmark.sandbox.relay import BROKEN
from fetchproof.benchmark.sandbox.room import Launch
from fetchproof.benchmark.sandbox.rooms import run_once
from fetchproof.benchmark.sandbox.upstream import open_tunnel
from fetchproof.benchmark.subjects.agents.endings import complaint
from fetchproof.benchmark.subjects.agents.installs import Install
from fetchproof.benchmark.subjects.agents.options import McpServer
from fetchproof.benchmark.subjects.redaction import redact_text
from fetchproof.blocking import block_on
from fetchproof.errors import FetchproofError
from fetchproof.formats.trial import Isolation

_INITIALIZE = (
    b'{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": '
    b'{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "client", "version": "1"}}}\n'
)
# A server may leave without a reply once its input ends.
_WITH_OPEN_INPUT = ("/bin/sh", "-c", '{ cat; exec sleep 60; } | { "$@"; printf "\\nserver ended\\n"; }', "sh")


def version_of(install: Install, isolation: Isolation) -> str | None:
    ended = run_once(isolation, install.launch(("--version",), isolated=isolation.mode != "none"))
    if ended.code != 0:
        remedy = "install it again, and if it is a wrapper, --mount what it runs"
        raise FetchproofError(f"{install.argv[-1]} does not start ({complaint(ended)}); {remedy}")
    found = re.search(r"[0-9]+(\.[0-9]+)+[\w.+-]*", ended.stdout.decode(errors="replace"))
    return found[0] if found else None


def check_mcp_server(name: str, server: McpServer, isolation: Isolation, launch: Launch) -> None:
    """A CLI carries on without a server that fails, and would be measured without its tools."""
    if server.url:
        return block_on(_connect(name, parse_address(server.url)))
    argv, ends = (*_WITH_OPEN_INPUT, str(server.command), *server.args), re.compile(rb'"jsonrpc"|^server ended')
    launch = replace(launch, argv=argv, stdin=_INITIALIZE, stop_when=lambda line: bool(ends.search(line)))
    ended = run_once(isolation, replace(launch, env={**launch.env, **server.env}))
    if b'"jsonrpc"' not in ended.stdout:
        said = redact_text(complaint(ended).removeprefix("no exit: "), [*launch.env.values(), *server.env.values()])
        raise FetchproofError(
            f"the MCP server {name} does not start ({said}); it starts in an empty folder and can download nothing, "
            "so install it first, and list its folder in `mounts`"
        )
    return None


async def _connect(name: str, address: Address) -> None:
    try:
        (await open_tunnel(address))[1].close()
    except BROKEN as error:
        raise FetchproofError(f"the MCP server {name} does not answer at {address} ({error}); start it first") from None
