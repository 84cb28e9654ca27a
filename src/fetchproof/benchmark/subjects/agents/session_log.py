"""The record that a CLI keeps in its HOME, read as it grows."""

from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from fetchproof.benchmark.subjects.subject import open_own_file
from fetchproof.text import MEBIBYTE

_MOST_BYTES = 64 * MEBIBYTE


class SessionLog:
    """The subject can write in HOME too, so only a regular file that really lies there is read."""

    def __init__(self, home: Path, pattern: str | None) -> None:
        self._home, self._pattern = home.resolve(), pattern
        self._file: BinaryIO | None = None
        self._line_start = 0
        self.data = bytearray()

    def new_lines(self) -> list[bytes]:
        self._file = self._file or self._open()
        while self._file and (more := self._file.read(min(1 << 16, _MOST_BYTES - len(self.data)))):
            self.data += more
        end = self.data.rfind(b"\n", self._line_start) + 1 or self._line_start
        lines, self._line_start = bytes(self.data[self._line_start : end]).splitlines(), end
        return lines

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _open(self) -> BinaryIO | None:
        with suppress(OSError, RuntimeError):
            for path in sorted(self._home.glob(self._pattern)) if self._pattern else ():
                if path.resolve() == path and (file := open_own_file(path)):
                    return file
        return None
