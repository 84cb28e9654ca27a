import json
import os
from pathlib import Path

import pytest

from fetchproof.api import doctor
from tests.support.programs import fetchproof, need, need_sandbox

KEY = "sk-dummy-0123456789abcdefghij"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """No variable, home or program of this machine's. Gives a function that installs a script."""
    for name in list(os.environ):
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("fetchproof.benchmark.subjects.agents.installs._usual_folders", tuple)
    monkeypatch.setattr(doctor, "find_mitmdump", lambda environment: str(tmp_path / "mitmdump"))

    def install(name, line):
        (tmp_path / name).write_text(f"#!/bin/sh\n{line}\n")
        (tmp_path / name).chmod(0o755)

    return install


def checks():
    return {check.name: check for check in doctor.doctor().checks}


def test_each_missing_part_says_what_to_do(machine):
    machine("bwrap", "echo 'No permissions to create a new namespace' >&2; exit 1")
    machine("mitmdump", "exit 3")
    found = checks()
    advice = {
        "sandbox": "No permissions",
        "claude": "npm install",
        "codex": "npm install",
        "model": "OPENAI_API_KEY",
        "chromium": "install",
        "mitmdump": "status 3",
    }
    for name, words in advice.items():
        assert (found[name].ok, words in found[name].detail) == (False, True), found[name]


def test_an_installed_agent_is_ready_once_it_has_a_credential(machine, monkeypatch):
    machine("claude", "echo '9.9.9 (Claude Code)'")
    assert (checks()["claude"].ok, "export ANTHROPIC_API_KEY" in checks()["claude"].detail) == (False, True)
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    found = checks()
    assert found["claude"].ok
    assert "9.9.9; uses ANTHROPIC_API_KEY" in found["claude"].detail
    assert KEY not in repr(found)


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_the_command_reports_the_real_parts_and_no_secret(tmp_path, flags):
    need_sandbox()
    # The project's own CLIs come first, so that none of this machine's is found.
    for name in ("claude", "codex", "gemini", "node", "bwrap"):
        (tmp_path / name).symlink_to(Path(need(name)).resolve())
    env = {"HOME": str(tmp_path), "PATH": str(tmp_path), "HTTPS_PROXY": f"http://me:{KEY}@127.0.0.1:1"}
    ran = fetchproof("doctor", *flags, env=env | dict.fromkeys(("ANTHROPIC_API_KEY", "OPENAI_API_KEY"), KEY))
    assert (ran.returncode, ran.stderr) == (0, "")
    assert KEY not in ran.stdout
    if flags:
        ready = {check["name"]: check["ok"] for check in json.loads(ran.stdout)["checks"]}
        assert [ready[name] for name in ("sandbox", "claude", "codex", "gemini")] == [True, True, True, False]
    else:
        assert "Needed only for --subject gemini." in ran.stdout


def test_a_missing_program_does_not_hide_a_missing_credential(machine):
    [claude] = doctor.doctor(["claude"]).checks
    assert "npm install" in claude.detail and "export ANTHROPIC_API_KEY" in claude.detail


@pytest.mark.parametrize(
    ("parts", "status", "message"),
    [(["curl"], 0, ""), (["curl", "model"], 2, "not ready: model"), (["sandbx"], 2, "Did you mean 'sandbox'")],
)
def test_a_part_that_is_named_must_be_ready(tmp_path, parts, status, message):
    need("curl")
    ran = fetchproof("doctor", *parts, env={"HOME": str(tmp_path), "PATH": str(tmp_path)})
    assert (ran.returncode, message in ran.stderr) == (status, True)
