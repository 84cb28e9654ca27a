"""What users stored under format 1 must open whole in every release. Never draw `format_1/` again: add a new folder."""

import json
import shutil
from pathlib import Path

import pytest

import fetchproof
from tests.support import programs

STORED = Path(__file__).parent / "format_1"
RUNS = ["run", "with_command/run"]


@pytest.fixture(params=RUNS)
def run(request, tmp_path):
    return Path(shutil.copytree(STORED / request.param, tmp_path / "run"))


def assert_same_verdicts(claimed, folder):
    stored = json.loads((folder / "score.json").read_bytes())["fields"]
    again = fetchproof.score(claimed, folder / "hits.json").fields
    assert [(f.pointer, f.verdict, f.citation) for f in again] == [
        (f["pointer"], f["verdict"], f["citation"]) for f in stored
    ]


def passes(summary):
    return [(each["name"], each["passed"]["k"], each["passed"]["n"], each["counts"]) for each in summary["subjects"]]


def test_a_runs_hits_files_give_the_same_verdicts(run):
    trials = sorted((run / "trials").iterdir())
    assert len(trials) >= 4
    for trial in trials:
        assert_same_verdicts(trial / "answer.txt", trial)


def test_a_hits_file_from_serve_gives_the_same_verdicts():
    assert_same_verdicts(STORED / "by_hand" / "claimed.json", STORED / "by_hand")


def test_a_run_is_accepted_by_an_audit(run):
    assert fetchproof.audit(run).verdict == "ACCEPT"


def test_an_edited_interval_is_rejected_in_an_old_summary_too(run):
    summary = json.loads((run / "summary.json").read_bytes())
    summary["subjects"][0]["passed"]["low"] += 0.1
    (run / "summary.json").write_text(json.dumps(summary))
    assert fetchproof.audit(run).verdict == "REJECT"


@pytest.mark.parametrize("rescore", [False, True])
def test_a_run_is_reported_whole(run, rescore, tmp_path):
    stored = json.loads((run / "summary.json").read_bytes())
    fetchproof.report(run, out=tmp_path / "report", rescore=rescore)
    assert passes(json.loads((tmp_path / "report" / "summary.json").read_bytes())) == passes(stored)
    page = (tmp_path / "report" / "report.html").read_text()
    assert all(trial.name in page for trial in (run / "trials").iterdir())


@pytest.mark.parametrize("plan", ["plan.toml", "run/manifest.json", "with_command/plan.toml"])
def test_a_plan_and_a_manifest_still_run(plan, tmp_path):
    done = programs.fetchproof("run", STORED / plan, "--sandbox", "none", "--out", tmp_path / "again", "--json")
    assert [each["trials"] for each in json.loads(done.stdout)["subjects"]] == [2, 2]


def test_a_guard_folder_gives_the_same_verdicts():
    stored = json.loads((STORED / "guard" / "result.json").read_bytes())
    again = fetchproof.verify(STORED / "guard" / "claim.txt", STORED / "guard")
    assert again.documents == stored["documents"] == 2
    assert [(f.pointer, f.verdict) for f in again.fields] == [(f["pointer"], f["verdict"]) for f in stored["fields"]]
