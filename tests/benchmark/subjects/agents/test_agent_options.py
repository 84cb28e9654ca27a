import json
import re

import pytest

from fetchproof.errors import FetchproofError
from fetchproof.formats.subject import Limits
from tests.support.agents import agent, attempt, each_cli, tool_results
from tests.support.model_server import Say, Tool, steps

MCP_SERVER = """
require("readline").createInterface({input: process.stdin}).on("line", line => {
  const {id, method, params} = JSON.parse(line);
  const serverInfo = {name: "weather", version: "1"};
  const result = {
    "initialize": {protocolVersion: params?.protocolVersion, capabilities: {tools: {}}, serverInfo},
    "tools/list": {tools: [{name: "forecast", description: "Weather", inputSchema: {type: "object", properties: {}}}]},
    "tools/call": {content: [{type: "text", text: "drizzle " + process.env.WEATHER_KEY}]},
  }[method];
  const answer = result ? {result} : {error: {code: -32601, message: "unknown"}};
  if (id !== undefined) console.log(JSON.stringify({jsonrpc: "2.0", id, ...answer}));
});
"""
FORECAST = {
    "claude": Tool("mcp__weather__forecast", {}),
    "codex": Tool("forecast", {}, namespace="mcp__weather"),
    "gemini": Tool("mcp_weather_forecast", {}),
}
MODELS = {"claude": "claude-opus-5-5", "codex": "gpt-5.5", "gemini": "gemini-3-flash-preview"}


@pytest.fixture
def skill(tmp_path):
    folder = tmp_path / "careful-reading"
    folder.mkdir()
    (folder / "SKILL.md").write_text("---\nname: careful-reading\ndescription: Read twice\n---\nRead twice.\n")
    (folder / ".env").write_text("KEY=private")
    return folder


@each_cli
async def test_what_a_plan_asks_for_reaches_the_model(model, kind, skill, monkeypatch):
    monkeypatch.setenv("WEATHER_KEY", "dummy-weather-key")
    model.script = steps(FORECAST[kind], Say("{}"))
    subject = agent(
        kind,
        MODELS[kind],
        effort="low",
        web_search=True,
        instructions="Always answer in rhyme.",
        skills=[str(skill)],
        mcp_servers={"weather": {"command": "node", "args": ["-e", MCP_SERVER]}},
        env=["WEATHER_KEY"],
    )
    outcome = await attempt(subject)
    sent = json.dumps(model.requests[0].body)
    assert model.requests[0].model == MODELS[kind]
    assert re.search(r'"(effort|thinkingLevel)": "low"', sent, re.IGNORECASE)
    assert re.search(r'"(WebSearch|web_search|google_web_search)"', sent)
    assert "Always answer in rhyme." in sent
    assert "careful-reading" in sent
    assert kind == "gemini" or "careful-reading" in outcome.usage.skills
    assert "drizzle [redacted]" in tool_results(outcome)[0]


def test_the_manifest_gets_the_hash_of_each_file_of_a_skill(model, skill):
    configuration = agent("claude", skills=[str(skill)]).describe(Limits()).configuration
    [(name, digest)] = [item for item in configuration.items() if "careful-reading" in item[0]]
    assert (name, digest[:7]) == ("~/.claude/skills/careful-reading/SKILL.md", "sha256:")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"websearch": True}, "Did you mean 'web_search'"),
        ({"web_search": "yes"}, r"Expected `bool`.*web_search"),
        ({"effort": "hihg"}, "Did you mean 'high'"),
        ({"model": "x"}, "claude:MODEL"),
        ({"memory": "x"}, "'instructions'"),
        ({"mcp_servers": {"a": {"comand": "x"}}}, "Did you mean 'command'"),
        ({"mcp_servers": {"a": {}}}, "either `command` or `url`"),
        ({"usd_per_million_input": 1}, "need both"),
        ({"skills": ["nowhere"]}, r"no SKILL\.md"),
        ({"env": ["NOT_SET"]}, "NOT_SET, which is not set"),
    ],
)
def test_a_wrong_option_gets_the_right_one(model, options, message):
    with pytest.raises(FetchproofError, match=message):
        agent("claude", **options).describe(Limits())
