"""`fetchproof mcp`."""

from importlib.util import find_spec

import click

from fetchproof.errors import FetchproofError, how_to_install


@click.command("mcp")
@click.option("--allow-private", is_flag=True, help="Let `fetch` open loopback, private and link-local addresses.")
@click.option("--allow-host", "hosts", multiple=True, metavar="HOST", help="The same for one HOST or HOST:PORT.")
def command(allow_private: bool, hosts: tuple[str, ...]) -> None:
    """Serve two tools on stdio: `fetch` records a page and returns it as Markdown, `verify` checks data against all
    that was fetched."""
    if not (find_spec("mcp") and find_spec("markdownify")):
        raise FetchproofError(f"the MCP server needs the official SDK; {how_to_install('mcp')}")
    from fetchproof.integrations.mcp_server import serve
    from fetchproof.integrations.public_web import Allowed

    serve(Allowed(allow_private, hosts))
