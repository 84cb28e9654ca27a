"""The records of one WARC file. warcio's own iterator takes a cut-off file for a whole one, and has no limits."""

import io
from collections.abc import Iterator
from typing import IO, NamedTuple

from fetchproof.verification.evidence import media
from fetchproof.verification.evidence.codings import GZIP_MAGIC, join_chunks
from fetchproof.verification.evidence.exchange import Exchange
from fetchproof.verification.evidence.files import File
from fetchproof.verification.evidence.limits import MAX_DOCUMENT_BYTES, MAX_HEADER_BYTES, Refusal, cut_off, too_large

# Crawlers keep their logs and arguments under other schemes, and rendered pages as urn:text:URL.
_FETCHED = ("http:", "https:", "ftp:", "file:", "urn:text", "urn:dom")
_BLANK_LINES = 100
_BOMB_RATIO = 200
"""A video or an image hardly shrinks, so a record of this many times the file's size is a bomb."""


class Record(NamedTuple):
    fields: dict[str, str]
    """Its own headers, in lower case and without `warc-`."""
    exchange: Exchange
    block: bytes
    is_readable: bool

    @property
    def kind(self) -> str:
        return self.fields.get("type", "").lower()


def is_warc(head: bytes) -> bool:
    return head.lstrip(b"\xef\xbb\xbf\r\n").startswith((b"WARC/1.", b"WARC/0."))


def records(file: File) -> Iterator[Record]:
    longest, number = max(2 * MAX_DOCUMENT_BYTES, file.path.stat().st_size * _BOMB_RATIO), 0
    with file.open() as stream:
        while first_line := _first_line(stream):
            number += 1
            if not is_warc(first_line) and first_line.endswith(b"\n"):
                raise Refusal(f"is damaged: record {number - 1} does not end where its Content-Length says")
            head = first_line + _read_head(stream)
            if not head.endswith((b"\n\r\n", b"\n\n")):
                raise cut_off(f"in the headers of record {number}")
            fields = {name.removeprefix("warc-"): value for name, value in _parse_head(head)[1].items()}
            if not (stated := fields.get("content-length", "")).isdecimal() or len(stated) > 18:
                raise Refusal(f"is damaged: record {number} has no valid Content-Length")
            if (length := int(stated)) > longest:
                raise too_large()
            record = parse_record(fields, stream.read(min(length, MAX_HEADER_BYTES)), length)
            if record.is_readable and length > MAX_HEADER_BYTES:
                rest = stream.read(min(length - MAX_HEADER_BYTES, MAX_DOCUMENT_BYTES + 1))
                record = parse_record(fields, record.block + rest, length)
            if (skipped := length - len(record.block)) and not (stream.seek(skipped - 1, 1) and stream.read(1)):
                raise cut_off(f"in record {number} ({record.exchange.url})")
            if record.exchange.url.lower().startswith(_FETCHED):
                yield record


def parse_record(fields: dict[str, str], block: bytes, length: int) -> Record:
    kind, stream = fields.get("type"), io.BytesIO(block)
    status, headers = None, {"content-type": fields.get("content-type", "")}
    if kind == "request" and block:
        headers = _parse_head(_read_head(stream))[1]
    # A `100 Continue` may come before the response itself.
    while (status or 0) < 200 and block.startswith(b"HTTP/", stream.tell()):
        line, headers = _parse_head(_read_head(stream))
        status = int(line[:3]) if line[:3].isdecimal() else None
    # A recorder that decoded a body and kept its headers is told by the coding, which ends where it should.
    promised = "" if "content-encoding" in headers else headers.get("content-length", "")[:18]
    is_short = promised.isdecimal() and int(promised) > length - stream.tell()
    is_chunked = "chunked" in headers.get("transfer-encoding", "").lower()
    body, whole = join_chunks(stream.read()) if is_chunked else (stream.read(), True)
    is_opaque = "content-encoding" in headers or body.startswith(GZIP_MAGIC) or status == 206 or kind == "continuation"
    is_readable = is_opaque or media.is_document(body) or media.is_archive(body) or not media.is_binary(body)
    url, partial = fields.get("target-uri", "").strip("<>"), is_short or not whole or "truncated" in fields
    exchange = Exchange(url=url, body=body, headers=headers, status=status, partial=partial)
    return Record(fields, exchange, block, is_readable and not media.is_never_text(headers.get("content-type", "")))


def _first_line(stream: IO[bytes]) -> bytes:
    for _ in range(_BLANK_LINES):
        if not (line := stream.readline(MAX_HEADER_BYTES)).isspace():
            return line
    raise Refusal("is damaged: it holds only empty lines where a record should start")


def _read_head(stream: IO[bytes]) -> bytes:
    head = bytearray()
    while line := stream.readline(MAX_HEADER_BYTES + 1):
        head += line
        if len(head) > MAX_HEADER_BYTES:
            raise Refusal(f"is damaged: a record has more than {MAX_HEADER_BYTES} bytes of headers")
        if line in (b"\r\n", b"\n"):
            break
    return bytes(head)


def _parse_head(head: bytes) -> tuple[str, dict[str, str]]:
    from warcio.statusandheaders import StatusAndHeadersParser

    parsed = StatusAndHeadersParser([], verify=False).parse(io.BytesIO(head))
    return parsed.statusline, {name.lower(): value for name, value in parsed.headers}
