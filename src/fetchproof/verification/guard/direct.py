"""Notice connections that go round the recorder. Python and Node report theirs; other programs' are sampled."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil

_PRELOAD = Path(__file__).with_name("preload")
# SSH, mail, DNS, databases and queues: where a scraper puts its results.
_NOT_THE_WEB = (22, 25, 53, 465, 587, 853, 1433, 1521, 3306, 4222, 5432, 5671, 5672, 6379, 6432, 9092, 11211, 27017)


class DirectConnections:
    def __init__(self, scratch: Path, proxy_url: str) -> None:
        self._reports, self._proxy_url = scratch / "connections", proxy_url
        self._peers: set[tuple[str, int]] = set()
        self._own_ports = {urlsplit(proxy_url).port}

    def variables(self, own: Mapping[str, str]) -> dict[str, str]:
        script = json.dumps(str(_PRELOAD / "node.cjs"), ensure_ascii=False)
        return {
            "FETCHPROOF_PROXY": self._proxy_url,
            "FETCHPROOF_CONNECTIONS": str(self._reports),
            "PYTHONPATH": os.pathsep.join(filter(None, [str(_PRELOAD), own.get("PYTHONPATH")])),
            "NODE_OPTIONS": f"{own.get('NODE_OPTIONS', '')} --require {script}".strip(),
        }

    def sample(self, pid: int) -> None:
        with suppress(psutil.Error):
            for process in (command := psutil.Process(pid), *command.children(recursive=True)):
                for connection in process.net_connections("tcp"):
                    if connection.status == psutil.CONN_LISTEN:
                        self._own_ports.add(connection.laddr.port)
                    elif connection.raddr and connection.laddr.port not in self._own_ports:
                        self._peers.add((connection.raddr.ip, connection.raddr.port))

    def found(self) -> list[str]:
        """As URLs. A port of the command's own, such as a browser's for its driver, is no site."""
        lines = self._reports.read_text().splitlines() if self._reports.exists() else []
        reported = {(host, int(port)) for host, _, port in (line.partition(" ") for line in lines) if port.isdecimal()}
        return sorted(
            f"http://{f'[{host}]' if ':' in host else host}:{port}"
            for host, port in self._peers | reported
            if port not in _NOT_THE_WEB and not (port in self._own_ports and _is_loopback(host))
        )


def _is_loopback(host: str) -> bool:
    return host.removeprefix("::ffff:").startswith("127.") or host in ("localhost", "::1")
