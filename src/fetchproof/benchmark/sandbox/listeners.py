"""A script that opens listening sockets in a sandbox's network, from outside it, and sends them back.

Arguments: a process in the sandbox, the descriptor of a Unix socket, the site's IP, the name server's IP, then
`ip=port` for each listener. After the listeners come the name server's socket and, where the kernel allows, one that
sees refusals.
Whoever made a user namespace holds every capability in it. So port 80 needs no root, the subject needs no
capability, and the sandbox needs no Python. It is a process of its own because `setns` refuses one with threads.
"""

# `socket` would double the start-up time, which every trial pays.
import _socket
import ctypes
import fcntl
import os
import struct
import sys

_NS_GET_USERNS = 0xB701
_SIOCSIFADDR, _SIOCSIFNETMASK = 0x8916, 0x891C
_SO_ATTACH_FILTER = 26
_REFUSALS_ONLY = (
    (0xB1, 0, 0, 0),  # Skip the IP header.
    (0x50, 0, 0, 13),  # TCP's flags
    (0x15, 0, 3, 0x14),  # are RST and ACK,
    (0x40, 0, 0, 4),  # and its sequence number
    (0x15, 0, 1, 0),  # is 0, as in the reply to a SYN alone:
    (0x06, 0, 0, 128),  # keep the headers.
    (0x06, 0, 0, 0),  # Drop any other packet.
)
"""A classic BPF program."""


def _enter_network_of(pid: str) -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    network = os.open(f"/proc/{pid}/ns/net", os.O_RDONLY)
    for namespace in (fcntl.ioctl(network, _NS_GET_USERNS), network):
        if libc.setns(namespace, 0):
            raise OSError(ctypes.get_errno(), f"setns: {os.strerror(ctypes.get_errno())}")


def _give_to_loopback(ip: str) -> None:
    control = _socket.socket(_socket.AF_INET, _socket.SOCK_DGRAM)
    for request, value in ((_SIOCSIFADDR, ip), (_SIOCSIFNETMASK, "255.255.255.255")):
        fcntl.ioctl(control, request, struct.pack("16sH2x4s16x", b"lo:1", _socket.AF_INET, _socket.inet_aton(value)))


def _watch_refusals() -> list[_socket.socket]:
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in _REFUSALS_ONLY))
    program = struct.pack("HP", len(_REFUSALS_ONLY), ctypes.addressof(code))
    try:
        watcher = _socket.socket(_socket.AF_INET, _socket.SOCK_RAW, _socket.IPPROTO_TCP)
        watcher.setsockopt(_socket.SOL_SOCKET, _SO_ATTACH_FILTER, program)
    except OSError:
        # The sandbox is as closed without it.
        return []
    return [watcher]


def _main(pid: str, channel: str, site: str, name_server: str, *addresses: str) -> None:
    _enter_network_of(pid)
    _give_to_loopback(site)
    listeners = []
    for address in addresses:
        ip, port = address.split("=")
        listener = _socket.socket(_socket.AF_INET6 if ":" in ip else _socket.AF_INET)
        listener.bind((ip, int(port)))
        listener.listen(1024)
        listeners.append(listener)
    resolver = _socket.socket(_socket.AF_INET, _socket.SOCK_DGRAM)
    resolver.bind((name_server, 53))
    listeners += [resolver, *_watch_refusals()]
    descriptors = struct.pack(f"{len(listeners)}i", *(listener.fileno() for listener in listeners))
    _socket.socket(fileno=int(channel)).sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, descriptors)])


if __name__ == "__main__":
    try:
        _main(*sys.argv[1:])
    except OSError as error:
        sys.exit(f"cannot listen in the sandbox's network: {error}")
