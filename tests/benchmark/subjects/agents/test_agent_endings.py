import asyncio
import json

import pytest

from fetchproof.formats.subject import Limits
from tests.support.agents import PROMPT, agent, attempt, each_cli, tool_results
from tests.support.model_server import Fail, Hang, ModelServer, Say, Shell, Tool, steps

PRICES = {"usd_per_million_input": 1000, "usd_per_million_cached": 500, "usd_per_million_output": 1000}
"""Ten cents a response."""


@each_cli
async def test_a_finished_trial_has_its_reply_calls_and_usage(model, kind):
    model.script, model.answers_as = steps(Shell("echo héllo"), Say('{"a": 1}')), "stand-in"
    outcome = await attempt(agent(kind, **PRICES))
    assert (outcome.ending, outcome.reply, outcome.refused) == ("finished", '{"a": 1}', ())
    usage = outcome.usage
    assert (usage.turns, usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (2, 200, 80, 40)
    assert usage.usd == pytest.approx(0.2)
    assert usage.models == ("stand-in",)
    assert {"claude": "Bash", "codex": "exec_command", "gemini": None}[kind] in (usage.tools or [None])
    assert not [tool for tool in usage.tools or () if "user_input" in tool or "Question" in tool]
    assert usage.skills == (None if kind == "gemini" else ())
    first, *_, last = outcome.transcript["steps"]
    assert (first["message"], last["message"]) == (PROMPT, '{"a": 1}')
    [result] = tool_results(outcome)
    assert "héllo" in result
    assert all(json.loads(line) for line in outcome.raw["stream.jsonl"].splitlines())


@pytest.mark.parametrize("kind", ["claude", "codex"])
async def test_a_cost_is_known_only_where_the_cli_knows_the_price(model, kind):
    model.script = steps(Say("no JSON here"))
    outcome = await attempt(agent(kind))
    assert (outcome.ending, outcome.reply) == ("finished", "no JSON here")
    assert outcome.usage.usd > 0 if kind == "claude" else outcome.usage.usd is None


async def test_the_price_that_claude_guesses_for_an_unknown_model_is_not_reported(model):
    model.script = steps(Say("{}"))
    usage = (await attempt(agent("claude", "home-made"))).usage
    assert (usage.models, usage.usd) == (("home-made",), None)


@each_cli
@pytest.mark.parametrize(("status", "ending"), [(401, "bad_credential"), (429, "rate_limited"), (500, "api_error")])
async def test_an_api_error_is_the_set_ups_fault_and_changes_no_model(model, kind, status, ending):
    model.script = steps(Fail(status))
    outcome = await attempt(agent(kind))
    assert (outcome.ending, outcome.reply) == (ending, "")
    assert (outcome.usage.models, outcome.usage.input_tokens, outcome.usage.usd) == (None, None, None)
    assert outcome.transcript["steps"][-1]["message"] == outcome.detail
    assert len(model.requests) == 1


@pytest.mark.parametrize("kind", ["claude", "codex"])
async def test_retries_are_bounded_and_a_bad_key_is_not_retried(model, kind):
    model.script = steps(Fail(500))
    assert (await attempt(agent(kind, api_retries=1))).ending == "api_error"
    assert len(model.requests) == 2
    model.script = steps(Fail(401))
    outcome = await attempt(agent(kind, api_retries=9))
    assert "_API_KEY was refused" in outcome.detail
    assert len(model.requests) < 6


@pytest.mark.parametrize("kind", ["claude", "codex"])
async def test_a_call_that_succeeds_on_a_retry_spoils_nothing(model, kind):
    model.script = lambda request: Fail(500) if len(model.requests) == 1 else Say("{}")
    outcome = await attempt(agent(kind, api_retries=1))
    assert (outcome.ending, outcome.usage.turns) == ("finished", 1)


async def test_a_full_context_is_the_subjects_own_failure(model):
    model.script = steps(Shell("true"), Fail(400, "prompt is too long: 1000001 tokens > 1000000 maximum"))
    assert (await attempt(agent("claude"))).ending == "crashed"


@each_cli
async def test_a_timeout_is_the_subjects_unless_the_api_fell_silent_or_kept_failing(model, kind):
    async def until(is_stuck, *replies):
        with ModelServer(steps(*replies)) as server:
            subject = agent(kind, base_url=server.url + ("/v1" if kind == "codex" else ""), api_retries=9)
            return await attempt(subject, time_is_up=lambda room: is_stuck(room, len(server.requests)), timeout=2)

    slow, silent, failing = await asyncio.gather(
        until(lambda room, _: any(room.folder.iterdir()), Shell("echo first"), Shell("touch a; tail -f a"), Hang()),
        until(lambda _, requests: requests == 2, Shell("true"), Hang()),
        until(lambda _, requests: requests >= 3, Shell("true"), Fail(500)),
    )
    assert (slow.ending, silent.ending, failing.ending) == ("timeout", "api_error", "api_error")
    assert "had not answered" in silent.detail
    assert (slow.usage.turns, slow.usage.input_tokens, slow.usage.output_tokens) == (2, 200, 40)
    assert "first" in tool_results(slow)[0]
    assert "tail -f" in json.dumps(slow.transcript)


@each_cli
@pytest.mark.parametrize(("calls", "ending", "reply"), [(1, "finished", "{}"), (2, "turn_limit", "")])
async def test_a_limit_of_two_turns_allows_exactly_two_responses(model, kind, calls, ending, reply):
    model.script = steps(*[Shell("true")] * calls, Say("{}"))
    outcome = await attempt(agent(kind), turns=2)
    assert (outcome.ending, outcome.reply) == (ending, reply)


async def test_the_clock_ends_a_cli_whose_api_never_answers(model):
    model.script = steps(Hang())
    outcome = await attempt(agent("codex"), timeout=1)
    assert "at the time limit of 1 s" in outcome.detail


async def test_codex_is_stopped_at_the_turn_limit_though_it_has_none_of_its_own(model):
    model.script = steps(Tool("exec", 'text((await tools.exec_command({cmd: "sleep 0.1"})).output)'))
    outcome = await attempt(agent("codex"), turns=2)
    assert outcome.ending == "turn_limit"
    assert "tools.exec_command" in json.dumps(outcome.transcript)


@each_cli
async def test_a_trial_is_stopped_at_the_money_limit(model, kind):
    model.script = lambda request: Shell(f"sleep 0.1; echo {len(request.results)}")
    outcome = await attempt(agent(kind, **PRICES), usd=0.25)
    assert outcome.ending == "money_limit"
    assert outcome.usage.usd > 0.25


async def test_claude_keeps_the_money_limit_at_its_own_prices(model):
    model.script = steps(Shell("true"))
    assert (await attempt(agent("claude"), usd=0.001)).ending == "money_limit"


def test_a_money_limit_that_cannot_be_kept_is_a_caveat(model):
    def unkept(subject):
        return any("money is not kept" in caveat for caveat in subject.describe(Limits(usd=1)).caveats)

    assert [unkept(agent("codex")), unkept(agent("codex", **PRICES)), unkept(agent("claude"))] == [True, False, False]


@pytest.mark.parametrize("kind", ["claude", "codex"])
async def test_the_commands_that_agents_really_write_are_not_denied(model, kind):
    commands = [
        'for page in 1 2; do echo "$(echo $page)" > /tmp/page$page.html; done; cat /tmp/page*.html >/dev/null',
        "cd /tmp && cat > read.py <<'END'\n# a comment\nprint(len(open('page1.html').read()))\nEND\npython3 read.py",
        'mkdir -p ~/out && python3 -c "\nimport re\n# a comment\nprint(1)" | tee ~/out/a; rm -r ~/out',
    ]
    model.script = steps(*(Shell(f"{command} && echo ran-$((6*7))") for command in commands), Say("{}"))
    results = tool_results(await attempt(agent(kind)))
    assert ["ran-42" in result for result in results] == [True] * 3, results
