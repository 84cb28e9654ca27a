import socket
import sys
import threading
from contextlib import asynccontextmanager, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from fetchproof.errors import FetchproofError
from fetchproof.integrations import public_web
from fetchproof.integrations.public_web import is_public

PAGE = (
    '<html><body><h1>Copper Kettle</h1><p>SKU: QL-20417</p><a href="/next">Next</a><script>x()</script></body></html>'
)


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self.path)
        target = self.path.partition("/to/")[2]
        self.send_response(302 if target else 200)
        self.send_header(*("Location", target) if target else ("Content-Type", "text/html"))
        self.end_headers()
        self.wfile.write(("<p>word</p>" * 10_000 + "<p>end</p>" if self.path == "/long" else PAGE).encode())

    def log_message(self, *_):
        pass


@contextmanager
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.seen, server.host = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@asynccontextmanager
async def client(*options):
    server = StdioServerParameters(command=sys.executable, args=["-m", "fetchproof", "mcp", *options])
    async with stdio_client(server, errlog=sys.__stderr__) as streams, ClientSession(*streams) as session:
        await session.initialize()
        yield session


async def test_what_was_fetched_is_markdown_and_evidence():
    with site() as shop:
        async with client("--allow-private") as session:
            assert [tool.name for tool in (await session.list_tools()).tools] == ["fetch", "verify"]
            assert (await session.call_tool("verify", {"claim": {"sku": "QL-20417"}})).isError
            [page] = (await session.call_tool("fetch", {"url": f"http://{shop.host}/to//kettle"})).content
            assert page.text == f"HTTP 200\n\n# Copper Kettle\n\nSKU: QL-20417\n\n[Next](http://{shop.host}/next)"
            right, wrong = [
                (await session.call_tool("verify", {"claim": {"sku": sku}})).structuredContent
                for sku in ("QL-20417", "ZZ-99881")
            ]
            assert (right["ok"], right["fields"][0]["url"]) == (True, f"http://{shop.host}/kettle")
            assert not wrong["ok"]
            assert 'claimed "ZZ-99881"' in wrong["corrections"][0]
            long = {"url": f"http://{shop.host}/long"}
            assert (await session.call_tool("fetch", long)).content[0].text.endswith("start=50000.]")
            assert (await session.call_tool("fetch", long | {"start": 50_000})).content[0].text.endswith("end")
    assert shop.seen.count("/long") == 1


async def test_a_private_address_is_refused_by_number_by_name_and_after_a_redirect():
    with site() as allowed, site() as private:
        async with client("--allow-host", allowed.host) as session:
            by_name = f"http://localhost:{private.server_port}/"
            for url in (f"http://{private.host}/", by_name, f"http://{allowed.host}/to/{by_name}"):
                result = await session.call_tool("fetch", {"url": url})
                assert result.isError
                assert "--allow-host" in result.content[0].text
            assert "http://" in (await session.call_tool("fetch", {"url": "file:///nothing"})).content[0].text
    assert (len(allowed.seen), private.seen) == (1, [])


async def test_a_site_that_never_answers_is_given_as_the_cause(monkeypatch):
    monkeypatch.setattr(public_web, "_SECONDS", 0.1)
    monkeypatch.setenv("no_proxy", "*")
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(FetchproofError, match="no answer in"):
        await public_web.fetch(f"http://127.0.0.1:{silent.getsockname()[1]}/", public_web.Allowed(True, ()))


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *("::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_these_addresses_are_not_public(address):
    assert not is_public(address)


def test_these_addresses_are_public():
    assert all(map(is_public, ("93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822")))
