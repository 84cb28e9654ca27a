"""Runs first in each Python under guard, whatever its version: leads aiohttp to the recorder, and notes connections."""

import os
import socket
import sys
from contextlib import suppress


def _audit(event: str, arguments: tuple) -> None:  # type: ignore[type-arg]
    if event == "socket.connect" and isinstance(arguments[1], tuple) and arguments[0].type == socket.SOCK_STREAM:
        with suppress(OSError, KeyError), open(os.environ["FETCHPROOF_CONNECTIONS"], "a") as file:  # noqa: PTH123
            file.write("{} {}\n".format(*arguments[1]))
    elif event == "import":
        # aiohttp imports more after its client, so this comes before any session is made.
        with suppress(KeyError, AttributeError, TypeError):
            vars(sys.modules["aiohttp.client"])["ClientSession"].__init__.__kwdefaults__["trust_env"] = True


if hasattr(sys, "addaudithook"):
    sys.addaudithook(_audit)
# The sitecustomize that this one hides runs as usual.
sys.path[:] = [entry for entry in sys.path if not __file__.startswith(entry + os.sep + "sitecustomize")]
_own = sys.modules.pop(__name__)
with suppress(ImportError):
    __import__(__name__)
sys.modules.setdefault(__name__, _own)
