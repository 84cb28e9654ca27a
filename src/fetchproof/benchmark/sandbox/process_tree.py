"""Finding and ending all that a program started.

The watchdog calls this file too, so it imports the standard library alone.
"""

import os
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from typing import NamedTuple

# Linux has not enforced RLIMIT_LOCKS since 2.4.25, yet every child inherits it: through setsid, a double fork and
# `env -i` alike. So a random value of it marks a tree, and costs one system call a process to look for.
_RLIMIT_LOCKS = 10
_MOST_SWEEPS = 100


class Tree(NamedTuple):
    leader: int
    """The first process, which leads a process group."""
    home: str
    mark: int | None


def mark_tree(leader: int, home: str) -> Tree:
    """Mark a process that has not yet started another."""
    if sys.platform == "linux":
        mark = 1 << 61 | int.from_bytes(os.urandom(7))
        with suppress(OSError, ValueError):
            resource.prlimit(leader, _RLIMIT_LOCKS, (mark, mark))
            return Tree(leader, home, mark)
    return Tree(leader, home, None)


def end_tree(tree: Tree) -> None:
    """Kill its processes, and look again until no new one shows: one may fork while we look."""
    ended: set[int] = set()
    for _ in range(_MOST_SWEEPS):
        found = (_listed_by_ps(tree) if tree.mark is None else marked(tree)) - ended
        for target in (-tree.leader, *found):
            with suppress(ProcessLookupError, PermissionError):
                os.kill(target, signal.SIGKILL)
        if not found:
            return
        ended |= found


def marked(tree: Tree) -> set[int]:
    found: set[int] = set()
    if sys.platform == "linux":
        for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):  # noqa: PTH208 - Path is slower
            with suppress(OSError):
                if resource.prlimit(pid, _RLIMIT_LOCKS)[1] == tree.mark:
                    found.add(pid)
    return found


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
    with suppress(OSError, RecursionError):
        shutil.rmtree(folder)
        return
    for argv in (["chmod", "-R", "u+rwx", folder], ["rm", "-rf", folder]):
        subprocess.run(argv, capture_output=True, env={"PATH": os.defpath})
