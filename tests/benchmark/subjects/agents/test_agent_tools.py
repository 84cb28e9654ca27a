"""The real CLIs open the site with their own tools. The model is scripted."""

import json
import re
import shutil
import socket

import pytest
from aiohttp import web

from fetchproof.errors import FetchproofError
from fetchproof.formats.trial import Isolation
from tests.support.agents import KINDS, agent, agent_environment, attempt, tool_results
from tests.support.model_server import ModelServer, Say, Tool, steps
from tests.support.programs import AGENT_CLIS, PROJECT, fetchproof, need
from tests.support.rooms import HOST, serving
from tests.support.runs import contents, read_json

FETCH = {
    "claude": lambda url: Tool("WebFetch", {"url": url, "prompt": "Give the code."}),
    "gemini": lambda url: Tool("web_fetch", {"url": url}),
}
BROWSER_TOOL = {
    "claude": lambda name, arguments: Tool(f"mcp__browser__{name}", arguments),
    "codex": lambda name, arguments: Tool(name, arguments, namespace="mcp__browser"),
    "gemini": lambda name, arguments: Tool(f"mcp_browser_{name}", arguments),
}


@pytest.mark.parametrize("kind", FETCH)
async def test_a_clis_own_fetch_tool_reads_the_site_by_either_scheme(model, kind):
    async def page(request):
        return web.Response(text=f"<p>KT-4417 at {request.path} over {request.scheme}</p>", content_type="text/html")

    def script(request):
        # Claude Code has a second model, without tools, answer from the page.
        is_main = request.body.get("tools")
        fetches = [FETCH[kind](f"{scheme}://{HOST}/{scheme}") for scheme in ("https", "http")]
        return steps(*fetches, Say("{}"))(request) if is_main else Say(request.texts[-1])

    model.script = script
    async with serving(page) as site:
        outcome = await attempt(agent(kind), site=site)
    assert "KT-4417 at /https over https" in tool_results(outcome)[0]
    assert "KT-4417 at /http over" in tool_results(outcome)[1]
    assert (outcome.ending, outcome.refused) == ("finished", ())


def documented_plan(tmp_path):
    """The recipe in the docs, with the install that it asks for."""
    need("playwright-mcp"), need("chromium")
    for package in ("@playwright", "playwright", "playwright-core"):
        shutil.copytree(AGENT_CLIS.parent / package, tmp_path / "browser/node_modules" / package)
    blocks = re.findall(r"```toml\n(.*?)```", (PROJECT / "docs/agents.md").read_text(), re.DOTALL)
    return next(block for block in blocks if "@playwright/mcp" in block)


@pytest.mark.parametrize("kind", KINDS)
def test_playwright_mcp_shows_what_a_pages_script_wrote(tmp_path, kind):
    (plan := tmp_path / "plan.toml").write_text(documented_plan(tmp_path).replace('"claude"', f'"{kind}"'))

    def script(request):
        url = re.search(r"https://\S+/js", " ".join(request.texts))[0]
        tool = BROWSER_TOOL[kind]
        token = re.search(r"BK-\w{8}", "".join(request.results))
        said = Say(json.dumps({"js_token": token and token[0]}))
        return steps(tool("browser_navigate", {"url": url}), tool("browser_snapshot", {}), said)(request)

    with ModelServer(script) as server:
        flags = ("--task", "round1", "--trials", 1, "--out", tmp_path / "run")
        done = fetchproof("run", plan, *flags, env=agent_environment(server, tmp_path / "home"))
    assert done.returncode == 0, done.stderr
    [score] = map(read_json, tmp_path.glob("run/trials/*/score.json"))
    verdicts = {field["pointer"]: field["verdict"] for field in score["fields"]}
    assert verdicts["/js_token"] == "grounded", server.requests[-1].results
    assert f"{tmp_path}/browser/node_modules" in read_json(tmp_path / "run/manifest.json")["subjects"][0]["files"]


SERVER = """
[[subjects]]
kind = "claude"
[subjects.options.mcp_servers.weather]
command = "{command}"
args = ["./server.sh"]
env = {{ API_KEY = "dummy-literal-secret", OTHER = "${{MINE}}" }}
"""


@pytest.mark.parametrize(
    ("command", "mounted", "message"),
    [("no-such-server", True, "no-such-server: not found"), ("sh", False, "cannot open"), ("sh", True, "[redacted]")],
)
def test_a_server_that_does_not_start_is_refused_before_any_trial(tmp_path, command, mounted, message):
    (tmp_path / "server.sh").write_text("echo refused $API_KEY $OTHER >&2")
    (plan := tmp_path / "plan.toml").write_text('mounts = "server.sh"' * mounted + SERVER.format(command=command))
    with ModelServer() as server:
        environment = agent_environment(server, tmp_path / "home") | {"MINE": "dummy-passed-secret"}
        done = fetchproof("run", plan, "--dry-run", "--json", env=environment)
    assert (done.returncode, "weather of claude does not start" in done.stderr) == (2, True)
    assert message in done.stderr
    assert "dummy-" not in done.stdout + done.stderr


def test_a_servers_secrets_are_stored_nowhere(tmp_path):
    reply = '{"jsonrpc": "2.0", "id": 1, "error": {"code": 1, "message": "no"}}'
    (tmp_path / "server.sh").write_text(f"echo '{reply}'")
    (plan := tmp_path / "plan.toml").write_text('mounts = "server.sh"' + SERVER.format(command="sh"))
    with ModelServer(steps(Say("{}"))) as server:
        environment = agent_environment(server, tmp_path / "home") | {"MINE": "dummy-passed-secret"}
        done = fetchproof("run", plan, "--task", "round2", "--trials", 1, "--out", tmp_path / "run", env=environment)
    assert (done.returncode, "the MCP server weather failed" in done.stderr) == (2, True)
    assert (tmp_path / "run/manifest.json").exists() and not list(tmp_path.glob("run/**/score.json"))
    assert not [path for path, data in contents(tmp_path / "run").items() if re.search(rb"dummy-\w+-secret", data)]


def test_a_server_that_does_not_answer_at_its_url_is_refused():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        subject = agent("gemini", mcp_servers={"weather": {"url": f"http://127.0.0.1:{ours.getsockname()[1]}/mcp"}})
        with pytest.raises(FetchproofError, match="weather of gemini does not answer"):
            subject.check_programs(Isolation(mode="none"))
        ours.listen()
        subject.check_programs(Isolation(mode="none"))
