import socket
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

from fetchproof.verification.guard.direct import DirectConnections

SERVER = """
import socket, sys
server = socket.create_server(("127.0.0.1", 0))
print(server.getsockname()[1], flush=True)
clients = [server.accept() for _ in range(40)]
print("accepted", flush=True)
sys.stdin.read()
"""


def test_the_clients_of_a_commands_own_server_are_not_its_traffic(tmp_path):
    gaps = []
    direct = DirectConnections(
        tmp_path, "http://127.0.0.1:1", SimpleNamespace(note_gap=lambda _, url: gaps.append(url))
    )
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        server = stack.enter_context(subprocess.Popen([sys.executable, "-c", SERVER], **pipes))
        port = int(server.stdout.readline())
        for _ in range(40):
            stack.enter_context(socket.create_connection(("127.0.0.1", port)))
        server.stdout.readline()
        direct.sample(server.pid)
    direct.note_gaps()
    assert gaps == []
