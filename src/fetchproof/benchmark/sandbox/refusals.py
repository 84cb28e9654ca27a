"""What a subject tried to reach and could not: through the proxy, by a name's lookup, or directly."""

import asyncio
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial

MOST_RECORDED = 100
_DNS_HEADER = 12
_ADDRESS_TYPES = (b"\0\x01", b"\0\x1c")
_NO_SUCH_NAME = b"\x85\x83\0\x01\0\0\0\0\0\0"
"""A reply's header after its id: the flags, and one question with no answer."""
_MOST_AT_ONCE = 256

_Receive = Callable[[socket.socket], None]


class Refusals:
    def __init__(self, hosts: Mapping[str, str]) -> None:
        """`hosts` has the address of each name that the sandbox knows."""
        self._hosts = hosts
        self._seen: dict[str, None] = {}

    @property
    def recorded(self) -> tuple[str, ...]:
        """Each once, in the order first asked for."""
        return tuple(self._seen)

    def add(self, wanted: str) -> None:
        if len(self._seen) < MOST_RECORDED:
            self._seen[wanted] = None

    @contextmanager
    def watching(self, resolver: socket.socket, resets: socket.socket | None = None) -> Iterator[None]:
        """Serve the sandbox's name server, and read the packets by which its kernel refuses a connection."""
        loop = asyncio.get_running_loop()
        readers = {resolver: self._deny_name} | ({resets: self._note_reset} if resets else {})
        for source, receive in readers.items():
            source.setblocking(False)
            loop.add_reader(source, partial(_drain, source, receive))
        try:
            yield
        finally:
            for source, receive in readers.items():
                loop.remove_reader(source)
                _drain(source, receive)

    def _deny_name(self, resolver: socket.socket) -> None:
        query, sender = resolver.recvfrom(512)
        labels, position = [], _DNS_HEADER
        while length := query[position]:
            labels.append(query[position + 1 : position + 1 + length])
            position += 1 + length
        name = b".".join(labels).decode("ascii", "replace").lower()
        if query[position + 1 : position + 3] in _ADDRESS_TYPES and name and name not in self._hosts:
            self.add(name)
        resolver.sendto(query[:2] + _NO_SUCH_NAME + query[_DNS_HEADER : position + 5], sender)

    def _note_reset(self, resets: socket.socket) -> None:
        """The packet comes from the address that was asked for."""
        packet = resets.recv(128)
        ip, tcp = socket.inet_ntoa(packet[12:16]), packet[(packet[0] & 0xF) * 4 :]
        host = next((name for name, known in self._hosts.items() if known == ip != "127.0.0.1"), ip)
        self.add(f"{host}:{int.from_bytes(tcp[:2])}")


def _drain(source: socket.socket, receive: _Receive) -> None:
    with suppress(OSError):
        for _ in range(_MOST_AT_ONCE):
            with suppress(IndexError):
                receive(source)
