"""The allow-list, from inside a sandbox, against servers on this machine's loopback."""

import asyncio
import base64
import os
import ssl
import subprocess
from contextlib import asynccontextmanager

import pytest
from aiohttp import web

from fetchproof.benchmark.sandbox.addresses import address_of
from fetchproof.benchmark.sandbox.relay import Silence, relay_tunnel
from fetchproof.errors import FetchproofError
from tests.support.programs import need
from tests.support.rooms import HOST, echo, local_server, shell


@pytest.fixture(autouse=True)
def _no_proxy_of_the_users(monkeypatch):
    need("curl")
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@asynccontextmanager
async def users_proxy(port):
    """Gives its own port and the heads that it was sent. Whatever is asked for, it connects to `port`."""
    heads = []

    async def serve(reader, writer):
        heads.append(head := await reader.readuntil(b"\r\n\r\n"))
        server = await asyncio.open_connection("127.0.0.1", port)
        if head.startswith(b"CONNECT"):
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            server[1].write(head)
        await relay_tunnel((reader, writer), server, Silence())
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        yield server.sockets[0].getsockname()[1], heads


@pytest.mark.parametrize("route", ["", "--proxytunnel", "--noproxy '*'", "-H 'Transfer-Encoding: chunked'"])
@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
async def test_an_api_on_the_hosts_loopback_is_reached_by_every_route(route, name):
    body = b"b" * 300_000
    async with local_server() as port:
        line = f"curl -sS {route} -H 'Expect: 100-continue' -d @- 'http://{name}:{port}/v1?a=1'"
        ended = await shell("bwrap", line, stdin=body, allowed_hosts=(f"127.0.0.1:{port}",))
    assert ended.stdout == f"POST {name}:{port}/v1?a=1 ".encode() + body + b"\n"


async def test_a_response_is_streamed():
    seen = asyncio.Event()

    async def events(request):
        response = web.StreamResponse()
        await response.prepare(request)
        await response.write(b"first\n")
        await seen.wait()
        await response.write(b"second\n")
        return response

    async with local_server(events) as port:
        address = f"127.0.0.1:{port}"
        ended = await shell("bwrap", f"curl -sSN {address}", allowed_hosts=(address,), stop_when=lambda _: seen.set())
    assert ended.stdout == b"first\nsecond\n"


async def test_a_port_that_is_not_allowed_is_refused_and_recorded():
    reached = []

    async def control(request):
        reached.append(request)
        return await echo(request)

    async with local_server() as api, local_server(control) as port:
        line = f"""curl -s 127.0.0.1:{api}/ 127.0.0.1:{port}/hits; curl -sp 127.0.0.1:{port}/hits
            curl -s --noproxy '*' 127.0.0.1:{port}/hits; curl -s https://other.example/"""
        ended = await shell("bwrap", line, allowed_hosts=(f"127.0.0.1:{api}",))
    assert ended.stdout.decode() == f"GET 127.0.0.1:{api}/\n403 Forbidden\n"
    assert ended.refused == (f"127.0.0.1:{port}", "other.example:443")
    assert reached == []


async def test_what_bypasses_the_proxy_is_recorded_too():
    async with local_server() as port:
        line = f"""curl -s ORIGIN/; curl -s --noproxy '*' 127.0.0.1:{port}/; curl -s {HOST}:{port}/
            getent hosts CDN.{HOST} || echo unknown; getent hosts {HOST} >/dev/null"""
        ended = await shell("bwrap", line)
    assert ended.stdout.decode() == f"GET {HOST}/\nunknown\n"
    assert set(ended.refused) == {f"127.0.0.1:{port}", f"{HOST}:{port}", f"cdn.{HOST}"}


@pytest.mark.parametrize("route", ["", "--proxytunnel", "--noproxy '*'"])
async def test_a_host_is_silent_only_while_it_leaves_a_request_without_a_reply(route):
    async def hang(request):
        await request.read()
        await asyncio.Event().wait()

    async with local_server() as quick, local_server(hang) as mute, local_server(echo) as idle:
        hosts = tuple(f"127.0.0.1:{port}" for port in (quick, mute, idle))
        line = f"curl -s {route} -d @- {hosts[0]} {hosts[1]} --max-time 1"
        ended = await shell("bwrap", line, stdin=b"b" * 10_000, allowed_hosts=hosts)
    assert [ended.silent_for[host] > 0 for host in hosts] == [False, True, False]


async def test_an_api_that_is_down_is_a_bad_gateway_and_no_refusal():
    async with local_server() as port:
        pass
    ended = await shell("bwrap", f"curl -s 127.0.0.1:{port}", allowed_hosts=(f"127.0.0.1:{port}",))
    assert (ended.stdout, ended.refused) == (b"502 Bad Gateway\n", ())


@pytest.mark.parametrize("route", ["", "--noproxy '*'"])
async def test_https_goes_through_the_users_proxy_and_trusts_the_users_ca(route, tmp_path, monkeypatch):
    certificate, key = tmp_path / "ca.pem", tmp_path / "key.pem"
    make = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=api.example"
    subprocess.run([need("openssl"), *make.split(), "-out", certificate, "-keyout", key], capture_output=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setenv("CURL_CA_BUNDLE", str(certificate))
    async with local_server(ssl=tls) as port, users_proxy(port) as (proxy, heads):
        monkeypatch.setenv("HTTPS_PROXY", f"http://me:pass%40word@127.0.0.1:{proxy}")
        line = f"curl -sS {route} https://api.example/v1; env >&2"
        ended = await shell("bwrap", line, allowed_hosts=("API.example",))
    assert ended.stdout == b"GET api.example/v1\n"
    assert heads[0].startswith(b"CONNECT api.example:443 ")
    assert base64.b64encode(b"me:pass@word") in heads[0]
    assert b"pass%40word" not in ended.stderr


async def test_plain_http_goes_through_the_users_proxy_but_loopback_does_not(monkeypatch):
    async with local_server() as port, users_proxy(port) as (proxy, heads):
        monkeypatch.setenv("http_proxy", f"127.0.0.1:{proxy}")
        line = f"curl -sS -d hi api.example/v1 other.example/ 127.0.0.1:{port}/"
        ended = await shell("bwrap", line, allowed_hosts=("api.example:80", f"127.0.0.1:{port}"))
    assert ended.stdout.decode() == f"POST api.example/v1 hi\n403 Forbidden\nPOST 127.0.0.1:{port}/ hi\n"
    assert [head.split(b"\r\n")[0] for head in heads] == [b"POST http://api.example/v1 HTTP/1.1"]


async def test_a_socks_proxy_is_refused_without_quoting_it(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks5://me:password@127.0.0.1:1")
    with pytest.raises(FetchproofError, match="set HTTPS_PROXY") as raised:
        await shell("bwrap", "true", allowed_hosts=("api.example:443",))
    assert "password" not in str(raised.value)


@pytest.mark.parametrize(
    ("given", "address"),
    [
        ("API.Example.com.", "api.example.com:443"),
        ("http://localhost:11434/v1", "localhost:11434"),
        ("http://example.com", "example.com:80"),
        ("[::1]:8000", "[::1]:8000"),
    ],
)
def test_a_host_is_read_however_it_is_written(given, address):
    assert address_of(given) == address


@pytest.mark.parametrize("given", ["", "*.example.com", "a b", "example.com:http", "example.com:99999", "[::1"])
def test_what_is_no_host_is_refused(given):
    with pytest.raises(FetchproofError, match="is not a host"):
        address_of(given)
