"""`serve`: the site on one port and its control on another, until the user stops it."""

import asyncio
import signal
import socket
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from fetchproof.benchmark.server.control import Control
from fetchproof.benchmark.server.current_trial import CurrentTrial
from fetchproof.benchmark.server.listening import Listener, listen
from fetchproof.benchmark.server.trial_store import TrialStore


@dataclass(frozen=True)
class Ports:
    host: str
    site: int
    control: int
    token: str | None = None
    origin: str | None = None
    """The site's address in prompts, where a subject reaches it under another name."""


async def serve(
    ports: Ports, choices: Mapping[str, str], keep: Path, ready: Callable[[CurrentTrial, str], None]
) -> None:
    """`ready` gets the current trial and the control port's address, once both ports answer."""
    with (
        listen(ports.host, ports.site, "--fixture-port") as site_socket,
        listen(ports.host, ports.control, "--control-port") as control_socket,
    ):
        current = CurrentTrial(choices, (ports.origin or _address(site_socket)).rstrip("/"), TrialStore(keep))
        site, control = Listener(current.serve_site), Listener(Control(current, ports.token).handle)
        stopped = asyncio.Event()
        for stop in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(stop, stopped.set)
        await site.attach(site_socket)
        await control.attach(control_socket)
        ready(current, _address(control_socket))
        await stopped.wait()
        await site.close()
        await control.close()
        current.store()


def _address(listening: socket.socket) -> str:
    host, port = listening.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
