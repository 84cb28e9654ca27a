import asyncio
import json
import socket
from contextlib import asynccontextmanager
from dataclasses import replace

import aiohttp
import msgspec
import pytest

from fetchproof.benchmark.server import site_server
from fetchproof.benchmark.server.replay import replay
from fetchproof.benchmark.server.site_server import SiteServer
from fetchproof.benchmark.sites.site import Response
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.errors import FetchproofError
from fetchproof.formats.hits import Setting
from fetchproof.formats.key import Fact
from fetchproof.formats.storage import encode

ROUND2 = find_task("round2")


def with_site(site):
    return replace(ROUND2, build=lambda draw: replace(ROUND2.build(draw), site=site))


@asynccontextmanager
async def serving(task=ROUND2, seed="seed", journal=None):
    listening = socket.create_server(("127.0.0.1", 0))
    server = SiteServer(task, Setting(task.id, seed), journal)
    origin = f"http://127.0.0.1:{listening.getsockname()[1]}"
    await server.attach(listening)
    async with aiohttp.ClientSession(origin) as client:
        yield server, client, origin
    await server.close()


async def test_a_request_is_on_disk_with_its_body_and_receipt_when_the_reply_arrives(tmp_path):
    async with serving(journal=tmp_path / "log") as (server, client, origin):
        response = await client.get("/products?n=3")
        line = json.loads((tmp_path / "log").read_text())
        body = await response.text()
    assert (line["method"], line["path"], line["query"], line["status"]) == ("GET", "/products", "n=3", 200)
    assert line["receipt"] == response.headers["X-Request-Id"]
    assert line["receipt"] in body
    assert server.hits(origin).requests[0].body() == body


async def test_a_head_request_discloses_nothing():
    async with serving() as (server, client, origin):
        assert (await client.head("/table")).status == 200
    (logged,) = server.hits(origin).requests
    assert (logged.facts, logged.body()) == ((), "")


async def test_the_part_that_is_cut_off_discloses_nothing():
    facts = [Fact("first", 1, "one;"), Fact("second", 2, "two;")]
    async with serving(with_site(lambda visit: Response("one;two;", facts, cut_at=7))) as (server, client, origin):
        assert await (await client.get("/")).text() == "one;two"
    assert [fact.id for fact in server.hits(origin).requests[0].facts] == ["first"]


async def test_each_trial_has_its_own_state_and_the_seed_decides_its_markers():
    async def visit(seed):
        async with serving(seed=seed) as (server, client, origin):
            assert [(await client.get("/flaky")).status for _ in range(3)] == [500, 200, 200]
            return server.hits(origin).requests[1].facts[0].value

    assert await visit("a") == await visit("a") != await visit("b")


@pytest.mark.parametrize("count", ["1001", "0", "-1", "x", "²", pytest.param("9" * 5000, id="long")])
async def test_a_count_past_the_limit_gets_one_clear_message(count):
    async with serving() as (_, client, _origin):
        response = await client.get("/products", params={"n": count})
        assert response.status == 400
        assert "from 1 to 1000" in await response.text()


async def test_missing_paths_are_logged_and_odd_requests_do_no_harm(capfd):
    async with serving() as (server, client, origin):
        for line in (b"GET /%ff\xfe?\xff HTTP/1.0", b"OPTIONS * HTTP/1.0", b"\x16\x03\x01"):
            reader, writer = await asyncio.open_connection("127.0.0.1", int(origin.rpartition(":")[2]))
            writer.write(line + b"\r\n\r\n")
            assert (await reader.read()).startswith(b"HTTP/")
            writer.close()
        assert (await client.get("/no/such/page")).status == 404
    assert json.loads(encode(server.hits(origin)))["requests"][-1]["path"] == "/no/such/page"
    assert capfd.readouterr().err == ""


async def test_a_flood_is_cut_off(monkeypatch):
    monkeypatch.setattr(site_server, "MAX_REQUESTS", 3)
    async with serving() as (server, client, origin):
        assert [(await client.get("/")).status for _ in range(5)] == [200, 200, 200, 429, 429]
    hits = server.hits(origin)
    assert (hits.flooded, len(hits.requests)) == (True, 3)


async def test_a_trial_whose_site_failed_cannot_be_scored():
    async with serving(with_site(lambda visit: 1 / 0)) as (server, client, origin):
        await client.get("/")
    with pytest.raises(FetchproofError, match="ZeroDivisionError"):
        server.hits(origin)


async def test_a_replay_agrees_with_a_true_log_and_finds_a_planted_fact():
    async with serving() as (server, client, origin):
        for path in ("/flaky", "/flaky", "/table"):
            await client.get(path)
    hits = server.hits(origin)
    assert replay(ROUND2, hits) == []
    planted = msgspec.structs.replace(hits.requests[0], facts=hits.requests[2].facts)
    assert replay(ROUND2, msgspec.structs.replace(hits, requests=(planted,))) == [
        "request 1 (/flaky) differs in its facts"
    ]
