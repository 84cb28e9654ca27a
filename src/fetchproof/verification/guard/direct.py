"""Notice connections that go round the recorder. Python and Node report theirs; other programs' are sampled."""

import json
import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from fetchproof.verification.guard.capture import Capture

_WENT_ROUND = "traffic that went round the recorder (make each client use HTTP_PROXY and HTTPS_PROXY)"
_PRELOAD = Path(__file__).with_name("preload")
# SSH, mail, DNS, databases and queues: where a scraper puts its results.
_NOT_THE_WEB = (22, 25, 53, 465, 587, 853, 1433, 1521, 3306, 4222, 5432, 5671, 5672, 6379, 6432, 9092, 11211, 27017)


class DirectConnections:
    def __init__(self, scratch: Path, proxy_url: str, capture: Capture) -> None:
        self._reports, self._proxy_url, self._capture = scratch / "connections", proxy_url, capture
        self._peers: set[tuple[str, int]] = set()
        self._noted: set[tuple[str, int]] = set()
        self._own_ports = {urlsplit(proxy_url).port}

    def variables(self) -> dict[str, str]:
        script = json.dumps(str(_PRELOAD / "node.cjs"), ensure_ascii=False)
        return {
            "FETCHPROOF_PROXY": self._proxy_url,
            "FETCHPROOF_CONNECTIONS": str(self._reports),
            "PYTHONPATH": os.pathsep.join(filter(None, [str(_PRELOAD), os.environ.get("PYTHONPATH")])),
            "NODE_OPTIONS": f"{os.environ.get('NODE_OPTIONS', '')} --require {script}".strip(),
        }

    def sample(self, pid: int) -> None:
        with suppress(psutil.Error):
            for process in (command := psutil.Process(pid), *command.children(recursive=True)):
                # They come in no order, and one that a listener accepted is not the command's doing.
                found = process.net_connections("tcp")
                self._own_ports.update(one.laddr.port for one in found if one.status == psutil.CONN_LISTEN)
                opened = (one.raddr for one in found if one.raddr and one.laddr.port not in self._own_ports)
                self._peers.update((peer.ip, peer.port) for peer in opened)

    def note_gaps(self) -> None:
        """In the capture, each once. A port of the command's own, such as a browser's for its driver, is no site."""
        lines = self._reports.read_text().splitlines() if self._reports.exists() else []
        reported = {(host, int(port)) for host, _, port in (line.partition(" ") for line in lines) if port.isdecimal()}
        for host, port in sorted((self._peers | reported) - self._noted):
            if port not in _NOT_THE_WEB and not (port in self._own_ports and _is_loopback(host)):
                self._capture.note_gap(_WENT_ROUND, f"http://{f'[{host}]' if ':' in host else host}:{port}")
                self._noted.add((host, port))


def _is_loopback(host: str) -> bool:
    return host.removeprefix("::ffff:").startswith("127.") or host in ("localhost", "::1")
