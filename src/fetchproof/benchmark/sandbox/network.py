"""A sandbox's network: nothing but loopback, with a listener for the site, the proxy and each allowed host."""

import socket
import subprocess
from collections.abc import Iterable

from fetchproof.benchmark.sandbox.addresses import Address
from fetchproof.benchmark.sandbox.child import readable
from fetchproof.benchmark.sandbox.programs import own_script
from fetchproof.errors import FetchproofError

SITE_IP = "192.0.1.80"
"""Agents' fetch tools open only public addresses. The sandbox's loopback device holds this one, and has no way out."""
SITE = (Address(SITE_IP, 80), Address(SITE_IP, 443))
PROXY = Address("127.0.1.2", 3128)
NAME_SERVER = "127.0.0.53"
MACHINE = "workstation"
MOST_ALLOWED_HOSTS = 200


def inside_routes(allowed: Iterable[Address]) -> dict[Address, Address]:
    """Where each allowed host answers inside, for clients that ignore proxy variables: inside address -> real one."""
    allowed = sorted(set(allowed))
    if len(allowed) > MOST_ALLOWED_HOSTS:
        raise FetchproofError(f"a subject may be allowed at most {MOST_ALLOWED_HOSTS} hosts")
    names = sorted({address.host for address in allowed})
    found = {}
    for address in allowed:
        if address.is_loopback:
            found[Address(address.host if address.ip else "127.0.0.1", address.port)] = address
        elif address.ip is None:
            found[Address(f"127.0.2.{names.index(address.host) + 1}", address.port)] = address
    return {inside: real for inside, real in found.items() if inside != PROXY}


def known_hosts(site_host: str, routes: dict[Address, Address]) -> dict[str, str]:
    """The IP of each name that resolves inside."""
    names = {"localhost": "127.0.0.1", MACHINE: "127.0.0.1", site_host: SITE_IP}
    return names | {real.host: inside.host for inside, real in routes.items() if not real.is_loopback}


async def listen_inside(pid: int, addresses: list[Address]) -> list[socket.socket]:
    """Sockets that listen in the network of process `pid`, in the order asked for, and then those for `Refusals`."""
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            channel = theirs.fileno()
            argv = [*own_script("listeners.py"), str(pid), str(channel), SITE_IP, NAME_SERVER]
            argv += [f"{ip}={port}" for ip, port in addresses]
            opener = subprocess.Popen(argv, stdin=subprocess.DEVNULL, stderr=channel, pass_fds=[channel])
        try:
            await readable(ours.fileno())
            message, descriptors, _, _ = socket.recv_fds(ours, 1 << 12, len(addresses) + 2)
        finally:
            opener.kill()
            opener.wait()
    listeners = [socket.socket(fileno=descriptor) for descriptor in descriptors]
    for listener in listeners:
        listener.set_inheritable(False)
    if len(listeners) > len(addresses):
        return listeners
    for listener in listeners:
        listener.close()
    raise FetchproofError(message.decode(errors="replace").strip(". \n") or "too many open files; raise `ulimit -n`")
