import resource
import shlex
import signal
import subprocess
import sys

import pytest

from fetchproof.api.running import run
from tests.support.programs import fetchproof, need, need_sandbox
from tests.support.runs import alive, contents, in_background, pids_in, read_json, scored, wait_until

RUN = ("run", "--task", "round2", "--sandbox", "none")
SAME = {"tasks": ["round2"], "sandbox": "none"}


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_after_a_signal_no_subject_lives_no_trial_is_lost_and_the_command_resumes(out, tmp_path, sent, status):
    pids = tmp_path / "pids"
    line = f"cd {tmp_path}; if mkdir first || test -e go; then echo {{}}; else sleep 600 & echo $$ $! >> pids; wait; fi"
    args = (*RUN, "--command", line, "--trials", 4, "--jobs", 2, "--out", out)
    with in_background(*args) as process:
        wait_until(lambda: len(pids_in(pids)) == 4)
        process.send_signal(sent)
        _, stderr = process.communicate()
    assert (process.returncode, "Traceback" in stderr) == (status, False)
    wait_until(lambda: not any(map(alive, pids_in(pids))))
    kept = contents(out / "trials")
    assert len(scored(out)) == len(list((out / "trials").iterdir())) == 1
    (tmp_path / "go").touch()
    run(out=out, command=line, trials=4, **SAME)
    assert len(scored(out)) == 4
    assert kept.items() <= contents(out / "trials").items()


def test_a_second_process_is_refused_and_the_manifest_comes_before_any_trial(out, tmp_path):
    line = f"cd {tmp_path}; cp run/manifest.json seen; until test -e go; do sleep 0.05; done"
    args = (*RUN, "--command", line, "--trials", 1, "--out", out)
    with in_background(*args) as first:
        wait_until((tmp_path / "seen").exists)
        second = fetchproof(*args)
        (tmp_path / "go").touch()
        first.communicate()
    assert (first.returncode, second.returncode) == (0, 2)
    assert "another fetchproof process" in second.stderr
    assert (tmp_path / "seen").read_bytes() == (out / "manifest.json").read_bytes()


def test_a_write_that_fails_leaves_no_half_trial(out):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    args = (*RUN, "--command", "head -c 200000 /dev/zero | tr '\\0' x", "--trials", 2, "--out", out)
    stopped = fetchproof(*args, preexec_fn=limit_file_size)
    assert (stopped.returncode, "File too large" in stopped.stderr) == (2, True)
    assert not list((out / "trials").iterdir())
    run(out=out, **SAME)
    assert len(scored(out)) == 2


def test_a_full_disk_stops_the_run_and_it_resumes_on_a_larger_one(out, tmp_path):
    need_sandbox()
    small = tmp_path / "small"
    small.mkdir()
    args = (*RUN, "--command", "cat", "--trials", "30", "--out")
    line = shlex.join([sys.executable, "-m", "fetchproof", *args, f"{small}/run"])
    script = f"{line}; status=$?; cp -r {small}/run {out}; exit $status"
    disk = [need("bwrap"), "--dev-bind", "/", "/", "--size", "300000", "--tmpfs", small]
    stopped = subprocess.run([*disk, "sh", "-c", script], capture_output=True, text=True)
    assert (stopped.returncode, "No space left" in stopped.stderr, "Traceback" in stopped.stderr) == (2, True, False)
    kept = contents(out / "trials")
    assert 0 < len(scored(out)) == len(list((out / "trials").iterdir())) < 30
    run(out=out, **SAME)
    assert read_json(out / "summary.json")["subjects"][0]["trials"] == 30
    assert kept.items() <= contents(out / "trials").items()
