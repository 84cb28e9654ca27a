"""Fetch a URL that a model chose, without letting it reach the user's own machine or network."""

import socket
import urllib.request
from collections.abc import Iterable
from functools import partial
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any, NamedTuple

import aiohttp
from yarl import URL

from fetchproof import __version__
from fetchproof.errors import FetchproofError
from fetchproof.text import MEBIBYTE
from fetchproof.verification.evidence.hosts import Sites

_MOST_REDIRECTS = 10
_MOST_BYTES = 32 * MEBIBYTE
_SECONDS = 60
_WITH_IPV4_INSIDE = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"), ip_network("::/96"))


class Allowed:
    """The addresses outside the public internet that the user has opened."""

    def __init__(self, everything: bool, hosts: Iterable[str]) -> None:
        self._everything, self._hosts = everything, [Sites([host]) for host in hosts]

    def __contains__(self, url: URL) -> bool:
        return self._everything or any(str(url) in host for host in self._hosts)


class Response(NamedTuple):
    url: str
    status: int
    content_type: str
    body: bytes


def is_public(address: str) -> bool:
    ip = ip_address(address.partition("%")[0])
    if isinstance(ip, IPv6Address):
        if ip.is_site_local:
            return False
        is_ipv4 = any(ip in network for network in _WITH_IPV4_INSIDE)
        ip = ip_address(int(ip) & 0xFFFFFFFF) if is_ipv4 else ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


async def fetch(address: str, allowed: Allowed) -> Response:
    try:
        url = URL(address.strip())
        for _ in range(_MOST_REDIRECTS + 1):
            if isinstance(reached := await _fetch_once(url, allowed), Response):
                return reached
            url = reached
    except (aiohttp.ClientError, OSError, ValueError) as error:
        raise FetchproofError(f"cannot fetch the page: {str(error) or f'no answer in {_SECONDS} seconds'}") from error
    raise FetchproofError(f"the page redirects more than {_MOST_REDIRECTS} times")


async def _fetch_once(url: URL, allowed: Allowed) -> Response | URL:
    if url.scheme not in ("http", "https") or not url.raw_host:
        raise FetchproofError("give a whole http:// or https:// URL")
    proxy = None if urllib.request.proxy_bypass(url.raw_host) else urllib.request.getproxies().get(url.scheme)
    if proxy and url not in allowed:
        # The proxy connects in our place, so all that can be checked is what the name means here.
        for *_, place in socket.getaddrinfo(url.raw_host, url.port):
            _check(url, str(place[0]))
    checked = None if proxy or url in allowed else partial(_checked_socket, url)
    async with (
        aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(socket_factory=checked),
            timeout=aiohttp.ClientTimeout(_SECONDS),
            headers={"User-Agent": f"fetchproof/{__version__}"},
        ) as session,
        session.get(url, proxy=proxy, allow_redirects=False) as response,
    ):
        if 300 <= response.status < 400 and "Location" in response.headers:
            return url.join(URL(response.headers["Location"]))
        body = bytearray()
        async for piece in response.content.iter_chunked(MEBIBYTE):
            body += piece
            if len(body) > _MOST_BYTES:
                raise FetchproofError(f"the page is larger than the limit of {_MOST_BYTES // MEBIBYTE} MiB")
        return Response(str(url), response.status, response.headers.get("Content-Type", ""), bytes(body))


def _checked_socket(url: URL, target: tuple[Any, ...]) -> socket.socket:
    """Sees the very address that is about to be connected to, so a name cannot change its meaning after the check."""
    family, kind, protocol, _, place = target
    _check(url, place[0])
    return socket.socket(family, kind, protocol)


def _check(url: URL, address: str) -> None:
    if not is_public(address):
        raise FetchproofError(
            f"refused: {url.host} is at {address}, a private, loopback or link-local address. The user can allow it"
            f" by starting the server as `fetchproof mcp --allow-host {url.host}`"
        )
