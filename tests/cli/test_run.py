import json

import pytest

from tests.support.programs import fetchproof, need_sandbox
from tests.support.runs import read_json

ROUND2 = ("run", "--task", "round2", "--trials", "2")


def test_a_run_leaves_the_promised_folder_and_prints_only_its_summary_as_json(tmp_path):
    ran = fetchproof(*ROUND2, "--subject", "control:padder", "--command", "cat", "--out", tmp_path, "--json")
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout) == read_json(tmp_path / "summary.json")
    assert [each["name"] for each in json.loads(ran.stdout)["subjects"]] == ["control:padder", "command"]
    assert (tmp_path / "report.html").exists()
    files = {"prompt.txt", "answer.txt", "hits.json", "transcript.json", "trial.json", "score.json"}
    assert [files <= {file.name for file in trial.iterdir()} for trial in (tmp_path / "trials").iterdir()] == [True] * 4
    manifest = read_json(tmp_path / "manifest.json")
    assert manifest["subjects"][1]["launch"][-1] == "cat"
    assert "aiohttp" in manifest["software"]["dependencies"]
    assert manifest["plan"]["seed"] in ran.stderr


@pytest.mark.parametrize(("subject", "status"), [("control:honest", 0), ("control:padder", 1)])
def test_a_missed_threshold_exits_1(tmp_path, subject, status):
    ran = fetchproof(*ROUND2, "--subject", subject, "--out", tmp_path, "--fail-under", "90%", "--max-unanchored", "0")
    assert (ran.returncode, ran.stderr.count(f"fetchproof: {subject}")) == (status, 2 * status)
    assert subject in ran.stdout


def test_a_dry_run_shows_the_launch_line_and_runs_and_writes_nothing(tmp_path):
    ran = fetchproof(*ROUND2, "--command", f"touch {tmp_path}/ran", "--out", tmp_path / "run", "--dry-run")
    assert ran.returncode == 0
    assert "Would run 2 trials" in ran.stdout and f"touch {tmp_path}/ran" in ran.stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("subject", [("--command", "no-such-program"), ("--subject", "model:m")])
def test_a_dry_run_of_what_cannot_run_exits_2(subject):
    ran = fetchproof(*ROUND2, *subject, "--dry-run")
    assert (ran.returncode, "Would run 2 trials" in ran.stdout, "cannot run yet" in ran.stderr) == (2, True, True)


def test_a_dry_run_refuses_the_jobs_that_a_run_would():
    ran = fetchproof(*ROUND2, "--command", "cat", "--jobs", 0, "--dry-run")
    assert (ran.returncode, "jobs must be" in ran.stderr) == (2, True)


def test_a_missing_program_exits_2_and_is_not_scored(tmp_path):
    ran = fetchproof(*ROUND2, "--command", "no-such-program", "--out", tmp_path)
    assert (ran.returncode, "no-such-program" in ran.stderr) == (2, True)
    assert not list(tmp_path.rglob("score.json"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--subject", "cluade"], "Did you mean 'claude'"),
        (["--command", "cat", "--jobs", "0"], "jobs must be"),
        (["--command", "cat", "--fail-under", "90"], "not a rate"),
        (["--command", "cat", "--size", "big"], "not a valid integer"),
        (["--command", "cat", "--seed", "\udcff"], "not valid"),
        (["--command", "cat", "--command", "tac"], "give it once"),
        (["--command", "echo ("], "cannot parse the shell line"),
        (["--command", "cat", "--mount", ""], "a mount must be a path"),
        (["--command", "cat", "--mount", "~no-such-user/x"], "cannot mount"),
        (["nowhere.toml"], "cannot read the plan"),
    ],
)
def test_bad_input_exits_2_with_a_message_and_leaves_no_folder(tmp_path, flags, message):
    ran = fetchproof(*ROUND2, *flags, "--out", tmp_path / "runs" / "a")
    assert (ran.returncode, ran.stdout, "Traceback" in ran.stderr) == (2, "", False)
    assert message in ran.stderr
    assert not list(tmp_path.iterdir())


def test_a_script_outside_the_sandbox_stops_the_run_and_a_mount_resumes_it(tmp_path):
    need_sandbox()
    (script := tmp_path / "scraper.py").write_text("print({})")
    flags = (*ROUND2, "--command", f"python3 {script}", "--out", tmp_path / "run")
    stopped = fetchproof(*flags)
    assert (stopped.returncode, "--mount" in stopped.stderr, list(tmp_path.rglob("score.json"))) == (2, True, [])
    assert [fetchproof(*flags, "--mount", script).returncode for _ in range(2)] == [0, 0]
    assert [path.read_text() for path in tmp_path.glob("run/trials/*/answer.txt")] == ["{}\n"] * 2


def test_a_scheduler_address_that_is_none_is_one_line(tmp_path):
    ran = fetchproof(*ROUND2, "--command", "cat", "--scheduler", "no-port", "--out", tmp_path)
    assert (ran.returncode, len(ran.stderr.splitlines())) == (2, 1)


def test_a_subjects_failure_is_told_once_with_its_cause(tmp_path):
    ran = fetchproof(*ROUND2, "--command", "echo no disk >&2; exit 3", "--out", tmp_path)
    assert (ran.returncode, ran.stderr.count("status 3 (no disk)")) == (0, 1)
