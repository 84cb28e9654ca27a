"""Choosing a run's isolation: whether bubblewrap works here, found by trying it, and what would mend it."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import get_args

from fetchproof.benchmark.sandbox.bubblewrap import SetUpError, find_bwrap
from fetchproof.benchmark.sandbox.mounts import walk
from fetchproof.benchmark.sandbox.room import Launch
from fetchproof.benchmark.sandbox.rooms import run_once
from fetchproof.errors import FetchproofError, check_known
from fetchproof.formats.plan import Sandbox
from fetchproof.formats.trial import Isolation

_THE_SANDBOXS_OWN = ("/", "/dev", "/etc", "/etc/hosts", "/run")
_SETTINGS = Path("/proc/sys")
_BLOCKING_SETTINGS = (
    (
        "kernel/apparmor_restrict_unprivileged_userns",
        "1",
        "AppArmor restricts user namespaces: give bwrap a profile with the rule `userns,` (see docs/isolation.md)",
    ),
    ("kernel/unprivileged_userns_clone", "0", "run `sudo sysctl kernel.unprivileged_userns_clone=1`"),
    ("user/max_user_namespaces", "0", "run `sudo sysctl user.max_user_namespaces=15000`"),
)
_OTHERWISE = (
    "let this user create namespaces; in Docker, start the container with --security-opt seccomp=unconfined "
    "--security-opt apparmor=unconfined --security-opt systempaths=unconfined"
)


def choose_isolation(
    mode: Sandbox, mounts: Iterable[str | Path] = (), hidden: Iterable[str | Path] = (), *, needed: bool = True
) -> Isolation:
    """`mounts` are made readable. `hidden` folders, which need not exist yet, are not, even under a mount.

    A sandbox is not `needed` where no subject launches a program.
    """
    check_known("sandbox", [mode], get_args(Sandbox))
    unseen = tuple(str(Path(path).resolve()) for path in hidden)
    shown = tuple(dict.fromkeys(_checked_mount(path, unseen) for path in mounts))
    if mode == "none":
        return Isolation(mode="none", reason="the sandbox was turned off with --sandbox none", mounts=shown)
    if reason := why_no_bwrap():
        if needed or mode == "bwrap":
            raise FetchproofError(
                f"there is no sandbox: {reason}. To let subjects run with all your files and network in reach, "
                "the answers included, give --sandbox none"
            )
        return Isolation(mode="none", reason=reason, mounts=shown)
    real = {Path(path).resolve() for path in shown}
    private = {Path(os.path.realpath(entry)) for mount in real for entry, hide in walk(mount) if hide}
    isolation = Isolation(mode="bwrap", mounts=shown, hidden=(*unseen, *sorted(map(str, private - real))))
    if shown and (complaint := _try_sandbox(isolation)):
        raise FetchproofError(f"cannot mount {', '.join(shown)} ({complaint}); mount only your program's own folder")
    return isolation


def why_no_bwrap() -> str | None:
    """Why it cannot run and how to mend that, or None where it can."""
    if sys.platform != "linux":
        return "bubblewrap runs on Linux only; to isolate subjects, use a Linux machine or virtual machine"
    if find_bwrap() is None:
        return "bwrap is not installed; install the package bubblewrap (`sudo apt install bubblewrap`)"
    complaint = _try_sandbox(Isolation(mode="bwrap"))
    return None if complaint is None else f"bwrap cannot run here ({complaint}); {_remedy()}"


def _remedy() -> str:
    for setting, blocking, remedy in _BLOCKING_SETTINGS:
        with suppress(OSError):
            if (_SETTINGS / setting).read_text().strip() == blocking:
                return remedy
    return _OTHERWISE


def _try_sandbox(isolation: Isolation) -> str | None:
    """Make a whole sandbox, and say what went wrong."""
    try:
        ended = run_once(isolation, Launch(("true",)))
    except (SetUpError, OSError) as error:
        return str(error.args[0] if isinstance(error, SetUpError) else error)
    return None if ended.code == 0 else ended.stderr.decode(errors="replace").strip() or "`true` failed inside it"


def _checked_mount(given: str | Path, hidden: tuple[str, ...]) -> str:
    path = Path(os.path.abspath(os.path.expanduser(given)))  # noqa: PTH100, PTH111 - links stay; no such user is no error
    try:
        path.stat()
    except OSError as error:
        raise FetchproofError(f"cannot mount {path}: {error.strerror}; give --mount a path that exists") from error
    real = path.resolve()
    if str(real) in _THE_SANDBOXS_OWN or real.is_relative_to("/proc"):
        raise FetchproofError(f"cannot mount {path}: the sandbox needs its own; mount less, or use --sandbox none")
    if inside := next((folder for folder in hidden if real.is_relative_to(folder)), None):
        raise FetchproofError(f"cannot mount {path}: subjects must not see {inside}; keep your program elsewhere")
    return str(path)
