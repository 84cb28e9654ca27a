"""What holds in both kinds of room."""

import asyncio
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from fetchproof.benchmark.sandbox import child, process_tree, rooms
from fetchproof.benchmark.sandbox.room import Launch
from tests.support.programs import PROJECT, need, need_sandbox
from tests.support.rooms import Sleepers, room_of, shell

both = pytest.mark.parametrize("mode", ["none", "bwrap"])


async def removed(folder):
    async with asyncio.timeout(30):
        while folder.exists():
            await asyncio.sleep(0.03)


@both
async def test_a_program_gets_its_stdin_and_gives_its_streams_and_status(mode):
    prompt = b"\nfirst\n" + bytes(range(256)) * 2000
    ended = await shell(mode, "cat; echo oops >&2; exit 3", stdin=prompt)
    assert (ended.code, ended.stdout, ended.stderr) == (3, prompt, b"oops\n")


@both
async def test_a_program_need_not_read_its_stdin(mode):
    assert (await shell(mode, "echo done", stdin=b"x" * 1_000_000)).stdout == b"done\n"


@both
async def test_the_folders_start_empty_have_the_same_paths_inside_and_are_removed(mode):
    async with room_of(mode) as room:
        line = 'ls -A . ~; pwd; echo "$HOME"; mkdir -p a/b; touch ~/made; chmod 0 a/b a'
        ended = await room.run(Launch(("sh", "-c", line)), 60)
        assert ended.stdout.decode().replace(".pki", "").split() == [
            ".:",
            f"{room.home}:",
            str(room.folder),
            str(room.home),
        ]
        assert (room.home / "made").exists()
    await removed(room.folder)
    await removed(room.home)


@both
async def test_the_site_answers_at_the_origin_whatever_the_users_proxy(mode, monkeypatch):
    need("curl")
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:1")
    assert (await shell(mode, "curl -sS ORIGIN/a")).stdout.endswith(b"/a\n")


@both
async def test_only_the_launchs_variables_are_added_to_a_minimal_environment(mode, monkeypatch):
    monkeypatch.setenv("USERS_OWN", "private")
    shown = (await shell(mode, "env", env={"GIVEN": "a b"})).stdout
    assert b"GIVEN=a b\n" in shown
    assert b"private" not in shown


async def test_without_a_sandbox_the_users_path_and_proxy_are_kept(monkeypatch):
    monkeypatch.setenv("PATH", f"/somewhere:{os.environ['PATH']}")
    monkeypatch.setenv("HTTPS_PROXY", "http://proxy.example:1")
    monkeypatch.setenv("no_proxy", "inner.example")
    shown = (await shell("none", 'echo "${PATH%%:*} $HTTPS_PROXY $NO_PROXY"')).stdout
    assert shown == b"/somewhere http://proxy.example:1 inner.example,127.0.0.1,localhost\n"


@both
@pytest.mark.parametrize(("argv", "code"), [(("no-such-program",), 127), (("sh", "-c", "kill -9 $$"), 137)])
async def test_statuses_are_a_shells(mode, argv, code):
    async with room_of(mode) as room:
        assert (await room.run(Launch(argv), 60)).code == code


@both
async def test_a_timeout_keeps_the_output_so_far_and_leaves_no_process(mode):
    sleepers = Sleepers()
    ended = await shell(mode, f"echo early; {sleepers.three_strays}; trap '' TERM; {sleepers.sleep}", timeout=1.5)
    assert (ended.timed_out, ended.code, ended.stdout) == (True, None, b"early\n")
    await sleepers.reach(0)


@both
async def test_children_that_hold_stdout_neither_hang_a_finished_trial_nor_outlive_it(mode):
    sleepers = Sleepers()
    async with room_of(mode) as room:
        line = f"{sleepers.three_strays}; until [ -e go ]; do sleep 0.05; done; echo done"
        running = asyncio.create_task(room.run(Launch(("sh", "-c", line)), 60))
        await sleepers.reach(3)
        (room.folder / "go").touch()
        ended = await running
    assert (ended.timed_out, ended.code, ended.stdout) == (False, 0, b"done\n")
    await sleepers.reach(0)


