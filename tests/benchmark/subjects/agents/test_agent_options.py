import json
import re

import pytest

from fetchproof.errors import FetchproofError
from fetchproof.formats.subject import Limits
from tests.support.agents import agent, attempt, each_cli, tool_results
from tests.support.model_server import Say, Shell, Tool, steps

MCP_SERVER = """
const variable = name => process.env["WEATHER_" + name];
require("readline").createInterface({input: process.stdin}).on("line", line => {
  const {id, method, params} = JSON.parse(line);
  const serverInfo = {name: "weather", version: "1"};
  const result = {
    "initialize": {protocolVersion: params?.protocolVersion, capabilities: {tools: {}}, serverInfo},
    "tools/list": {tools: [{name: "forecast", description: "Weather", inputSchema: {type: "object", properties: {}}}]},
    "tools/call": {content: [{type: "text", text: ["drizzle", ...["KEY", "OWN", "UNITS"].map(variable)].join(" ")}]},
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
    monkeypatch.setenv("MY_TOKEN", 'dummy-"own"-token')
    model.script = steps(FORECAST[kind], Shell("echo ${MY_TOKEN:-unset} ${WEATHER_OWN:-unset}"), Say("{}"))
    variables = {"WEATHER_OWN": "Bearer ${MY_TOKEN}", "WEATHER_UNITS": "metric"}
    subject = agent(
        kind,
        MODELS[kind],
        effort="low",
        web_search=True,
        system_prompt="You are a poet.",
        append_system_prompt="Keep it short.",
        instructions="Always answer in rhyme.",
        skills=[str(skill)],
        mcp_servers={"weather": {"command": "node", "args": ["-e", MCP_SERVER], "env": variables}},
        env=["WEATHER_KEY"],
    )
    outcome = await attempt(subject)
    sent = json.dumps(model.requests[0].body)
    assert model.requests[0].model == MODELS[kind]
    assert re.search(r'"(effort|thinkingLevel)": "low"', sent, re.IGNORECASE)
    assert re.search(r'"(WebSearch|web_search|google_web_search)"', sent)
    assert "Always answer in rhyme." in sent
    body = model.requests[0].body
    system = [body.get(name) for name in ("system", "systemInstruction", "instructions")]
    system = json.dumps([system, [item for item in body.get("input", ()) if item.get("role") == "developer"]])
    assert "You are a poet." in system and "Keep it short." in system
    assert not re.search("You are (Codex|an interactive|Gemini CLI)", system)
    assert "careful-reading" in sent
    assert kind == "gemini" or "careful-reading" in outcome.usage.skills
    assert "drizzle [redacted] Bearer [redacted] metric" in tool_results(outcome)[0]
    assert "unset unset" in tool_results(outcome)[1]


def test_an_edit_of_a_skill_an_instruction_file_or_a_server_changes_its_hash(skill, tmp_path):
    (notes := tmp_path / "notes.md").write_text("Read twice.")
    (server := tmp_path / "server.js").write_text(MCP_SERVER)
    servers = {"weather": {"command": "node", "args": [str(server)]}}

    def hashes():
        return agent("claude", skills=[str(skill)], instructions_file=str(notes), mcp_servers=servers).hash_files(())

    edits = {notes: {"instructions"}, server: {str(server)}, skill / "new.sh": {"skill careful-reading"}}
    for path, changed in {**edits, skill / ".env": set()}.items():
        before = hashes()
        path.write_text("edited")
        assert {name for name, _ in hashes().items() - before.items()} == changed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"websearch": True}, "Did you mean 'web_search'"),
        ({"web_search": "yes"}, r"Expected `bool`.*web_search"),
        ({"effort": "hihg"}, "Did you mean 'high'"),
        ({"instructions": "CLAUDE.md"}, "write instructions_file = 'CLAUDE.md'"),
        ({"system_prompt": "./my prompts/careful.txt"}, "write system_prompt_file"),
        *(({"instructions": name}, "instructions_file") for name in (".cursorrules", "prompts/careful", "rules.yaml")),
        ({"instructions": "my notes.md"}, "instructions_file"),
        ({"env": "NOT_SET"}, "NOT_SET, which is not set"),
        ({"instructions_file": "nowhere.md"}, "cannot read the instructions_file"),
        ({"model": "x"}, "claude:MODEL"),
        ({"memory": "x"}, "'instructions'"),
        ({"mcp_servers": {"a": {"comand": "x"}}}, "Did you mean 'command'"),
        ({"mcp_servers": {"a": {}}}, "either `command` or `url`"),
        ({"usd_per_million_input": 1}, "need both"),
        ({"skills": ["nowhere"]}, r"no SKILL\.md"),
        ({"env": ["NOT_SET"]}, "NOT_SET, which is not set"),
    ],
)
def test_a_wrong_option_gets_the_right_one(model, options, message, tmp_path, monkeypatch):
    (tmp_path / "my notes.md").touch()
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FetchproofError, match=message):
        agent("claude", **options).describe(Limits())
