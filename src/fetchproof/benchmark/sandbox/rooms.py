"""Choosing a run's isolation, and opening a room for each trial."""

import os
import socket
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import get_args

from fetchproof.benchmark.sandbox.bubblewrap import BubblewrapRoom
from fetchproof.benchmark.sandbox.diagnosis import try_sandbox, why_no_bwrap
from fetchproof.benchmark.sandbox.room import Attach, Room
from fetchproof.benchmark.sandbox.unisolated import UnisolatedRoom
from fetchproof.errors import FetchproofError, check_known
from fetchproof.formats.plan import Sandbox
from fetchproof.formats.trial import Isolation

_THE_SANDBOXS_OWN = ("/", "/dev", "/etc", "/etc/hosts", "/run")


def choose_isolation(mode: Sandbox, mounts: Iterable[str | Path] = (), hidden: Iterable[str | Path] = ()) -> Isolation:
    """`mounts` are made readable. `hidden` folders, which need not exist yet, are not, even under a mount."""
    check_known("sandbox", [mode], get_args(Sandbox))
    unseen = tuple(str(Path(path).resolve()) for path in hidden)
    shown = tuple(dict.fromkeys(_checked_mount(path, unseen) for path in mounts))
    reason = "the sandbox was turned off; use --sandbox auto to isolate subjects" if mode == "none" else why_no_bwrap()
    if reason and mode == "bwrap":
        raise FetchproofError(f"--sandbox bwrap cannot be had: {reason}")
    if reason:
        return Isolation(mode="none", reason=reason, mounts=shown)
    isolation = Isolation(mode="bwrap", mounts=shown, hidden=unseen)
    if shown and (complaint := try_sandbox(isolation)):
        raise FetchproofError(f"cannot mount {', '.join(shown)} ({complaint}); mount only your program's own folder")
    return isolation


@asynccontextmanager
async def open_room(isolation: Isolation, host: str, attach: Attach) -> AsyncIterator[Room]:
    """A room whose site `attach` serves: at http://HOST in a sandbox, and on a loopback port without one."""
    room: BubblewrapRoom | UnisolatedRoom
    if isolation.mode == "bwrap":
        room = BubblewrapRoom(isolation, host, attach)
    else:
        listener = socket.create_server(("127.0.0.1", 0))
        room = UnisolatedRoom(f"http://127.0.0.1:{listener.getsockname()[1]}")
        await attach(listener)
    try:
        yield room
    finally:
        room.remove()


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