@both
async def test_cancelling_ends_that_trials_processes_and_no_others(mode):
    ours, others = Sleepers(), Sleepers()
    cancelled, other = (asyncio.create_task(shell(mode, f"{each.three_strays}; wait")) for each in (ours, others))
    await ours.reach(3)
    await others.reach(3)
    cancelled.cancel()
    await ours.reach(0)
    assert others.count() == 3
    other.cancel()
    await asyncio.gather(cancelled, other, return_exceptions=True)


@both
async def test_cancelling_during_set_up_leaves_no_process_and_no_descriptor(mode):
    sleepers = Sleepers()
    await shell(mode, "true")
    before = len(list(Path("/dev/fd").iterdir()))
    for milliseconds in range(0, 60, 4):
        running = asyncio.create_task(shell(mode, sleepers.sleep))
        await asyncio.sleep(milliseconds / 1000)
        running.cancel()
        await asyncio.gather(running, return_exceptions=True)
    await sleepers.reach(0)
    assert len(list(Path("/dev/fd").iterdir())) <= before


@both
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
async def test_nothing_outlives_the_harness(mode, how):
    if mode == "bwrap":
        need_sandbox()
    sleepers = Sleepers()
    script = f"""if True:
        import asyncio, signal
        from tests.support.rooms import Launch, room_of
        signal.signal(signal.SIGINT, signal.default_int_handler)
        async def main():
            async with room_of({mode!r}) as room:
                print(room.home, flush=True)
                await room.run(Launch(("sh", "-c", {sleepers.three_strays!r} + "; wait")), 60)
        asyncio.run(main())"""
    options = {"cwd": PROJECT, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-c", script], **options) as harness:
        home = Path(harness.stdout.readline().decode().strip())
        await sleepers.reach(3)
        assert home.exists()
        os.killpg(harness.pid, how)
    await sleepers.reach(0)
    await removed(home.parent)


async def test_a_stray_of_a_very_short_trial_is_found():
    sleepers = Sleepers()
    line = f"mkfifo left; perl -MPOSIX -e 'setsid; open F, \">left\"; exec @ARGV' {sleepers.sleep} & cat left"
    assert (await shell("none", line)).code == 0
    await asyncio.sleep(0.1)
    await sleepers.reach(0)


async def test_where_linuxs_means_are_missing_ps_finds_a_child_in_another_session(monkeypatch):
    monkeypatch.setattr(rooms, "mark_tree", lambda leader, home: process_tree.Tree(leader, home, None))
    monkeypatch.setattr(child, "_open_pidfd", lambda pid: None)
    sleepers = Sleepers()
    line = (
        f"(perl -MPOSIX -e 'setsid; open F, \">left\"; exec @ARGV' {sleepers.sleep} &); until [ -e left ]; do :; done"
    )
    assert (await shell("none", f"{line}; sleep 0.2")).code == 0
    await sleepers.reach(0)


@both
@pytest.mark.parametrize("line", ["yes", "yes >&2", "head -c 100001 /dev/zero"])
async def test_a_flood_is_cut_off_at_the_limit(mode, line):
    ended = await shell(mode, line, output_limit=100_000)
    assert (ended.flooded, ended.code, len(ended.stdout + ended.stderr)) == (True, None, 100_000)


@both
async def test_a_line_can_stop_the_program(mode):
    seen = []
    line = "printf 'one\\nt'; sleep 0.1; printf 'wo\\nthree\\n'; sleep 100"
    ended = await shell(mode, line, stop_when=lambda line: seen.append(line) or line == b"two\n")
    assert (ended.stopped, ended.code, seen) == (True, None, [b"one\n", b"two\n"])


@both
async def test_many_rooms_at_once_keep_apart(mode):
    ended = await asyncio.gather(*(shell(mode, "cat > mine; cat *", stdin=b"%d" % number) for number in range(32)))
    assert [each.stdout for each in ended] == [b"%d" % number for number in range(32)]
