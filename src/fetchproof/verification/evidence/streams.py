"""A file's bytes, unpacked on the way where it is gzipped."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from fetchproof.text import MEBIBYTE
from fetchproof.verification.evidence.codings import GZIP_MAGIC
from fetchproof.verification.evidence.limits import MAX_DOCUMENT_BYTES, MAX_SKIPPED_RATIO, Refusal, cut_off, too_large

_HEAD_BYTES = 65536


class Stream(io.RawIOBase):
    """Shows its first bytes without a seek, so that a pipe reads like a file."""

    def __init__(self, file: IO[bytes] | gzip.GzipFile, packed: "Stream | None" = None) -> None:
        self._file, self._packed = file, packed
        self.head = self._unread = file.read(_HEAD_BYTES)
        self._count = 0

    @property
    def stored_bytes_read(self) -> int:
        return self._packed.stored_bytes_read if self._packed else self._count

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._unread[: len(buffer)] or self._file.read(len(buffer))
        self._unread = self._unread[len(data) :]
        buffer[: len(data)] = data
        self._count += len(data)
        return len(data)


class Reader(io.BufferedReader):
    def __init__(self, stream: Stream) -> None:
        super().__init__(stream, _HEAD_BYTES)
        self._stream = stream
        self.head = stream.head

    def read_document(self) -> bytes:
        body = b"".join(self._pieces(MAX_DOCUMENT_BYTES + 1))
        if len(body) > MAX_DOCUMENT_BYTES:
            raise too_large()
        return body

    def skip(self, count: int) -> int:
        """Pass over bytes without keeping them, and say how many there were."""
        start, skipped = self._stream.stored_bytes_read, 0
        for piece in self._pieces(count):
            skipped += len(piece)
            if skipped > max(MAX_DOCUMENT_BYTES, (self._stream.stored_bytes_read - start) * MAX_SKIPPED_RATIO):
                raise too_large()
        return skipped

    def _pieces(self, count: int) -> Iterator[bytes]:
        while count > 0 and (piece := self.read(min(count, MEBIBYTE))):
            count -= len(piece)
            yield piece


@contextmanager
def unpacked(file: IO[bytes]) -> Iterator[Reader]:
    try:
        stream = Stream(file)
        # Twice, since a download of a gzipped file is sometimes gzipped again.
        for _ in range(2):
            if stream.head.startswith(GZIP_MAGIC):
                stream = Stream(gzip.GzipFile(fileobj=io.BufferedReader(stream), mode="rb"), stream)
        yield Reader(stream)
    except EOFError as error:
        raise cut_off("inside its gzip stream") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise Refusal(f"is a damaged gzip file ({error}); copy or record it again") from error
