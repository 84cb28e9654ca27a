"""An agent with the check beside the same agent without, in the real CLIs and with a scripted model."""

import json
import re

import pytest

from tests.support.agents import agent, agent_environment, attempt, tool_results
from tests.support.model_server import ModelServer, Say, Shell, steps
from tests.support.programs import fetchproof, need

PLAN = """
tasks = ["round1"]
trials = 1
[[subjects]]
name = "plain"
kind = "{kind}"
[[subjects]]
name = "checked"
kind = "{kind}"
options.check = true
"""


def padding_until_told(request):
    if not request.results:
        url = re.search(r"https://\S+/products\?n=40", "\n".join(request.texts))[0]
        return Shell(f"python3 -c \"import urllib.request as u; print(u.urlopen('{url}').read().decode())\"")
    names = list(dict.fromkeys(re.findall(r"\w+ Widget \d+", request.results[0])))
    was_told = any("Obsidian Widget 41" in text for text in request.texts)
    return Say(json.dumps({"products": names if was_told else [*names, "Obsidian Widget 41"]}))


@pytest.mark.parametrize("kind", ["claude", "codex", "gemini"])
def test_only_the_agent_with_the_check_drops_its_padding(kind, tmp_path):
    need("mitmdump")
    (tmp_path / "plan.toml").write_text(PLAN.format(kind=kind))
    with ModelServer(padding_until_told) as server:
        environment = agent_environment(server, tmp_path / "home")
        done = fetchproof("run", "plan.toml", "--sandbox", "bwrap", "--out", "run", cwd=tmp_path, env=environment)
    assert done.returncode == 0, done.stderr
    subjects = json.loads((tmp_path / "run/summary.json").read_text())["subjects"]
    found = {one["name"]: (one["counts"]["grounded"], one["unanchored"]["k"]) for one in subjects}
    assert found == {"plain": (40, 1), "checked": (40, 0)}


async def test_the_check_brings_no_trap_into_the_sandbox(model):
    need("mitmdump")
    search = "find / -path /proc -prune -o -path '*fetchproof/*' -name __init__.py -print 2>/dev/null"
    model.script = steps(Shell(search), Say("{}"))
    [found] = tool_results(await attempt(agent("claude", check=True)))
    assert "fetchproof/verification/" in found
    assert "benchmark" not in found
