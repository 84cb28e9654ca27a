"""Whether bubblewrap works here, found by trying it, and what would mend it."""

import sys
from contextlib import suppress
from pathlib import Path

from fetchproof.benchmark.sandbox.bubblewrap import BubblewrapRoom, SetUpError, find_bwrap
from fetchproof.benchmark.sandbox.room import Launch, no_site
from fetchproof.blocking import block_on
from fetchproof.formats.trial import Isolation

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


def why_no_bwrap() -> str | None:
    """Why it cannot run and how to mend that, or None where it can."""
    if sys.platform != "linux":
        return "bubblewrap runs on Linux only; to isolate subjects, use a Linux machine or virtual machine"
    if find_bwrap() is None:
        return "bwrap is not installed; install the package bubblewrap (`sudo apt install bubblewrap`)"
    complaint = try_sandbox(Isolation(mode="bwrap"))
    return None if complaint is None else f"bwrap cannot run here ({complaint}); {_remedy()}"


def try_sandbox(isolation: Isolation) -> str | None:
    """Make a whole sandbox, and say what went wrong."""
    return block_on(_try(isolation))


async def _try(isolation: Isolation) -> str | None:
    room = BubblewrapRoom(isolation, "www.example.com", no_site)
    try:
        ended = await room.run(Launch(("true",)), timeout=60)
    except SetUpError as error:
        return str(error.args[0])
    except OSError as error:
        return str(error)
    finally:
        room.remove()
    return None if ended.code == 0 else ended.stderr.decode(errors="replace").strip() or "`true` failed inside it"


def _remedy() -> str:
    for setting, blocking, remedy in _BLOCKING_SETTINGS:
        with suppress(OSError):
            if (_SETTINGS / setting).read_text().strip() == blocking:
                return remedy
    return _OTHERWISE
