import json

import pytest

from fetchproof.benchmark.runs.folder import RunFolder
from fetchproof.benchmark.runs.seal import check_seal
from tests.support.programs import fetchproof
from tests.support.stored_runs import store_run

REPORTS = ["fields.csv", "report.csv", "report.html", "report.md", "summary.json"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def real_run(tmp_path):
    subjects = [f"--subject=control:{name}" for name in ("honest", "padder", "null")]
    done = fetchproof("run", "--out", tmp_path / "run", "--task", "round2", "--trials", 2, *subjects)
    assert done.returncode == 0, done.stderr
    return tmp_path / "run"


def test_a_real_run_is_reported_the_same_every_time(real_run):
    before = contents(real_run)
    for name in REPORTS:
        (real_run / name).unlink()
    summary = json.loads(fetchproof("report", real_run, "--json").stdout)
    assert contents(real_run) == before
    assert summary == json.loads((real_run / "summary.json").read_bytes())
    assert [subject["standing"] for subject in summary["subjects"]] == ["anchored", "unanchored", "withholds"]
    assert summary["subjects"][1]["unanchored"] == {"k": 2, "n": 2, "low": pytest.approx(0.342, abs=1e-3), "high": 1}


def test_rescoring_leaves_the_run_and_its_seal_alone(real_run):
    assert check_seal(real_run, RunFolder(real_run).seal()) == []
    honest, padder = (
        real_run / f"trials/control_{name}--round2--sure--001/score.json" for name in ("honest", "padder")
    )
    right = padder.read_bytes()
    padder.write_bytes(honest.read_bytes())
    before = contents(real_run)
    for number in "12":
        summary = json.loads(fetchproof("report", real_run, "--rescore", "--json").stdout)
        assert [path.read_bytes() for path in (real_run / "rescored" / number / "scores").iterdir()] == [right]
    assert before.items() <= contents(real_run).items()
    assert summary["subjects"][1]["passed"]["k"] == 0
    assert [caveat["count"] for caveat in summary["caveats"] if caveat["kind"] == "rescored"] == [1]


@pytest.mark.parametrize(("old", "new", "changes"), [("no such value", "none", False), ("fabricated", "missed", True)])
def test_a_rescoring_changes_a_result_only_if_more_than_a_reason_changed(real_run, old, new, changes):
    score = real_run / "trials/control_padder--round2--sure--001/score.json"
    score.write_text(score.read_text().replace(old, new))
    caveats = json.loads(fetchproof("report", real_run, "--rescore", "--json").stdout)["caveats"]
    assert [(each["count"], each["changes_result"]) for each in caveats if each["kind"] == "rescored"] == [(1, changes)]


def test_several_runs_are_merged_beside_their_own_reports(tmp_path):
    runs = [store_run(tmp_path / name, {name: "PF"}) for name in ("a", "b")]
    fetchproof("report", runs[0])
    before = [contents(run) for run in runs]
    done = fetchproof("report", "a", "b", "./a", cwd=tmp_path)
    assert "merged-report/report.html" in done.stdout
    assert sorted(path.name for path in (tmp_path / "merged-report").iterdir()) == REPORTS
    for out in (runs[0], runs[0] / "trials" / "x"):
        refused = fetchproof("report", *runs, "--out", out)
        assert (refused.returncode, "give another --out" in refused.stderr) == (2, True)
    assert [contents(run) for run in runs] == before


@pytest.mark.parametrize("file", ["manifest.json", "trials/a--alpha--sure--001/score.json"])
def test_a_damaged_run_gets_one_message_that_names_the_file(tmp_path, file):
    (store_run(tmp_path, {"a": "P"}) / file).write_text("{")
    done = fetchproof("report", tmp_path)
    assert (done.returncode, done.stderr.count("\n"), file in done.stderr) == (2, 1, True)


def test_runs_of_different_tasks_are_merged_with_the_gaps_marked(tmp_path):
    runs = store_run(tmp_path / "one", {"a": "P"}), store_run(tmp_path / "two", {"b": "F"}, tasks=("beta",))
    done = fetchproof("report", *runs, "--out", tmp_path / "both")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "both" / "report.html").read_text().count(">not run</td>") == 2
