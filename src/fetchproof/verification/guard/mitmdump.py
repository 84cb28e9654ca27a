"""mitmdump, as a separate process."""

import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

import msgspec

from fetchproof.errors import FetchproofError, how_to_install
from fetchproof.processes import Watchdog
from fetchproof.proxies import CA_FOLDER, no_proxy
from fetchproof.verification.evidence.limits import MAX_DOCUMENT_BYTES
from fetchproof.verification.guard import upstream
from fetchproof.verification.guard.capture import Capture, Message

_START_SECONDS = 120


class Mitmdump(NamedTuple):
    url: str
    certificate: Path
    """The throwaway CA's certificate."""
    bundle: Path
    """That, and whatever the user trusted before."""


def find_mitmdump(environment: Mapping[str, str]) -> str:
    search = os.pathsep.join([str(Path(sys.executable).parent), environment.get("PATH", os.defpath)])
    if found := shutil.which("mitmdump", path=search):
        return found
    raise FetchproofError(f"guard needs mitmdump; {how_to_install('record')}, or put mitmproxy 11 or later on PATH")


@contextmanager
def running_mitmdump(capture: Capture, folder: Path, watchdog: Watchdog) -> Iterator[Mitmdump]:
    roots = upstream.trusted_certificates()
    (folder / "roots.pem").write_bytes(roots)
    ours, theirs = socket.socketpair()
    listener = _Listener(ours, capture)
    listener.start()
    with ExitStack() as stack:
        stack.callback(listener.join)
        with theirs, (folder / "log").open("wb") as log:
            process = stack.enter_context(_start(folder, theirs, log, watchdog))
        if not (listener.ready.wait(_START_SECONDS) and listener.port):
            raise FetchproofError(f"mitmdump did not start: {_last_words(folder)}")
        # mitmdump has loaded its key, which need not stay on any disk.
        for key_file in ("mitmproxy-ca.pem", "mitmproxy-ca.p12"):
            (folder / key_file).unlink(missing_ok=True)
        certificate, bundle = folder / "mitmproxy-ca-cert.pem", folder / "bundle.pem"
        bundle.write_bytes(certificate.read_bytes() + b"\n" + roots)
        yield Mitmdump(f"http://127.0.0.1:{listener.port}", certificate, bundle)
        if process.poll() is not None:
            raise FetchproofError(f"mitmdump ended before the command did: {_last_words(folder)}")
    if listener.failure:
        raise FetchproofError(f"could not store all of the traffic: {listener.failure}") from listener.failure


def _start(
    folder: Path, channel: socket.socket, log: IO[bytes], watchdog: Watchdog
) -> AbstractContextManager[subprocess.Popen[bytes]]:
    proxies = upstream.proxies()
    options = {
        "confdir": folder,
        "listen_host": "127.0.0.1",
        "listen_port": 0,
        # The addon picks each request's route; the mode only makes mitmdump speak to a proxy as to a proxy.
        "mode": "upstream:http://proxy.invalid:1" if proxies else "regular",
        "connection_strategy": "lazy",
        # A 304 holds no page, so a command with a cache would have no evidence on its second night.
        "anticache": "true",
        "flow_detail": 0,
        "termlog_verbosity": "error",
        "onboarding": "false",
    }
    # Without this, mitmdump trusts its own copy of Mozilla's list.
    if (folder / "roots.pem").stat().st_size:
        options["ssl_verify_upstream_trusted_ca"] = folder / "roots.pem"
    if directory := os.environ.get(CA_FOLDER):
        options["ssl_verify_upstream_trusted_confdir"] = directory
    settings = {
        "channel": channel.fileno(),
        "proxies": {scheme: proxy._asdict() for scheme, proxy in proxies.items()},
        "no_proxy": no_proxy(os.environ),
        "limit": MAX_DOCUMENT_BYTES,
    }
    # A copy, since mitmdump puts a script's folder first on its import path, and reloads a script that changes.
    addon = shutil.copy(Path(__file__).with_name("addon.py"), folder)
    shutil.copy(Path(__file__).parents[2] / "proxies.py", folder)
    argv = [find_mitmdump(os.environ), "--scripts", str(addon)]
    return watchdog.process_group(
        [*argv, *(f"--set={name}={value}" for name, value in options.items())],
        # In the environment, since anyone can read a command line and a proxy may have a password.
        env={**os.environ, "FETCHPROOF_RECORDER": msgspec.json.encode(settings).decode()},
        stdin=subprocess.DEVNULL,
        stdout=log,
        stderr=log,
        pass_fds=[channel.fileno()],
    )


def _last_words(folder: Path) -> str:
    lines = (folder / "log").read_text("utf-8", "replace").strip().splitlines()
    return " ".join(lines[-3:]) or "it gave no reason"


class _Listener(threading.Thread):
    def __init__(self, channel: socket.socket, capture: Capture) -> None:
        super().__init__(daemon=True)
        self._channel, self._capture = channel, capture
        self.ready = threading.Event()
        self.port = 0
        self.failure: Exception | None = None

    def run(self) -> None:
        try:
            with self._channel, self._channel.makefile("rb") as messages:
                for line in messages:
                    message = msgspec.json.decode(line, type=Message)
                    self._take_message(message, *map(messages.read, message.sizes))
                    self._channel.sendall(b".")
        except (OSError, msgspec.DecodeError) as error:
            self.failure = self.failure or error
        finally:
            self.ready.set()

    def _take_message(self, message: Message, sent: bytes, body: bytes) -> None:
        if message.event == "ready":
            self.port = message.port
            self.ready.set()
        elif not self.failure and (len(sent), len(body)) == message.sizes:
            try:
                self._capture.take(message, sent, body)
            except Exception as error:  # The command runs on; the failure is raised once it has ended.
                self.failure = error
