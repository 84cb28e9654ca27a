"""What the user's environment says about the way out: its proxies, and the certificates to trust."""

import re
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address, ip_network
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy")
CA_FILES = ("SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")
CA_FOLDER = "SSL_CERT_DIR"


class Proxy(NamedTuple):
    scheme: str
    host: str
    port: int
    login: str
    """`user:password`, or empty."""


def read_proxy(url: str) -> Proxy | None:
    """None unless it names an http or https proxy. The URL may hold a password, so no message may quote it."""
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return None
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    return Proxy(parts.scheme, parts.hostname, port, f"{user}:{password}" if user or password else "")


def no_proxy(environment: Mapping[str, str]) -> str:
    return environment.get("no_proxy") or environment.get("NO_PROXY", "")


def skips_proxy(host: str, port: int, exceptions: str) -> bool:
    """Whether a value of NO_PROXY names the host, one of its domains, or a CIDR range that holds it."""
    from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

    for entry in exceptions.split(","):
        with suppress(ValueError):
            if ip_address(host) in ip_network(entry.strip(), strict=False):
                return True
    return bool(proxy_bypass_environment(f"{host}:{port}", {"no": exceptions}))


def proxy_passwords(environment: Mapping[str, str]) -> list[str]:
    """As written and as decoded, also from a URL that `read_proxy` would refuse."""
    found = [re.match(r"(?:\w+://)?[^:]*:(.*)@", environment.get(name, "")) for name in PROXY_VARIABLES]
    return [spelling for password in found if password for spelling in (password[1], unquote(password[1]))]
