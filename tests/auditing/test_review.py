import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from fetchproof.api.auditing import Reviewer, audit
from fetchproof.api.running import run as make_run
from fetchproof.errors import FetchproofError
from fetchproof.formats.subject import SubjectSpec
from tests.support.agents import agent_environment
from tests.support.model_server import ModelServer, Say, steps
from tests.support.programs import fetchproof, need, need_sandbox

SUBJECT = """echo '{"sentences": []}'"""
REPLY = json.dumps(
    {"sentences": [{"id": 1, "statements": [{"subjects": ["command"], "measure": "passed", "value": 1}]}]}
)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    out = tmp_path_factory.mktemp("review") / "run"
    make_run(out=out, tasks=["round2"], command=SUBJECT, trials=1, sandbox="none")
    (out / "w.md").write_text("Il comando ha superato 1 prova.")
    return out


@pytest.fixture
def run(original, tmp_path):
    return shutil.copytree(original, tmp_path / "run")


def review(run, line):
    return audit(
        run, writeup=run / "w.md", reviewer=Reviewer(SubjectSpec(name="command", kind="command", command=line))
    )


def test_a_reviewer_translates_without_the_run_and_the_rules_judge(run):
    need_sandbox()
    line = f"test ! -e {run} && test ! -e run && grep -q 'Il comando' && echo '{REPLY}'"
    done = fetchproof("audit", run, "--writeup", run / "w.md", "--command", line, "--json")
    result = json.loads(done.stdout)
    [finding] = [finding for finding in result["findings"] if finding["by"] == "model"]
    assert (done.returncode, result["verdict"]) == (1, "REJECT")
    assert finding["evidence"][0] == "The reviewer read it as: command: passed = 1"
    kept = run / result["review"]["folder"]
    assert "0 of 1" not in (kept / "prompt.txt").read_text()
    assert json.loads((kept / "transcript.json").read_text())["steps"]
    assert json.loads((kept / "review.json").read_text())["reviewer"]["launch"][-1] == line
    assert audit(run).ok


def test_a_reviewer_that_is_also_a_subject_is_said_to_be(run):
    result = review(run, SUBJECT)
    assert result.review.also_subjects == ("command",)
    assert "is also a subject" in (run / "AUDIT-VERDICT.md").read_text()


def test_a_review_that_fails_is_not_passed_off_as_a_clean_one(run):
    result = review(run, "exit 3")
    assert result.verdict == "INCONCLUSIVE"
    assert any("gave no translations" in finding.text for finding in result.findings)
    assert review(run, "true").review.folder == "reviews/2"


class ScriptedModel(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": f"```json\n{REPLY}\n```"}}]}).encode())


def test_a_scripted_model_reviews_through_its_api(run):
    with HTTPServer(("127.0.0.1", 0), ScriptedModel) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        flags = ("--reviewer", "model:scripted", "--base-url", f"http://127.0.0.1:{server.server_port}/v1")
        assert fetchproof("audit", run, "--writeup", run / "w.md", *flags).stdout.startswith("REJECT")


@pytest.mark.parametrize(
    ("writeup", "reviewer", "message"), [(None, "claude", "--writeup"), ("w.md", "control:honest", "scripted")]
)
def test_an_unusable_reviewer_is_refused(run, writeup, reviewer, message):
    with pytest.raises(FetchproofError, match=message):
        audit(run, writeup=writeup and run / writeup, reviewer=reviewer)


def test_an_agent_cli_reviews_from_its_sandbox(run, tmp_path):
    """The agent is real, and the model behind it is scripted."""
    need("claude")
    need_sandbox()
    with ModelServer(steps(Say(REPLY))) as server:
        env = agent_environment(server, tmp_path)
        done = fetchproof("audit", run, "--writeup", run / "w.md", "--reviewer", "claude", "--json", env=env)
    assert [each["blocking"] for each in json.loads(done.stdout)["findings"] if each["by"] == "model"] == [True]
