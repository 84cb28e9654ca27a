import os
import shutil
from pathlib import Path

import pytest

from fetchproof.benchmark.subjects.agents.installs import find_install
from fetchproof.errors import FetchproofError
from fetchproof.formats.subject import Limits
from tests.support.agents import agent, attempt, each_cli
from tests.support.model_server import Say, Shell, steps
from tests.support.programs import AGENT_CLIS, PROJECT

MODULES = AGENT_CLIS.parent


@pytest.fixture
def home(model, monkeypatch):
    """A user with no agent on PATH."""
    monkeypatch.setenv("PATH", os.environ["PATH"].split(os.pathsep)[-1])
    (Path.home() / "diary.txt").write_text("private")
    return Path.home()


def copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        return shutil.copytree(source, target, copy_function=lambda *paths: copy(*map(Path, paths)))
    try:
        return os.link(source.resolve(), target)
    except OSError:
        return shutil.copy2(source, target)


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def nvm(home):
    prefix = home / ".nvm/versions/node/v20.1.0"
    [binaries] = MODULES.glob("@openai/codex-*")
    package = prefix / "lib/node_modules/@openai/codex"
    copy(MODULES / "@openai/codex", package)
    copy(binaries, package / "node_modules/@openai" / binaries.name)
    copy(Path(shutil.which("node")), prefix / "bin/node")
    link(prefix / "bin/codex", package / "bin/codex.js")
    return "codex"


def native_claude(home):
    copy(AGENT_CLIS / "claude", program := home / ".local/share/claude/versions/2.1.0")
    link(home / ".local/bin/claude", program)
    return "claude"


def native_codex(home):
    [release] = MODULES.glob("@openai/codex-*/vendor/*")
    copy(release, folder := home / ".codex/packages/standalone/releases/1")
    link(home / ".local/bin/codex", folder / "bin/codex")
    return "codex"


def pnpm(home):
    link(home / ".local/share/pnpm/global/node_modules", MODULES)
    script(
        home / ".local/share/pnpm/codex", 'exec node  "$basedir/global/node_modules/@openai/codex/bin/codex.js" "$@"'
    )
    return "codex"


@pytest.mark.parametrize("install", [nvm, native_claude, native_codex, pnpm])
async def test_a_cli_is_found_where_its_installer_put_it_and_the_rest_of_the_home_stays_hidden(model, home, install):
    model.script = steps(Shell(f"ls -d {home} /opt/*"), Say("{}"))
    assert (await attempt(agent(install(home)))).ending == "finished"
    listing = model.requests[-1].results[0]
    assert f"'{home}': No such file" in listing
    assert ("/opt/node" in listing) == (install is nvm)


def test_only_a_clis_own_packages_are_shown(model):
    shown = {folder.name for folder in find_install("codex", "@openai/codex").placed.values()} - {"node"}
    assert shown == {folder.name for folder in MODULES.glob("@openai/*")}


@each_cli
def test_the_version_is_the_one_installed(model, kind):
    pinned = (PROJECT / ".ci/agent-clis.txt").read_text().split()
    assert agent(kind).describe(Limits()).version in [line.rpartition("@")[2] for line in pinned if kind in line]


@each_cli
async def test_a_missing_program_is_the_set_ups_fault(home, kind):
    with pytest.raises(FetchproofError, match=f"npm install -g @.*{kind}"):
        agent(kind).describe(Limits())
    outcome = await attempt(agent(kind))
    assert (outcome.ending, len(outcome.transcript["steps"])) == ("missing_program", 1)


async def test_a_program_that_does_not_start_is_the_set_ups_fault(home):
    script(home / "old/claude", "echo \"error: unknown option '$1'\" >&2; exit 1")
    subject = agent("claude", program="~/old/claude")
    with pytest.raises(FetchproofError, match=r"does not start.*unknown option"):
        subject.describe(Limits())
    outcome = await attempt(subject)
    assert outcome.ending == "missing_program"
    assert "unknown option '--print'" in outcome.detail


async def test_a_program_that_dies_in_the_middle_of_a_line_keeps_what_came_before(home):
    said = '{"type":"assistant","message":{"id":"1","model":"m","content":[{"type":"text","text":"half \\ud83d"}]}}'
    events = ['{"type":"system","subtype":"init"}', said, '{"type":"assistant","message":7}', '{"type":"resu']
    script(home / "bin/claude", "cat <<'END'\n" + "\n".join(events) + "\nEND\nexit 3")
    outcome = await attempt(agent("claude", program="~/bin/claude"))
    assert (outcome.ending, outcome.usage.models, outcome.usage.input_tokens) == ("crashed", ("m",), None)
    assert outcome.transcript["steps"][1]["message"] == "half ?"
