"""The room without a sandbox: fresh folders and a minimal environment, on the machine's own files and network."""

import os

from fetchproof.benchmark.sandbox.child import Child
from fetchproof.benchmark.sandbox.folders import Folders
from fetchproof.benchmark.sandbox.process_tree import end_tree, mark_tree
from fetchproof.benchmark.sandbox.room import Exit, Launch
from fetchproof.benchmark.sandbox.variables import unisolated_variables
from fetchproof.benchmark.sandbox.watchdog import watchdog

_SHELL = ("/bin/sh", "-c")
_GATE = "read -r _ || exit; "


class UnisolatedRoom(Folders):
    isolated = False

    def __init__(self, origin: str) -> None:
        super().__init__()
        self.origin = origin

    async def run(self, launch: Launch, timeout: float) -> Exit:
        env = {**unisolated_variables(os.environ), "HOME": str(self.home), **launch.env}
        child = Child(_behind_gate(launch.argv), env, self.folder)
        tree = mark_tree(child.pid, str(self.home))
        watchdog().watch(tree)
        try:
            return await child.supervise(launch, timeout, lambda: end_tree(tree))
        finally:
            watchdog().forget(tree)
            child.close()


def _behind_gate(argv: tuple[str, ...]) -> tuple[str, ...]:
    if argv[:2] == _SHELL and len(argv) > len(_SHELL):
        # One shell does for both, which saves a third of a short trial's cost.
        return (*_SHELL, _GATE + argv[2], *argv[3:])
    return (*_SHELL, _GATE + 'exec "$@"', "sh", *argv)
