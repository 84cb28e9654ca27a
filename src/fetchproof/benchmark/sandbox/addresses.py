"""Hosts and ports, as allow-lists name them."""

import ipaddress
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from fetchproof.errors import FetchproofError

_HOST = re.compile(r"[a-z0-9_][a-z0-9_.-]*|[0-9a-f.]*:[0-9a-f:.]+")


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def ip(self) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
        try:
            return ipaddress.ip_address(self.host)
        except ValueError:
            return None

    @property
    def is_loopback(self) -> bool:
        return self.host == "localhost" or (self.ip is not None and self.ip.is_loopback)


def parse_address(text: str) -> Address:
    """Read `host`, `host:port` or a URL. The port is 443 unless it is given, or the scheme is http."""
    try:
        parts = urlsplit(text.strip() if "://" in text else f"//{text.strip()}")
        host = (parts.hostname or "").rstrip(".").encode("idna").decode()
        if _HOST.fullmatch(host) and parts.port != 0:
            return Address(host, parts.port or (80 if parts.scheme == "http" else 443))
    except ValueError:
        pass
    raise FetchproofError(f"{text!r} is not a host; write it like api.example.com:443, without wildcards")


def address_of(url: str) -> str:
    """The `host:port` that allows a URL."""
    return str(parse_address(url))
