"""The way out to an allowed host: directly, or through the user's own proxy."""

import asyncio
import base64
import os
import ssl
from urllib.request import getproxies_environment

from fetchproof.benchmark.sandbox.addresses import Address
from fetchproof.errors import FetchproofError
from fetchproof.proxies import Proxy, read_proxy, skips_proxy

Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]
END_OF_HEAD = b"\r\n\r\n"
_CONNECT_SECONDS = 30


def proxy_for(target: Address, scheme: str | None = None) -> Proxy | None:
    """The user's proxy for a target, by the usual variables. Loopback is never proxied.

    A tunnel's contents cannot be seen, so its port stands for its `scheme`.
    """
    scheme = scheme or ("http" if target.port == 80 else "https")
    proxies = getproxies_environment() if any(name.lower().endswith("_proxy") for name in os.environ) else {}
    url = proxies.get(scheme) or proxies.get("all")
    if not url or target.is_loopback or skips_proxy(target.host, target.port, proxies.get("no", "")):
        return None
    if (proxy := read_proxy(url)) is None:
        raise FetchproofError(
            f"cannot reach {target} through your proxy; set {scheme.upper()}_PROXY to an http:// or https:// URL"
        )
    return proxy


def login_for(proxy: Proxy | None) -> bytes:
    """A whole header line, or nothing."""
    if proxy and proxy.login:
        return b"Proxy-Authorization: Basic %b\r\n" % base64.b64encode(proxy.login.encode())
    return b""


async def connect(to: Address | Proxy) -> Connection:
    tls = ssl.create_default_context() if isinstance(to, Proxy) and to.scheme == "https" else None
    async with asyncio.timeout(_CONNECT_SECONDS):
        return await asyncio.open_connection(to.host, to.port, ssl=tls)


async def open_tunnel(target: Address) -> Connection:
    """A stream of bytes to the target. TLS stays between the subject and the target."""
    proxy = proxy_for(target)
    if proxy is None:
        return await connect(target)
    reader, writer = await connect(proxy)
    try:
        writer.write(f"CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n".encode() + login_for(proxy) + b"\r\n")
        async with asyncio.timeout(_CONNECT_SECONDS):
            status = (await reader.readuntil(END_OF_HEAD)).partition(b" ")[2][:3]
        if not status.startswith(b"2"):
            raise ConnectionError(f"the upstream proxy answered {status.decode(errors='replace')}")
    except BaseException:
        writer.close()
        raise
    return reader, writer
