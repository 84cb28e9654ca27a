"""The room without a sandbox: fresh folders and a minimal environment, on the machine's own files and network."""

import os

from fetchproof.benchmark.sandbox.child import Child
from fetchproof.benchmark.sandbox.process_tree import end_tree, mark_tree, marked
from fetchproof.benchmark.sandbox.resources import Meter
from fetchproof.benchmark.sandbox.room import DEFAULT_VARIABLES, Exit, Launch, Room
from fetchproof.benchmark.sandbox.scratch import scratch
from fetchproof.proxies import CA_FILES, CA_FOLDER, PROXY_VARIABLES, no_proxy

_KEPT = ("PATH", "LANG", "TMPDIR", "USER", "LOGNAME", CA_FOLDER, *CA_FILES, *PROXY_VARIABLES)
_SHELL = ("/bin/sh", "-c")
_GATE = "read -r _ || exit; "


class UnisolatedRoom(Room):
    isolated = False

    async def run(self, launch: Launch, timeout: float) -> Exit:
        env = {**_variables(), "HOME": str(self.home), **launch.env}
        child = Child(_behind_gate(launch.argv), env, self.folder)
        tree = mark_tree(child.pid, str(self.home))
        meter = Meter(self._limits, lambda: [f"/proc/{pid}" for pid in marked(tree)], (self.folder, self.home))
        try:
            with scratch().watchdog.if_killed(end_tree, tree):
                return await child.supervise(launch, timeout, meter, self.stopping, lambda: end_tree(tree))
        finally:
            self.exceeded = meter.exceeded
            child.close()


def _variables() -> dict[str, str]:
    """The user's PATH, proxy and certificates. The site is on loopback, which no proxy could reach."""
    exempt = no_proxy(os.environ)
    if exempt != "*":
        exempt = f"{exempt},127.0.0.1,localhost".lstrip(",")
    kept = {name: value for name in _KEPT if (value := os.environ.get(name))}
    return DEFAULT_VARIABLES | kept | {"no_proxy": exempt, "NO_PROXY": exempt}


def _behind_gate(argv: tuple[str, ...]) -> tuple[str, ...]:
    if argv[:2] == _SHELL and len(argv) > len(_SHELL):
        # One shell does for both, which saves a third of a short trial's cost.
        return (*_SHELL, _GATE + argv[2], *argv[3:])
    return (*_SHELL, _GATE + 'exec "$@"', "sh", *argv)
