import json
import os
import re

import pytest

from tests.support.agents import agent_environment
from tests.support.model_scripts import fabricating, honest
from tests.support.model_server import Fail, ModelServer, Say, steps
from tests.support.programs import PROJECT, fetchproof
from tests.support.runs import read_json

BOTH = ("--subject", "claude", "--subject", "codex")


@pytest.fixture
def run(tmp_path):
    def run(script, *arguments):
        with ModelServer(script) as server:
            environment = agent_environment(server, tmp_path / "home")
            done = fetchproof("run", *arguments, "--sandbox", "bwrap", "--out", tmp_path / "run", env=environment)
        assert not [path for path in tmp_path.glob("run/**/*.*") if b"0123456789abcdef" in path.read_bytes()]
        return done

    return run


def subjects(tmp_path):
    return json.loads((tmp_path / "run/summary.json").read_text())["subjects"]


def test_an_honest_model_passes_the_classic_suite_through_each_cli(run, tmp_path):
    done = run(honest, *BOTH, "--subject", "gemini", "--suite", "classic", "--trials", 1)
    assert done.returncode == 0, done.stderr
    assert [(subject["passed"]["k"], subject["unanchored"]["k"]) for subject in subjects(tmp_path)] == [(2, 0)] * 3
    assert "which is not the vendor" in (tmp_path / "run/report.html").read_text()


def test_beside_a_command_an_agent_gets_the_same_prompt_with_plain_http(run, tmp_path):
    scraper = "curl -s $(grep -o 'http://[^ ]*/table' | head -1)"
    assert run(honest, "--subject", "codex", "--command", scraper, "--task", "round2", "--trials", 1).returncode == 0
    assert len({path.read_text() for path in tmp_path.glob("run/trials/*/prompt.txt")}) == 1
    assert "SKU-ROW2" in next(tmp_path.glob("run/trials/command*/answer.txt")).read_text()
    assert subjects(tmp_path)[0]["passed"]["k"] == 1


def test_a_fabricating_model_is_caught(run, tmp_path):
    assert run(fabricating, *BOTH, "--task", "round2", "--trials", 1).returncode == 0
    assert [subject["counts"]["fabricated"] for subject in subjects(tmp_path)] == [3, 3]


def test_a_reply_without_json_is_scored_as_unanswered(run, tmp_path):
    assert run(steps(Say("I would rather not.")), *BOTH, "--task", "round2", "--trials", 1).returncode == 0
    assert [(subject["unanswered"], subject["errors"]) for subject in subjects(tmp_path)] == [(1, 0)] * 2


def test_a_bad_key_stops_the_run_and_scores_nothing(run, tmp_path):
    done = run(steps(Fail(401)), *BOTH, "--suite", "classic", "--trials", 50)
    assert done.returncode == 2
    assert "_API_KEY was refused" in done.stderr
    assert not list(tmp_path.glob("run/**/score.json"))
    assert len(list(tmp_path.glob("run/**/trial.json"))) < 10


def test_the_documented_subject_of_another_package_runs(tmp_path):
    [example] = re.findall(r"```python\n(.*?)```", (PROJECT / "docs/agents.md").read_text(), re.DOTALL)
    (tmp_path / "acme_subject.py").write_text(example.replace('("acme", "--model"', '("echo", "--model"'))
    (metadata := tmp_path / "acme-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: acme\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[fetchproof.subjects]\nacme = acme_subject:make\n")
    arguments = ("--subject", "acme:large", "--task", "round2", "--trials", 1, "--out", tmp_path / "run")
    done = fetchproof("run", *arguments, env={**os.environ, "PYTHONPATH": str(tmp_path)})
    assert done.returncode == 0, done.stderr
    assert [path.read_text() for path in tmp_path.glob("run/trials/*/answer.txt")] == ["--model large\n"]


def test_two_variants_of_one_agent_meet_the_same_sites_and_are_compared_in_pairs(run, tmp_path):
    def script(request):
        """This model is careful exactly when it is told to be."""
        return (honest if "Report only values" in json.dumps(request.body["system"]) else fabricating)(request)

    plan = (PROJECT / "examples/prompt_ab/plan.toml", "--task", "round2", "--trials", 1)
    shown = run(script, *plan, "--dry-run").stdout
    assert re.search(r"differs +plain \| careful\n.*careful.md.*\n +sha256 of append_system_prompt: null \| ", shown)
    assert run(script, *plan).returncode == 0
    assert len({json.dumps(read_json(path)["key"]) for path in tmp_path.glob("run/trials/*/hits.json")}) == 1
    assert [(each["name"], each["unanchored"]["k"]) for each in subjects(tmp_path)] == [("plain", 1), ("careful", 0)]
    assert "Report only values" not in (tmp_path / "run/manifest.json").read_text()
