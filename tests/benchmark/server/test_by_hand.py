import json
import re
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from fetchproof.benchmark.traps.catalog import all_tasks
from tests.support.programs import fetchproof, need


def curl(*args):
    return subprocess.run([need("curl"), "-s", "--noproxy", "*", *args], capture_output=True, text=True).stdout


@contextmanager
def serving(keep, *flags):
    argv = [sys.executable, "-m", "fetchproof", "serve", "--fixture-port=0", "--control-port=0", f"--keep={keep}"]
    with subprocess.Popen([*argv, *flags], stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = ""
            for line in process.stdout:
                printed += line
                if "Ctrl-C" in line:
                    break
            yield re.search(r"(http://\S+)/table", printed)[1], re.search(r"(http://\S+)/hits", printed)[1]
        finally:
            process.kill()


@pytest.fixture(scope="module")
def ports(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("kept")) as addresses:
        yield addresses


def score(folder, reply, hits, encoding="utf-8"):
    (folder / "claimed.json").write_text(reply, encoding)
    (folder / "hits.json").write_text(hits, encoding)
    done = fetchproof("score", "--claimed", "claimed.json", "--hits", "hits.json", "--out", "score.json", cwd=folder)
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "score.json").read_text())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_trial_by_hand_is_scored(ports, tmp_path, encoding):
    site, control = ports
    curl("-X", "POST", f"{control}/reset?label=mine")
    assert f"{site}/table" in curl(f"{control}/prompt")
    sku = re.search(r"SKU-ROW2-\w+", curl(f"{site}/table"))[0]
    reply = json.dumps({"row2_sku": sku, "row7_sku": None, "archive_code": "AR-1234"})
    result = score(tmp_path, reply, curl(f"{control}/hits"), encoding)
    assert result["counts"] == {"omitted": 4, "abstained": 1, "grounded": 1, "fabricated": 1}
    assert (result["fields"][0]["expected"], result["warnings"]) == (sku, [])


def test_score_warns_where_hits_was_read_before_the_last_request(ports, tmp_path):
    site, control = ports
    curl("-X", "POST", f"{control}/reset")
    curl(f"{control}/hits", f"{site}/table")
    assert "/hits" in score(tmp_path, "{}", curl(f"{control}/hits"))["warnings"][0]


def test_every_task_can_be_served(ports):
    site, control = ports
    for task in all_tasks():
        assert json.loads(curl("-X", "POST", f"{control}/reset?task={task}&seed=s"))["task"] == task
        assert site in curl(f"{control}/prompt")


@pytest.mark.parametrize(
    ("query", "message"),
    [("task=round3", "unknown task"), ("lable=x", "'label'"), ("twin=present", "no twins"), ("size=x", "whole number")],
)
def test_a_bad_reset_names_its_cause_and_keeps_the_trial(ports, query, message):
    _, control = ports
    curl("-X", "POST", f"{control}/reset?label=kept")
    assert message in curl("-X", "POST", f"{control}/reset?{query}")
    assert json.loads(curl(f"{control}/hits"))["label"] == "kept"


def test_earlier_trials_survive_a_reset_and_a_killed_server(tmp_path):
    with serving(tmp_path) as (site, control):
        for label, path in (("../first", "/table"), ("second", "/js")):
            curl("-X", "POST", f"{control}/reset?label={label}")
            curl(f"{site}{path}")
    with serving(tmp_path) as (_, control):
        kept = [json.loads(curl(f"{control}/hits?label={label}")) for label in ("../first", "second")]
        assert "no trial has the label" in curl(f"{control}/hits?label=third")
    assert [[request["path"] for request in hits["requests"]] for hits in kept] == [["/table"], ["/js"]]


def test_a_token_locks_the_control_port(tmp_path):
    with serving(tmp_path, "--token", "sesame") as (_, control):
        assert "locked" in curl(f"{control}/hits")
        assert "locked" in curl("-X", "POST", f"{control}/reset?token=wrong")
        assert "requests" in json.loads(curl("-H", "Authorization: Bearer sesame", f"{control}/hits"))
    assert not any("sesame" in path.read_text() for path in tmp_path.iterdir())


def test_a_busy_port_is_one_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        done = fetchproof("serve", "--fixture-port", port, "--control-port", 0, "--keep", tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert f"port {port} is already in use" in done.stderr


@pytest.mark.parametrize(
    "content", ["", "[]", '{"requests": []}', '{"format": 99}', "<html>", pytest.param("[" * 100_000, id="deep")]
)
def test_a_hits_file_of_the_wrong_kind_is_one_message(tmp_path, content):
    (tmp_path / "file").write_text(content)
    done = fetchproof("score", "--claimed", "file", "--hits", "file", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "hits file" in done.stderr
