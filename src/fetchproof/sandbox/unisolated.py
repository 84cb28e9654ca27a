"""The room without a sandbox: fresh folders and a minimal environment, on the machine's own files and network."""

import os

from fetchproof.sandbox.child import Child
from fetchproof.sandbox.folders import Folders
from fetchproof.sandbox.process_tree import end_tree, mark_tree
from fetchproof.sandbox.room import Exit, Launch
from fetchproof.sandbox.variables import unisolated_variables
from fetchproof.sandbox.watchdog import watchdog

_GATE = ("/bin/sh", "-c", 'read -r _ && exec "$@"', "sh")


class UnisolatedRoom(Folders):
    def __init__(self, origin: str) -> None:
        super().__init__()
        self.origin = origin

    async def run(self, launch: Launch, timeout: float) -> Exit:
        env = {**unisolated_variables(os.environ), "HOME": str(self.home), **launch.env}
        child = Child((*_GATE, *launch.argv), env, self.folder)
        tree = mark_tree(child.pid, str(self.home))
        watchdog().watch(tree)
        try:
            return await child.supervise(launch, timeout, lambda: end_tree(tree))
        finally:
            watchdog().forget(tree)
            child.close()
