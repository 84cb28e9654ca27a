"""Undo HTTP's transfer and content codings, never unpacking more than one document's limit."""

import io
import re
import zlib
from collections.abc import Callable, Iterator, Mapping

import brotli
import zstandard

from fetchproof.text import MEBIBYTE
from fetchproof.verification.evidence.limits import MAX_DOCUMENT_BYTES, too_large
from fetchproof.verification.evidence.media import is_binary

GZIP_MAGIC = b"\x1f\x8b"
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]*)?\r?\n")
# Brotli 1.1 and zstandard's decompressobj take no output limit, so the input is fed in sips: a dozen bytes of
# Brotli can stand for 16 MiB, and four of zstd for 128 KiB.
_BROTLI_SIP = 16
_ZSTD_SIP = 256
_ZLIB_SIP = 16384


class Undecodable(Exception):
    """The body is not in the coding that its headers name."""


def unpack(body: bytes, headers: Mapping[str, str]) -> tuple[bytes, bool]:
    """The payload, and whether all of it is there. Recorders often decode a body and keep its headers."""
    whole = True
    if "chunked" in headers.get("transfer-encoding", "").lower():
        body, whole = _join_chunks(body)
    named = f"{headers.get('content-encoding', '')},{headers.get('transfer-encoding', '')}".lower()
    for coding in reversed([name for name in re.findall(r"[\w-]+", named) if name in _DECODERS]):
        body, finished = _undo(coding, body)
        whole &= finished
    if body.startswith((GZIP_MAGIC, ZSTD_MAGIC)):
        body, finished = _undo("gzip" if body.startswith(GZIP_MAGIC) else "zstd", body)
        whole &= finished
    return body, whole


def _join_chunks(body: bytes) -> tuple[bytes, bool]:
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
    payload = io.BytesIO()
    try:
        for piece in _DECODERS[coding](body):
            if payload.tell() + len(piece) > MAX_DOCUMENT_BYTES:
                raise too_large()
            payload.write(piece)
    except (EOFError, zlib.error, brotli.error, zstandard.ZstdError) as error:
        if not is_binary(body) and not body.startswith((GZIP_MAGIC, ZSTD_MAGIC)):
            return body, True
        if isinstance(error, EOFError):
            return payload.getvalue(), False
        raise Undecodable from error
    return payload.getvalue(), True


def _inflate(body: bytes, window: int) -> Iterator[bytes]:
    stream, inflater = io.BytesIO(body), zlib.decompressobj(window)
    while sip := inflater.unconsumed_tail or stream.read(_ZLIB_SIP):
        yield inflater.decompress(sip, MEBIBYTE)
        if inflater.eof:
            stream.seek(-len(inflater.unused_data), io.SEEK_CUR)
            if not body.startswith(GZIP_MAGIC, stream.tell()):
                return
            inflater = zlib.decompressobj(window)
    yield inflater.flush()
    if not inflater.eof:
        raise EOFError


def _gzip(body: bytes) -> Iterator[bytes]:
    return _inflate(body, zlib.MAX_WBITS | 32)


def _deflate(body: bytes) -> Iterator[bytes]:
    """Servers send this with and without zlib's header."""
    has_header = len(body) > 1 and body[0] & 0x0F == 8 and int.from_bytes(body[:2]) % 31 == 0
    return _inflate(body, zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)


def _brotli(body: bytes) -> Iterator[bytes]:
    decoder = brotli.Decompressor()
    for start in range(0, len(body), _BROTLI_SIP):
        yield decoder.process(body[start : start + _BROTLI_SIP])
    if not decoder.is_finished():
        raise EOFError


def _zstd(body: bytes) -> Iterator[bytes]:
    stream, context = io.BytesIO(body), zstandard.ZstdDecompressor()
    while stream.tell() < len(body):
        frame = context.decompressobj()
        while not frame.eof:
            if not (sip := stream.read(_ZSTD_SIP)):
                raise EOFError
            yield frame.decompress(sip)
        stream.seek(-len(frame.unused_data), io.SEEK_CUR)


_DECODERS: dict[str, Callable[[bytes], Iterator[bytes]]] = {
    "gzip": _gzip,
    "x-gzip": _gzip,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}
