"""A child process on the event loop: feeding it, reading it within limits, and noticing its end.

asyncio's own subprocesses cost a thread each on Python 3.11, and wait for pipes that a background child may hold.
"""

import asyncio
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal

from fetchproof.benchmark.sandbox.resources import Meter
from fetchproof.benchmark.sandbox.room import Exit, Launch

_CHUNK = 1 << 16
_POLL_SECONDS = 0.005
_PARTING_SECONDS = 2
_Cause = Literal["exited", "timed_out", "flooded", "stopped"]


class Child:
    """`argv` must wait for one line on stdin before it runs the subject, and give up if stdin ends first.

    So no subject starts before the means to end it are in place. `supervise` sends that line.
    """

    def __init__(self, argv: Sequence[str], env: Mapping[str, str], cwd: Path, pass_fds: Sequence[int] = ()) -> None:
        self._loop = asyncio.get_running_loop()
        pipe = subprocess.PIPE
        self._process = process = subprocess.Popen(
            argv, 0, stdin=pipe, stdout=pipe, stderr=pipe, env=env, cwd=cwd, pass_fds=pass_fds, start_new_session=True
        )
        assert process.stdin and process.stdout and process.stderr
        self.pid = process.pid
        self._stdin, self._stdout, self._stderr = process.stdin, process.stdout, process.stderr
        for stream in (self._stdin, self._stdout, self._stderr):
            os.set_blocking(stream.fileno(), False)
        self._output = {self._stdout.fileno(): bytearray(), self._stderr.fileno(): bytearray()}
        self._line_start = 0
        self._cause: _Cause | None = None
        self._over = asyncio.Event()
        self._exited = asyncio.Event()
        self._pidfd = _open_pidfd(self.pid)
        if self._pidfd is None:
            self._poll()
        else:
            self._loop.add_reader(self._pidfd, self._on_exit)

    async def first_byte(self) -> bytes:
        """Take one byte of stdout, before `supervise`. Empty where the process ended without any."""
        await readable(self._stdout.fileno())
        return self._stdout.read(1)

    def complaint(self) -> str:
        """What it has written to stderr, before `supervise`."""
        return (self._stderr.read(_CHUNK) or b"").decode(errors="replace").strip()

    async def supervise(
        self, launch: Launch, timeout: float, meter: Meter, stopping: asyncio.Event, end_all: Callable[[], None]
    ) -> Exit:
        """Let it run until it exits or meets a limit. Then call `end_all`, which must kill it and its descendants."""
        timer = self._loop.call_later(timeout, self._end, "timed_out")
        watching = asyncio.create_task(meter.watch(partial(self._end, "stopped")))
        asked_to_stop = asyncio.create_task(stopping.wait())
        asked_to_stop.add_done_callback(lambda _: self._end("stopped"))
        try:
            for descriptor in self._output:
                self._loop.add_reader(descriptor, self._read, descriptor, launch)
            self._write(memoryview(b"\n" + launch.stdin))
            await self._over.wait()
        finally:
            for each in (timer, watching, asked_to_stop):
                each.cancel()
            end_all()
        await self._exited.wait()
        await asyncio.to_thread(meter.check_disk)
        for descriptor in self._output:
            while self._read(descriptor, launch):
                pass
        code = self._process.wait() if self._cause == "exited" else None
        stdout, stderr = (bytes(output[: launch.output_limit]) for output in self._output.values())
        return Exit(
            code=128 - code if code and code < 0 else code,
            stdout=stdout,
            stderr=stderr,
            timed_out=self._cause == "timed_out",
            flooded=self._cause == "flooded",
            stopped=self._cause == "stopped",
        )

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def close(self) -> None:
        self._close_stdin()
        for stream in (self._stdout, self._stderr):
            self._loop.remove_reader(stream.fileno())
            stream.close()
        if self._pidfd is not None:
            self._loop.remove_reader(self._pidfd)
            os.close(self._pidfd)
        # Killed in its first moments, bwrap would leave its child behind. With stdin closed, it ends by itself.
        try:
            self._process.wait(_PARTING_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _end(self, cause: _Cause) -> None:
        # Output that is read after the exit can still prove too long, so that no race decides the ending.
        if self._cause is None or (self._cause, cause) == ("exited", "flooded"):
            self._cause = cause
        self._over.set()

    def _on_exit(self) -> None:
        if self._pidfd is not None:
            self._loop.remove_reader(self._pidfd)
        self._exited.set()
        self._end("exited")

    def _poll(self) -> None:
        if self.running:
            self._loop.call_later(_POLL_SECONDS, self._poll)
        else:
            self._on_exit()

    def _write(self, data: memoryview) -> None:
        try:
            data = data[os.write(self._stdin.fileno(), data) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            data = data[:0]
        if data:
            self._loop.add_writer(self._stdin.fileno(), self._write, data)
        else:
            self._close_stdin()

    def _close_stdin(self) -> None:
        if not self._stdin.closed:
            self._loop.remove_writer(self._stdin.fileno())
            self._stdin.close()

    def _read(self, descriptor: int, launch: Launch) -> bool:
        """Read once, and say whether there may be more."""
        try:
            data = os.read(descriptor, _CHUNK)
        except BlockingIOError:
            return False
        output = self._output[descriptor]
        output += data
        if len(output) > launch.output_limit:
            self._end("flooded")
        elif data:
            if launch.stop_when and descriptor == self._stdout.fileno() and b"\n" in data:
                self._show_lines(output, launch.stop_when)
            return True
        self._loop.remove_reader(descriptor)
        return False

    def _show_lines(self, output: bytearray, stop_when: Callable[[bytes], bool]) -> None:
        while self._cause != "stopped" and (end := output.find(b"\n", self._line_start) + 1):
            line, self._line_start = bytes(output[self._line_start : end]), end
            if stop_when(line):
                self._end("stopped")


async def readable(descriptor: int) -> None:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(descriptor, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(descriptor)


def _open_pidfd(pid: int) -> int | None:
    if sys.platform == "linux":
        with suppress(AttributeError, OSError):
            return os.pidfd_open(pid)
    return None
