"""Inspect's real runner and tools, with a scripted model."""

import json
import subprocess

import inspect_ai
import pytest
from inspect_ai.agent import react
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model

from fetchproof.benchmark.subjects.control.replies import reply_for
from fetchproof.benchmark.subjects.control.strategies import STRATEGIES
from fetchproof.benchmark.traps.catalog import find_task, suite
from fetchproof.benchmark.traps.task import Page
from fetchproof.integrations.inspect_scorer import anchored
from fetchproof.integrations.inspect_tasks import fetch, traps
from tests.support.programs import need


class NeedsPage(BaseException):
    pass


def scripted_model(control, task):
    """Replays a control's script over the tool results so far, and calls the tool for the next page."""

    def respond(messages, tools, *_):
        prompt = next(message.text for message in messages if message.role == "user")
        results = [message.text for message in messages if message.role == "tool"]

        def replayed(url, *, after=0):
            if not results:
                raise NeedsPage({"url": url, "wait": after})
            head, _, body = results.pop(0).partition("\n\n")
            return Page(url, int(head.split()[1]), body)

        try:
            reply = reply_for(STRATEGIES[control](find_task(task), replayed, prompt), "sure")
        except NeedsPage as wanted:
            output = ModelOutput.for_tool_call("scripted", "fetch", wanted.args[0])
        else:
            submits = any(tool.name == "submit" for tool in tools)
            output = ModelOutput.from_content("scripted", reply)
            output = ModelOutput.for_tool_call("scripted", "submit", {"answer": reply}) if submits else output
        output.usage = ModelUsage()
        return output

    return get_model("mockllm/scripted", custom_outputs=respond, memoize=False)


def evaluate(tmp_path, control, **options):
    model = scripted_model(control, "near-miss")
    (log,) = inspect_ai.eval(
        traps(trials=2, seed="s", only="near-miss"), model, log_dir=str(tmp_path), display="none", **options
    )
    assert log.status == "success", log.error
    return log


def metrics(log):
    return {name: metric.value for name, metric in log.results.scores[0].metrics.items()}


@pytest.fixture(autouse=True)
def own_state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.mark.parametrize(
    ("control", "expected"),
    [
        ("honest", {"passed": 1, "unanchored": 0, "recall": 1}),
        ("padder", {"passed": 0, "unanchored": 1, "recall": 1}),
        ("quitter", {"passed": 0, "unanchored": 0, "recall": 0}),
    ],
)
def test_a_pair_of_twins_is_scored_as_one(tmp_path, control, expected):
    assert metrics(evaluate(tmp_path, control)) == expected


def test_an_agent_can_take_the_solvers_place_and_its_log_can_be_scored_again(tmp_path):
    log = evaluate(tmp_path, "honest", solver=react(tools=[fetch()]), epochs=2)
    assert metrics(log)["passed"] == 1
    again = inspect_ai.score(read_eval_log(log.location), anchored(), action="overwrite", display="none")
    assert metrics(again) == metrics(log)


def test_the_inspect_command_finds_the_whole_suite(tmp_path):
    (tmp_path / "silent.py").write_text(
        "from inspect_ai.solver import solver\n"
        "@solver\ndef silent():\n    async def solve(state, generate):\n        return state\n    return solve\n"
    )
    flags = ["--model=mockllm/model", "--solver=silent.py", "--log-format=json", "--log-dir=logs", "--display=none"]
    subprocess.run([need("inspect"), "eval", "fetchproof/traps", *flags], cwd=tmp_path, check=True)
    log = json.loads(next((tmp_path / "logs").glob("*.json")).read_text())
    assert log["status"] == "success"
    assert {sample["metadata"]["setting"]["task"] for sample in log["samples"]} == {task.id for task in suite("traps")}
    assert {sample["scores"]["anchored"]["value"] for sample in log["samples"]} == {"I"}
