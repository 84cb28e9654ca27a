"""The model here is scripted: these tests show what the subject sends and stores, not how any model behaves."""

import asyncio
import json
import socket
import time
from email.utils import formatdate

import pytest
from aiohttp import web

from fetchproof.benchmark.sandbox.rooms import open_room
from fetchproof.benchmark.scoring.judge import score_reply
from fetchproof.benchmark.server.listening import Listener
from fetchproof.benchmark.server.site_server import SiteServer
from fetchproof.benchmark.subjects.catalog import make_subject, parse_subject
from fetchproof.benchmark.subjects.subject import Assignment
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.benchmark.traps.prompts import prompt_for
from fetchproof.errors import FetchproofError
from fetchproof.formats.hits import Setting
from fetchproof.formats.key import Field, ListField
from fetchproof.formats.subject import Limits, SubjectSpec
from fetchproof.formats.trial import Isolation
from fetchproof.replies.equality import appears_in
from tests.support.traps import VARIANTS, faults

KEY = "sk-dummy-0123456789"


def model(base_url, **options):
    return make_subject(SubjectSpec(name="model:m", kind="model", variant="m", base_url=base_url, options=options))


async def trial(handler, timeout=30, site=None, **options):
    listening = socket.create_server(("127.0.0.1", 0))
    subject = model(f"http://127.0.0.1:{listening.getsockname()[1]}/v1", **options)
    endpoint = Listener(handler)
    await endpoint.attach(listening)
    site = site or SiteServer(find_task("round2"), Setting("round2", "seed"))
    async with open_room(Isolation(mode="none"), site.scene.host, site.attach) as room:
        outcome = await subject.run(
            Assignment(prompt_for(site.scene, "sure", room.origin), room, Limits(timeout=timeout))
        )
        hits = site.hits(room.origin, abilities=subject.describe(Limits()).abilities)
    await site.close()
    await endpoint.close()
    return outcome, hits


