"""What the user's environment says about the way out: proxies, and the certificates to trust."""

import ssl
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote, urlsplit

from msgspec import Struct

from fetchproof.errors import FetchproofError
from fetchproof.text import MEBIBYTE, read_bytes

_SYSTEM_BUNDLES = (
    ssl.get_default_verify_paths().openssl_cafile,
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/cert.pem",
)
_FURTHER_BUNDLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")


class Proxy(Struct, frozen=True):
    scheme: str
    host: str
    port: int
    login: str
    """`user:password`, or empty."""


def proxies(environment: Mapping[str, str]) -> dict[str, Proxy]:
    """The user's proxy for each scheme that has one."""
    found = {}
    for scheme in ("http", "https"):
        names = (f"{scheme}_proxy", f"{scheme.upper()}_PROXY", "all_proxy", "ALL_PROXY")
        if name := next(filter(environment.get, names), None):
            found[scheme] = _read_proxy(name, environment[name])
    return found


def no_proxy(environment: Mapping[str, str]) -> str:
    return environment.get("no_proxy") or environment.get("NO_PROXY", "")


def trusted_certificates(environment: Mapping[str, str]) -> bytes:
    """The certificates that the command would trust by itself, as PEM. Empty on a system that keeps none."""
    named = {name: Path(environment[name]) for name in ("SSL_CERT_FILE", *_FURTHER_BUNDLES) if environment.get(name)}
    bundles = [
        read_bytes(path, f"certificate file that {name} names,", 16 * MEBIBYTE)
        for name, path in named.items()
        if not path.is_dir()
    ]
    system = next(filter(Path.is_file, map(Path, _SYSTEM_BUNDLES)), None)
    if system and "SSL_CERT_FILE" not in named:
        bundles.append(system.read_bytes())
    return b"\n".join(dict.fromkeys(bundles))


def _read_proxy(name: str, address: str) -> Proxy:
    # The address may hold a password, so no message repeats it.
    unusable = FetchproofError(f"{name} does not name an http:// or https:// proxy, and guard can use no other kind")
    try:
        parts = urlsplit(address if "://" in address else f"http://{address}")
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        raise unusable from None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise unusable
    login = f"{unquote(parts.username)}:{unquote(parts.password or '')}" if parts.username else ""
    return Proxy(parts.scheme, parts.hostname, port, login)
