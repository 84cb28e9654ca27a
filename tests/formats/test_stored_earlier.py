"""What users stored under format 1 must open whole in every release. Never draw `format_1/` again: add a new folder."""

import json
import shutil
from pathlib import Path

import pytest

import fetchproof
from tests.support import programs

STORED = Path(__file__).parent / "format_1"


@pytest.fixture
def run(tmp_path):
    return Path(shutil.copytree(STORED / "run", tmp_path / "run"))


def test_its_hits_files_give_the_same_verdicts():
    trials = sorted((STORED / "run" / "trials").iterdir())
    assert len(trials) == 6
    for trial in trials:
        stored = json.loads((trial / "score.json").read_bytes())["fields"]
        again = fetchproof.score(trial / "answer.txt", trial / "hits.json").fields
        assert [(f.pointer, f.verdict, f.citation) for f in again] == [
            (f["pointer"], f["verdict"], f["citation"]) for f in stored
        ]


def test_its_run_is_accepted_by_an_audit(run):
    assert fetchproof.audit(run).verdict == "ACCEPT"


def test_its_run_is_reported_whole(run):
    assert [(each.passed.k, each.passed.n) for each in fetchproof.report(run).subjects] == [(2, 2), (0, 2)]
    assert "control_padder--near-miss--citations--001--absent" in (run / "report.html").read_text()


@pytest.mark.parametrize("plan", ["plan.toml", "run/manifest.json"])
def test_its_plan_and_its_manifest_still_run(plan, tmp_path):
    done = programs.fetchproof("run", STORED / plan, "--out", tmp_path / "again", "--json")
    assert [each["trials"] for each in json.loads(done.stdout)["subjects"]] == [2, 2]
