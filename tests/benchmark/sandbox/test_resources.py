"""Each subject here is bounded by itself, a little above a small limit."""

import pytest

from fetchproof.api.running import run
from fetchproof.benchmark.runs.folder import RunFolder
from fetchproof.benchmark.sandbox.room import Launch
from fetchproof.formats.subject import Limits
from tests.support.programs import need_sandbox
from tests.support.rooms import room_of

SMALL = Limits(memory=64, disk=8, processes=20)
HOLD = "python3 -c 'import os, time; data = b\"x\" * (40 << 20); {}time.sleep({})'"
WRITE = "head -c 3000000 /dev/zero >"
DELETED = 'import tempfile, time; kept = [tempfile.TemporaryFile(dir=".") for _ in range(4)]'
DELETED += "; [file.write(bytes(3 << 20)) for file in kept]; time.sleep(100)"
NAMELESS = 'import os, time; [os.write(os.memfd_create("x"), bytes(3 << 20)) for _ in range(4)]; time.sleep(100)'


async def exceeded(mode, line):
    async with room_of(mode, limits=SMALL) as room:
        ended = await room.run(Launch(("/bin/sh", "-c", line)), 90)
        assert not ended.timed_out
        return room.exceeded


@pytest.mark.parametrize("mode", ["none", "bwrap"])
@pytest.mark.parametrize(
    ("line", "limit"),
    [
        (f"{HOLD.format('', 100)} & {HOLD.format('', 100)}", "64 MiB of memory"),
        ("for each in $(seq 30); do sleep 100 & done; wait", "20 processes"),
        (f"mkdir deep; {WRITE} a; {WRITE} deep/b; {WRITE} ~/c; sleep 100", "8 MiB of files"),
        (f"{WRITE} a; {WRITE} b; {WRITE} c", "8 MiB of files"),
        (f"python3 -c '{DELETED}'", "8 MiB of files"),
    ],
)
async def test_a_limit_holds_for_all_processes_and_files_together(mode, line, limit):
    assert limit in await exceeded(mode, line)


@pytest.mark.parametrize(
    "line",
    [
        f"{WRITE} /tmp/a; {WRITE} /var/tmp/b; {WRITE} /dev/shm/c",
        "cd /tmp; seq 17000 | xargs touch",
        f"python3 -c '{NAMELESS}'",
    ],
)
async def test_temporary_folders_and_files_in_memory_count(line):
    assert "of files" in await exceeded("bwrap", line)


async def test_what_processes_or_links_share_counts_once():
    line = f"{WRITE} a; ln a b; ln a c; truncate -s 7M sparse; {HOLD.format('os.fork(); os.fork(); ', 0.5)}"
    assert await exceeded("bwrap", line) == ""


def test_a_trial_that_meets_a_limit_is_the_subjects_failure_and_the_run_goes_on(tmp_path):
    need_sandbox()
    line = "head -c 20000000 /dev/zero > big; echo {}"
    summary = run(out=tmp_path, command=line, subjects=["control:honest"], tasks=["round2"], trials=2, disk=8)
    assert [(each.passed.k, each.trials, each.errors) for each in summary.subjects] == [(2, 2, 0), (0, 2, 0)]
    trials = [each.trial for each in RunFolder(tmp_path).trials() if each.trial.spec.subject.command]
    assert [(trial.ending, "--max-disk" in trial.detail) for trial in trials] == [("resource_limit", True)] * 2
