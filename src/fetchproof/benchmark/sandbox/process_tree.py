"""Finding and ending all that a program started.

This file is also the watchdog's script, so it imports the standard library alone.
"""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# Linux has not enforced RLIMIT_LOCKS since 2.4.25, yet every child inherits it: through setsid, a double fork and
# `env -i` alike. So a random value of it marks a tree, and costs one system call a process to look for.
_RLIMIT_LOCKS = 10
_MOST_SWEEPS = 100
_NEWEST_PID = Path("/proc/sys/kernel/ns_last_pid")
_YOUNG_SECONDS = 0.5
_MOST_RECENT = 200


class Tree(NamedTuple):
    leader: int
    """The first process, which leads a process group."""
    home: str
    mark: int | None
    born: float


def mark_tree(leader: int, home: str) -> Tree:
    """Mark a process that has not yet started another."""
    if sys.platform == "linux":
        mark = 1 << 61 | int.from_bytes(os.urandom(7))
        with suppress(OSError, ValueError):
            resource.prlimit(leader, _RLIMIT_LOCKS, (mark, mark))
            return Tree(leader, home, mark, time.monotonic())
    return Tree(leader, home, None, time.monotonic())


def end_tree(tree: Tree) -> None:
    """Kill its processes, and look again until no new one shows: one may fork while we look."""
    ended: set[int] = set()
    for _ in range(_MOST_SWEEPS):
        found = (_listed_by_ps(tree) if tree.mark is None else _marked(tree)) - ended
        for target in (-tree.leader, *found):
            with suppress(ProcessLookupError, PermissionError):
                os.kill(target, signal.SIGKILL)
        if not found:
            return
        ended |= found


def _marked(tree: Tree) -> set[int]:
    found: set[int] = set()
    if sys.platform == "linux":
        for pid in _candidates(tree):
            try:
                if resource.prlimit(pid, _RLIMIT_LOCKS)[1] == tree.mark:
                    found.add(pid)
            except OSError:
                continue
    return found


def _candidates(tree: Tree) -> Iterable[int]:
    """Ids are given out in order, so those of a tree too young to have seen them wrap lie just past its leader's."""
    if time.monotonic() - tree.born < _YOUNG_SECONDS:
        with suppress(OSError, ValueError), _NEWEST_PID.open("rb", buffering=0) as file:
            if 0 < len(recent := range(tree.leader, int(file.read(32)) + 1)) < _MOST_RECENT:
                return recent
    return [int(name) for name in os.listdir("/proc") if name.isdigit()]  # noqa: PTH208 - Path is slower


def _listed_by_ps(tree: Tree) -> set[int]:
    """Without a mark: the leader's group, whatever still has the room's HOME, and their descendants."""
    with_environment = "-E" if sys.platform == "darwin" else "e"
    argv = ["ps", "-A", "-ww", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "command=", with_environment]
    try:
        listing = subprocess.run(argv, capture_output=True, env={"PATH": os.defpath}).stdout
    except OSError:
        return set()
    parents, found = {}, set()
    for line in os.fsdecode(listing).splitlines():
        with suppress(ValueError):
            pid, parent, group = map(int, line.split(None, 3)[:3])
            parents[pid] = parent
            if group == tree.leader or f" HOME={tree.home} " in f"{line} ":
                found.add(pid)
    while children := {pid for pid, parent in parents.items() if parent in found} - found:
        found |= children
    return found


def remove_folder(folder: str) -> None:
    """Remove a folder, whatever permissions a subject left in it."""
    with suppress(OSError):
        os.rmdir(folder)  # noqa: PTH106 - Path is slower
        return
    with suppress(OSError, RecursionError):
        shutil.rmtree(folder)
        return
    for argv in (["chmod", "-R", "u+rwx", folder], ["rm", "-rf", folder]):
        subprocess.run(argv, capture_output=True, env={"PATH": os.defpath})


def _clean_up_after(messages: Iterable[str], folder: str) -> None:
    """Follow which trees are alive. The messages end when their writer does, however it ends."""
    alive: set[Tree] = set()
    for message in messages:
        started, *fields = json.loads(message)
        (alive.add if started else alive.discard)(Tree(*fields))
    for tree in alive:
        end_tree(tree)
    remove_folder(folder)


if __name__ == "__main__":
    _clean_up_after(sys.stdin, sys.argv[1])
