"""The record that a CLI keeps in its HOME, read as it grows."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from fetchproof.text import MEBIBYTE

_MOST_BYTES = 64 * MEBIBYTE


class SessionLog:
    """The subject can write in HOME too, so only a regular file that really lies there is read."""

    def __init__(self, home: Path, pattern: str | None) -> None:
        self._home, self._pattern = home.resolve(), pattern
        self._descriptor: int | None = None
        self._line_start = 0
        self.data = bytearray()

    def new_lines(self) -> list[bytes]:
        if self._descriptor is None:
            self._descriptor = self._open()
        while self._descriptor is not None and (more := os.read(self._descriptor, self._next_size())):
            self.data += more
        end = self.data.rfind(b"\n", self._line_start) + 1 or self._line_start
        lines, self._line_start = bytes(self.data[self._line_start : end]).splitlines(), end
        return lines

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)

    def _next_size(self) -> int:
        return min(1 << 16, _MOST_BYTES - len(self.data))

    def _open(self) -> int | None:
        with suppress(OSError, RuntimeError):
            for path in sorted(self._home.glob(self._pattern)) if self._pattern else ():
                if path.resolve() == path:
                    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
                    if stat.S_ISREG(os.fstat(descriptor).st_mode):
                        return descriptor
                    os.close(descriptor)
        return None
