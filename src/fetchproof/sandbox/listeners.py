"""A script that opens listening sockets in a sandbox's network, from outside it, and sends them back.

Arguments: a process in the sandbox, the descriptor of a Unix socket, then `ip=port` for each listener.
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


def _enter_network_of(pid: str) -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    network = os.open(f"/proc/{pid}/ns/net", os.O_RDONLY)
    for namespace in (fcntl.ioctl(network, _NS_GET_USERNS), network):
        if libc.setns(namespace, 0):
            raise OSError(ctypes.get_errno(), f"setns: {os.strerror(ctypes.get_errno())}")


def _main(pid: str, channel: str, *addresses: str) -> None:
    _enter_network_of(pid)
    listeners = []
    for address in addresses:
        ip, port = address.split("=")
        listener = _socket.socket(_socket.AF_INET6 if ":" in ip else _socket.AF_INET)
        listener.bind((ip, int(port)))
        listener.listen(1024)
        listeners.append(listener)
    descriptors = struct.pack(f"{len(listeners)}i", *(listener.fileno() for listener in listeners))
    _socket.socket(fileno=int(channel)).sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, descriptors)])


if __name__ == "__main__":
    try:
        _main(*sys.argv[1:])
    except OSError as error:
        sys.exit(f"cannot listen in the sandbox's network: {error}")
