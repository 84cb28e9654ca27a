"""The way out to an allowed host: directly, or through the user's own proxy."""

import asyncio
import base64
import os
import ssl
from dataclasses import dataclass
from urllib.request import getproxies_environment

from fetchproof.benchmark.sandbox.addresses import Address
from fetchproof.errors import FetchproofError
from fetchproof.proxies import read_proxy, skips_proxy

Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]
END_OF_HEAD = b"\r\n\r\n"
_CONNECT_SECONDS = 30


@dataclass(frozen=True)
class Upstream:
    address: Address
    over_tls: bool
    login: bytes
    """A whole header line, or nothing."""

    async def connect(self) -> Connection:
        return await connect(self.address, ssl.create_default_context() if self.over_tls else None)


def upstream_for(target: Address, scheme: str) -> Upstream | None:
    """The user's proxy for a target, by the usual variables. Loopback is never proxied."""
    proxies = getproxies_environment() if any(name.lower().endswith("_proxy") for name in os.environ) else {}
    url = proxies.get(scheme) or proxies.get("all")
    if not url or target.is_loopback or skips_proxy(target.host, target.port, proxies.get("no", "")):
        return None
    if (proxy := read_proxy(url)) is None:
        raise FetchproofError(
            f"cannot reach {target} through your proxy; set {scheme.upper()}_PROXY to an http:// or https:// URL"
        )
    login = b"Proxy-Authorization: Basic %b\r\n" % base64.b64encode(proxy.login.encode()) if proxy.login else b""
    return Upstream(Address(proxy.host, proxy.port), proxy.scheme == "https", login)


def scheme_of(target: Address) -> str:
    """Which proxy variable governs a tunnel, whose contents cannot be seen."""
    return "http" if target.port == 80 else "https"


async def connect(address: Address, tls: ssl.SSLContext | None = None) -> Connection:
    async with asyncio.timeout(_CONNECT_SECONDS):
        return await asyncio.open_connection(*address, ssl=tls)


async def open_tunnel(target: Address) -> Connection:
    """A stream of bytes to the target. TLS stays between the subject and the target."""
    upstream = upstream_for(target, scheme_of(target))
    if upstream is None:
        return await connect(target)
    reader, writer = await upstream.connect()
    try:
        writer.write(f"CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n".encode() + upstream.login + b"\r\n")
        async with asyncio.timeout(_CONNECT_SECONDS):
            status = (await reader.readuntil(END_OF_HEAD)).partition(b" ")[2][:3]
        if not status.startswith(b"2"):
            raise ConnectionError(f"the upstream proxy answered {status.decode(errors='replace')}")
    except BaseException:
        writer.close()
        raise
    return reader, writer
