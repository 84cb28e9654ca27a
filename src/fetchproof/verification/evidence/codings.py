"""Undo HTTP's transfer and content codings, never unpacking more than one document's limit."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping

from fetchproof.verification.evidence.limits import MAX_DOCUMENT_BYTES, too_large
from fetchproof.verification.evidence.media import is_binary

GZIP_MAGIC = b"\x1f\x8b"
_MAGIC = (GZIP_MAGIC, b"\x28\xb5\x2f\xfd")
_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]*)?\r?\n")
# Brotli 1.1 and zstandard take no limit on their output, so the input is fed in steps that give at most about 16 MiB.
_STEPS = {"br": 16, "zstd": 256, "gzip": 16384, "deflate": 16384}


class Undecodable(Exception):
    """The body is not in the coding that its headers name, or is a zip that is damaged, locked or too large."""


def unpack(body: bytes, headers: Mapping[str, str]) -> tuple[bytes, bool]:
    """The payload, and whether all of it is there. Recorders often decode a body and keep its headers."""
    whole = True
    named = f"{headers.get('content-encoding', '')},{headers.get('transfer-encoding', '')}".lower()
    for coding in reversed([name for name in re.findall(r"\w+", named) if name in _STEPS]):
        body, finished = _undo(coding, body)
        whole &= finished
    if body.startswith(_MAGIC):
        body, finished = _undo("gzip" if body.startswith(GZIP_MAGIC) else "zstd", body)
        whole &= finished
    return body, whole


def unzip(body: bytes) -> dict[str, bytes]:
    """A zip's files by name. Together they count as one document."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(body))
        members = [member for member in archive.infolist() if not member.is_dir()]
        if sum(member.file_size for member in members) > MAX_DOCUMENT_BYTES:
            raise Undecodable
        return {member.filename: archive.open(member).read(member.file_size) for member in members}
    except Exception as error:  # zipfile answers damage and passwords with many kinds.
        raise Undecodable from error


def join_chunks(body: bytes) -> tuple[bytes, bool]:
    joined, position = bytearray(), 0
    while header := _CHUNK_SIZE.match(body, position):
        size = int(header[1], 16)
        if size == 0:
            return bytes(joined), True
        position = min(header.end() + size, len(body))
        joined += body[header.end() : position]
    # Framing that breaks well before the end was never framing: a decoded body that begins with a number.
    was_chunked = position > 0 and len(body) - position < 20
    return (bytes(joined), False) if was_chunked else (body, True)


def _undo(coding: str, body: bytes) -> tuple[bytes, bool]:
    import brotli
    import zstandard

    payload = io.BytesIO()
    try:
        for piece in _brotli(body) if coding == "br" else _frames(coding, body):
            if payload.tell() + len(piece) > MAX_DOCUMENT_BYTES:
                raise too_large()
            payload.write(piece)
    except (EOFError, zlib.error, brotli.error, zstandard.ZstdError) as error:
        if not is_binary(body) and not body.startswith(_MAGIC):
            return body, True
        if isinstance(error, EOFError):
            return payload.getvalue(), False
        raise Undecodable from error
    return payload.getvalue(), True


def _brotli(body: bytes) -> Iterator[bytes]:
    from brotli import Decompressor

    decoder = Decompressor()
    for start in range(0, len(body), _STEPS["br"]):
        yield decoder.process(body[start : start + _STEPS["br"]])
    if not decoder.is_finished():
        raise EOFError


def _frames(coding: str, body: bytes) -> Iterator[bytes]:
    from zstandard import ZstdDecompressor

    # Servers send deflate with and without zlib's header.
    is_raw = coding == "deflate" and int.from_bytes(body[:2]) % 31 != 0
    stream, window = io.BytesIO(body), -zlib.MAX_WBITS if is_raw else zlib.MAX_WBITS | 32
    while not stream.tell() or body.startswith(_MAGIC, stream.tell()):
        frame = ZstdDecompressor().decompressobj() if coding == "zstd" else zlib.decompressobj(window)
        while not frame.eof:
            if not (step := stream.read(_STEPS[coding])):
                raise EOFError
            yield frame.decompress(step)
        stream.seek(-len(frame.unused_data), io.SEEK_CUR)
