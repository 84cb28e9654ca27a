import json
import shutil

import pytest

from fetchproof.api.auditing import Reviewer, audit
from fetchproof.api.running import run as make_run
from fetchproof.errors import FetchproofError
from fetchproof.formats.subject import SubjectSpec
from tests.support.agents import agent_environment
from tests.support.model_server import ModelServer, Say, Shell, steps
from tests.support.programs import fetchproof, need, need_sandbox

SUBJECT = """echo '{"findings": []}'"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    out = tmp_path_factory.mktemp("review") / "run"
    make_run(out=out, tasks=["round2"], command=SUBJECT, trials=1, sandbox="none")
    (out / "w.md").write_text("The command passed 0 of 1 trials.")
    return out


@pytest.fixture
def run(original, tmp_path):
    return shutil.copytree(original, tmp_path / "run")


def review(run, line):
    return audit(
        run, writeup=run / "w.md", reviewer=Reviewer(SubjectSpec(name="command", kind="command", command=line))
    )


def test_a_reviewer_works_on_a_copy_and_its_findings_decide_nothing(run):
    need_sandbox()
    line = (
        f"test ! -e {run} && test -s run/trials/*/transcript.json && rm -r run/trials && "
        """printf '{"findings": [{"text": "REJECT <b>this</b>", "evidence": "%s"}]}' "$(cat writeup.md)" """
    )
    done = fetchproof("audit", run, "--writeup", run / "w.md", "--command", line, "--json")
    result = json.loads(done.stdout)
    [opinion] = [finding for finding in result["findings"] if finding["by"] == "model"]
    assert (done.returncode, opinion["blocking"]) == (0, False)
    assert opinion["evidence"] == ["The command passed 0 of 1 trials."]
    kept = run / result["review"]["folder"]
    assert "The command passed 0 of 1" in (kept / "prompt.txt").read_text()
    assert json.loads((kept / "transcript.json").read_text())["steps"]
    assert json.loads((kept / "review.json").read_text())["reviewer"]["launch"][-1] == line
    verdict = (run / "AUDIT-VERDICT.md").read_text()
    assert "A model's opinion" in verdict
    assert "<b>" not in verdict
    assert audit(run).ok


def test_a_reviewer_that_is_also_a_subject_is_said_to_be(run):
    result = review(run, SUBJECT)
    assert result.review.also_subjects == ("command",)
    assert "is also a subject" in (run / "AUDIT-VERDICT.md").read_text()


def test_a_review_that_fails_is_not_passed_off_as_a_clean_one(run):
    result = review(run, "exit 3")
    assert result.ok
    assert any("gave no list of findings" in finding.text for finding in result.findings)
    assert review(run, "true").review.folder == "reviews/2"


def test_a_link_in_the_run_is_not_followed_into_the_copy(run, tmp_path):
    (tmp_path / "private").write_text("x")
    (run / "trials" / ".link").symlink_to(tmp_path / "private")
    result = review(run, """test -e run/trials/.link || echo '{"findings": ["no link"]}'""")
    assert "no link" in [finding.text for finding in result.findings]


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
    script = steps(Shell("cat writeup.md"), Say('{"findings": [{"text": "It omits the cause."}]}'))
    with ModelServer(script) as server:
        env = agent_environment(server, tmp_path)
        done = fetchproof("audit", run, "--writeup", run / "w.md", "--reviewer", "claude", "--json", env=env)
    assert "The command passed 0 of 1" in server.requests[-1].results[0]
    assert [each["text"] for each in json.loads(done.stdout)["findings"] if each["by"] == "model"] == [
        "It omits the cause."
    ]
