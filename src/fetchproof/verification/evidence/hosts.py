"""Which hosts count."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from fetchproof.errors import FetchproofError

_DEFAULT_PORTS = {"http": 80, "https": 443}


def address(url: str) -> tuple[str, int | None]:
    """The URL's host, in lower case and in ASCII, and its port. An unreadable URL has neither."""
    try:
        parts = urlsplit(url)
        host = parts.hostname.rstrip(".").encode("idna").decode() if parts.hostname else ""
        return host, parts.port or _DEFAULT_PORTS.get(parts.scheme)
    except ValueError:
        return "", None


class Sites:
    """The hosts that `--site` names, with their subdomains. Where none is named, all count; saved files always do."""

    def __init__(self, names: Iterable[str]) -> None:
        self._sites = [_read_site(name) for name in ([names] if isinstance(names, str) else names)]

    def __contains__(self, url: str) -> bool:
        if not self._sites or url.startswith("file:"):
            return True
        host, port = address(url)
        return any(f".{host}".endswith(f".{site}") and wanted in (None, port) for site, wanted in self._sites)


def _read_site(name: str) -> tuple[str, int | None]:
    host, port = address("//" + name.strip().split("://")[-1].lstrip("*."))
    if not host or any(mark in host for mark in " ,*"):
        raise FetchproofError(f"--site {name!r} is not a host; give one such as example.com or localhost:8000")
    return host, port
