"""The proxies and certificates that the command would have used, and that the recorder must use in its place."""

import os
import ssl
from pathlib import Path

from fetchproof.errors import FetchproofError
from fetchproof.proxies import CA_FILES, Proxy, read_proxy
from fetchproof.text import MEBIBYTE, read_bytes

_SYSTEM_BUNDLES = (
    ssl.get_default_verify_paths().openssl_cafile,
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/cert.pem",
)


def proxies() -> dict[str, Proxy]:
    """The user's proxy for each scheme that has one."""
    found = {}
    for scheme in ("http", "https"):
        names = (f"{scheme}_proxy", f"{scheme.upper()}_PROXY", "all_proxy", "ALL_PROXY")
        if name := next(filter(os.environ.get, names), None):
            found[scheme] = _usable_proxy(name)
    return found


def trusted_certificates() -> bytes:
    """The certificates that the command would trust by itself, as PEM. Empty on a system that keeps none."""
    named = {name: Path(os.environ[name]) for name in CA_FILES if os.environ.get(name)}
    bundles = [
        read_bytes(path, f"certificate file that {name} names,", 16 * MEBIBYTE)
        for name, path in named.items()
        if not path.is_dir()
    ]
    system = next(filter(Path.is_file, map(Path, _SYSTEM_BUNDLES)), None)
    if system and "SSL_CERT_FILE" not in named:
        bundles.append(system.read_bytes())
    return b"\n".join(dict.fromkeys(bundles))


def _usable_proxy(name: str) -> Proxy:
    if proxy := read_proxy(os.environ[name]):
        return proxy
    raise FetchproofError(f"{name} does not name an http:// or https:// proxy, and guard can use no other kind")
