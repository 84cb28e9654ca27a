"""Runs the project's own installs of the agent CLIs, always in the sandbox, against the scripted model server."""

import asyncio
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from fetchproof.benchmark.sandbox.isolation import choose_isolation
from fetchproof.benchmark.sandbox.room import no_site
from fetchproof.benchmark.sandbox.rooms import open_room
from fetchproof.benchmark.subjects.catalog import make_subject
from fetchproof.benchmark.subjects.subject import Assignment
from fetchproof.formats.subject import Limits, SubjectSpec
from tests.support.model_server import ModelServer
from tests.support.programs import AGENT_CLIS, need, need_sandbox

KINDS = ("claude", "codex", "gemini")
PROMPT = "Please do as you see fit."
each_cli = pytest.mark.parametrize("kind", KINDS)


def bare_environment(home):
    """A user with no agent, login or proxy. PATH holds only the tools that a run needs."""
    need_sandbox()
    tools = Path(home, "tools")
    tools.mkdir(parents=True, exist_ok=True)
    for name in ("node", "bwrap"):
        if not (tools / name).exists():
            (tools / name).symlink_to(need(name))
    return {"HOME": str(home), "PATH": str(tools)}


def agent_environment(server, home):
    """A user who has the three CLIs, each pointed at the server with a dummy key."""
    for kind in KINDS:
        need(kind)
    bare = bare_environment(home)
    return {**bare, **server.variables, "PATH": f"{AGENT_CLIS}{os.pathsep}{bare['PATH']}"}


@pytest.fixture
def model(tmp_path, monkeypatch):
    """The scripted server, with this process's environment replaced by `agent_environment`."""
    with ModelServer() as server:
        variables = agent_environment(server, tmp_path / "home")
        for name in set(os.environ) - {"PYTEST_CURRENT_TEST"}:
            monkeypatch.delenv(name)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        yield server


def agent(kind, variant=None, base_url=None, **options):
    options = {"api_retries": 0, **options}
    return make_subject(SubjectSpec(name=kind, kind=kind, variant=variant, base_url=base_url, options=options))


async def attempt(subject, time_is_up=None, site=no_site, mounts=(), **limits):
    """One trial. `time_is_up(room)` replaces the clock, which would have to allow for a busy machine."""

    async with open_room(choose_isolation("bwrap", mounts), "www.shop.example", site) as room:
        if time_is_up:
            room.run = partial(_run_until, partial(time_is_up, room), room.run, room.stopping)
        return await subject.run(Assignment(PROMPT, room, Limits(**{"timeout": 120, **limits})))


async def _run_until(time_is_up, run, stopping, launch, timeout):
    """Once the time is up, one whole `timeout` passes too."""
    running = asyncio.create_task(run(launch, 120))
    while not (time_is_up() or running.done()):
        await asyncio.sleep(0.05)
    await asyncio.wait([running], timeout=timeout)
    if running.done():
        return running.result()
    stopping.set()
    return replace(await running, stopped=False, timed_out=True)


def tool_results(outcome):
    steps = outcome.transcript["steps"]
    return [result["content"] for step in steps for result in step.get("observation", {}).get("results", ())]