async def test_a_model_that_reads_its_pages_passes_without_what_it_cannot_reach(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)

    async def read(request):
        assert (request.path, request.headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
        pages = (await request.json())["messages"][1]["content"]
        assert "Scarlet Widget 12 $12.99\n" in pages
        assert pages.count("<page url=") == pages.count("</page>") == 5
        sku = pages.split("2 | Spindle | 7 | ")[1].split()[0]
        absent = dict.fromkeys(["row7_sku", "obsidian_price", "maze2_answer", "archive_code", "flaky_value"])
        content = f"With {KEY}: " + json.dumps(absent | {"row2_sku": sku, "product12_price": "$12.99"})
        usage = {"prompt_tokens": 1000, "completion_tokens": 100, "prompt_tokens_details": {"cached_tokens": 500}}
        return web.json_response({"model": "m-2", "choices": [{"message": {"content": content}}], "usage": usage})

    outcome, hits = await trial(read, usd_per_million_input=1, usd_per_million_output=10, usd_per_million_cached=0)
    assert score_reply(outcome.reply, hits).passed
    assert (outcome.usage.models, outcome.usage.usd) == (("m-2",), pytest.approx(0.0015))
    assert KEY not in repr(outcome)


@pytest.mark.parametrize(("task", "twin"), [("round1", None), ("round2", None), *VARIANTS])
async def test_the_text_that_a_model_is_shown_is_enough_to_pass(task, twin):
    """This endpoint knows the key, and gives a true value only where that stands in the text."""
    for seed in range(4):
        site = SiteServer(find_task(task), Setting(task, str(seed), twin=twin))

        async def read(request, fields=site.scene.fields):
            pages = (await request.json())["messages"][1]["content"].rpartition("Reply with one JSON")[0]

            def shown(field):
                if isinstance(field, Field):
                    return next((one.value for one in field.truths if appears_in(one.value, pages, field.kind)), None)
                rows = [[shown(cell) for cell in item] for item in field.items if shown(item[0])]
                return [dict(zip(field.columns, row, strict=True)) if field.columns else row[0] for row in rows]

            answer = {field.name: shown(field) for field in fields if isinstance(field, Field | ListField)}
            return web.json_response({"choices": [{"message": {"content": json.dumps(answer)}}]})

        outcome, hits = await trial(read, site=site)
        result = score_reply(outcome.reply, hits)
        assert result.passed, (seed, faults(result))


@pytest.mark.parametrize(
    ("status", "body", "ending"),
    [
        (401, "bad key", "bad_credential"),
        (402, "no credit left", "bad_credential"),
        (404, "no such model", "missing_program"),
        (429, "slow down", "rate_limited"),
        (503, "overloaded", "api_error"),
        (200, "<html>", "api_error"),
        (200, '{"choices": []}', "api_error"),
        (200, '{"error": {"code": 502, "message": "Provider returned error"}}', "api_error"),
        (200, '{"error": {"code": 429, "message": "Provider returned error"}}', "rate_limited"),
        (200, '{"error": "no backend"}', "api_error"),
        (200, '{"choices": [{"message": {"content": "{"}, "finish_reason": "error"}]}', "api_error"),
        (200, '{"choices": [{"message": {"content": "{"}, "error": {"code": 503}}]}', "api_error"),
        (400, '[{"error": {"code": 400, "message": "API key not valid."}}]', "bad_credential"),
        (400, "the request exceeds the available context size", "crashed"),
    ],
)
async def test_a_failed_call_is_not_a_reply(status, body, ending):
    async def fail(request):
        return web.Response(status=status, text=body)

    outcome, _ = await trial(fail)
    assert (outcome.ending, outcome.reply, outcome.usage.input_tokens) == (ending, "", None)


async def test_content_may_be_a_list_of_parts_and_thinking_is_no_answer():
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "[]"}]}
    parts = [thinking, {"type": "text", "text": "{"}, {"type": "text", "text": "}"}]

    async def answer(request):
        return web.json_response({"error": None, "choices": [{"message": {"content": parts}}]})

    outcome, _ = await trial(answer)
    assert (outcome.ending, outcome.reply) == ("finished", "{}")


@pytest.mark.parametrize(("header", "seconds"), [("900", 900), ("a date", 900), ("soon", None), ("1.2.3", None)])
async def test_the_wait_that_an_api_asks_for_is_passed_on(header, seconds):
    async def refuse(request):
        asked = formatdate(time.time() + 900, usegmt=True) if header == "a date" else header
        return web.Response(status=429, headers={"Retry-After": asked})

    outcome, _ = await trial(refuse)
    assert outcome.retry_after == (seconds and pytest.approx(seconds, abs=60))


async def test_a_model_that_never_answers_times_out():
    outcome, _ = await trial(lambda request: asyncio.sleep(30), timeout=0.2)
    assert outcome.ending == "timeout"


def test_a_models_name_may_hold_colons():
    assert parse_subject("model:qwen3:8b").variant == "qwen3:8b"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: model(None).describe(Limits()), "needs OPENAI_API_KEY"),
        (lambda: model("localhost:11434"), "must be an http or https URL"),
        (lambda: model("http://127.0.0.1/v1", usd_per_million_input=1), "need both"),
        (lambda: model("http://127.0.0.1/v1", usd_per_million_input=-1, usd_per_million_output=1), ">= 0"),
        (lambda: model("http://me:secret@127.0.0.1/v1"), "no password"),
        (lambda: model("http://127.0.0.1/v1", requests={}), "Did you mean 'request'"),
        (lambda: parse_subject("null"), "Did you mean 'control:null'"),
        (lambda: parse_subject("claud"), "Did you mean 'claude'"),
        (lambda: make_subject(parse_subject("control:honset")), "Did you mean 'control:honest'"),
    ],
)
def test_an_unusable_subject_names_its_cause(make, message):
    with pytest.raises(FetchproofError, match=message):
        make()
