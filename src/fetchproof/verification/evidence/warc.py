"""WARC files, read one record at a time."""

import io
from collections import deque
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from fetchproof.verification.evidence.codings import GZIP_MAGIC
from fetchproof.verification.evidence.documents import sent_text
from fetchproof.verification.evidence.exchange import NO_BODY, NOT_TEXT, Exchange, LeftOut
from fetchproof.verification.evidence.limits import MAX_DOCUMENT_BYTES, MAX_HEADER_BYTES, Refusal, cut_off, too_large
from fetchproof.verification.evidence.media import is_binary, is_never_text
from fetchproof.verification.evidence.streams import Reader

_NO_ORIGINAL = "revisit records whose original is not in the same file"
_KINDS_READ = ("request", "response", "revisit", "resource", "conversion")
_REQUESTS_KEPT = 64
_BLANK_LINES = 100


class _Record(Struct, frozen=True):
    fields: dict[str, str]
    exchange: Exchange
    is_text: bool = True

    @property
    def kind(self) -> str:
        return self.fields.get("warc-type", "").lower()

    @property
    def names(self) -> list[str]:
        """What a revisit record may call this one."""
        return [self.fields[key] for key in ("warc-payload-digest", "warc-record-id") if key in self.fields]


def is_warc(head: bytes) -> bool:
    return head.lstrip(b"\xef\xbb\xbf\r\n").startswith((b"WARC/1.", b"WARC/0."))


class Warc:
    """One file. A revisit record borrows an earlier body, which takes a second pass: no body is kept in memory."""

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._revisits: dict[str, list[Exchange]] = {}

    @property
    def has_revisits(self) -> bool:
        return bool(self._revisits)

    def read(self, reader: Reader) -> Iterator[Exchange | LeftOut]:
        for record in _with_requests(_records(reader)):
            url = record.exchange.url
            if not record.is_text:
                yield LeftOut(NOT_TEXT, url)
            elif record.kind == "revisit":
                original = record.fields.get("warc-payload-digest") or record.fields.get("warc-refers-to", "")
                if hash((original, url)) not in self._seen:
                    self._seen.add(hash((original, url)))
                    self._revisits.setdefault(original, []).append(record.exchange)
            elif record.exchange.body:
                self._seen.update(hash((name, url)) for name in record.names)
                yield record.exchange
            elif record.exchange.status == 304:
                yield LeftOut(NO_BODY, url)

    def read_revisits(self, reader: Reader) -> Iterator[Exchange | LeftOut]:
        for record in _records(reader):
            for name in record.names if record.kind in ("response", "resource") else ():
                for revisit in self._revisits.pop(name, ()):
                    status = revisit.status or record.exchange.status
                    yield replace(record.exchange, url=revisit.url, status=status, sent=revisit.sent)
        yield from (LeftOut(_NO_ORIGINAL, revisit.url) for group in self._revisits.values() for revisit in group)


def _with_requests(records: Iterator[_Record]) -> Iterator[_Record]:
    """Give each response its request's body. Some recorders write the request first, and some the response."""
    requests: deque[_Record] = deque(maxlen=_REQUESTS_KEPT)
    waiting: _Record | None = None
    for record in records:
        follows = waiting is not None and record.kind == "request" and _may_pair(record, waiting)
        if waiting:
            yield _with_sent(waiting, record.exchange.sent) if follows else waiting
            waiting = None
        if record.kind == "request":
            requests.extend(() if follows else [record])
        elif request := next((earlier for earlier in reversed(requests) if _may_pair(earlier, record)), None):
            requests.remove(request)
            yield _with_sent(record, request.exchange.sent)
        else:
            waiting = record
    if waiting:
        yield waiting


def _may_pair(request: _Record, response: _Record) -> bool:
    """The same URL is not enough where the records name each other: an API has one URL for many requests."""
    if request.exchange.url != response.exchange.url:
        return False
    ids = {record.fields.get("warc-record-id") for record in (request, response)}
    links = {record.fields.get("warc-concurrent-to") for record in (request, response)} - {None}
    return not links or bool(links & ids)


def _with_sent(record: _Record, sent: str) -> _Record:
    return replace(record, exchange=replace(record.exchange, sent=sent))


def _records(reader: Reader) -> Iterator[_Record]:
    number = 0
    while first_line := _first_line(reader):
        number += 1
        if not is_warc(first_line) and first_line.endswith(b"\n"):
            raise Refusal(f"is damaged: record {number - 1} does not end where its Content-Length says")
        head = first_line + _read_head(reader, MAX_HEADER_BYTES)
        if not head.endswith((b"\n\r\n", b"\n\n")):
            raise cut_off(f"in the headers of record {number}")
        _, fields = _parse_head(head)
        length = fields.get("content-length", "")
        if not length.isdecimal() or len(length) > 18:
            raise Refusal(f"is damaged: record {number} has no valid Content-Length")
        if record := _read_block(reader, fields, int(length), number):
            yield record


def _read_block(reader: Reader, fields: dict[str, str], length: int, number: int) -> _Record | None:
    url = fields.get("warc-target-uri", "").strip("<>")
    # Crawlers keep their logs and arguments under other schemes, and rendered pages as urn:text:URL.
    is_fetched = url.lower().startswith(("http:", "https:", "ftp:", "file:", "urn:text", "urn:dom"))
    is_wanted = is_fetched and fields.get("warc-type", "").lower() in _KINDS_READ
    block = reader.read(min(length, MAX_HEADER_BYTES)) if is_wanted else b""
    record = _record(url, fields, block, length) if is_wanted else None
    rest = length - len(block)
    if record and record.is_text and rest:
        if length > MAX_DOCUMENT_BYTES + MAX_HEADER_BYTES:
            raise Refusal(f"holds {url}, which {too_large()}")
        block += reader.read(rest)
        record, rest = _record(url, fields, block, length), length - len(block)
    if reader.skip(rest) < rest:
        raise cut_off(f"in record {number}" + (f" ({url})" if url else ""))
    if record and record.kind == "request" and isinstance(body := record.exchange.body, bytes):
        return _with_sent(record, sent_text(body, record.exchange.headers) if record.is_text else "")
    return record


def _record(url: str, fields: dict[str, str], block: bytes, length: int) -> _Record:
    status, headers, start = None, {"content-type": fields.get("content-type", "")}, 0
    if fields.get("warc-type", "").lower() == "request" or block.startswith(b"HTTP/"):
        status, headers, start = _read_http_head(block)
    body = block[start:]
    promised = headers.get("content-length", "")
    # A recorder that decoded a body and kept its headers is told by the coding, which ends where it should.
    is_short = promised.isdecimal() and int(promised[:18]) > length - start and "content-encoding" not in headers
    partial = is_short or "warc-truncated" in fields
    is_packed = "content-encoding" in headers or body.startswith(GZIP_MAGIC)
    is_text = not is_never_text(headers.get("content-type", "")) and (is_packed or not is_binary(body))
    return _Record(fields, Exchange(url=url, body=body, headers=headers, status=status, partial=partial), is_text)


def _read_http_head(block: bytes) -> tuple[int | None, dict[str, str], int]:
    """The status, the headers and where the body starts, past any `100 Continue`."""
    stream = io.BytesIO(block)
    while True:
        line, headers = _parse_head(_read_head(stream, MAX_HEADER_BYTES))
        status = int(line[:3]) if line[:3].isdecimal() else None
        if not status or status >= 200 or not block.startswith(b"HTTP/", stream.tell()):
            return status, headers, stream.tell()


def _first_line(reader: Reader) -> bytes:
    for _ in range(_BLANK_LINES):
        if not (line := reader.readline(MAX_HEADER_BYTES)).isspace():
            return line
    raise Refusal("is damaged: it holds only empty lines where a record should start")


def _read_head(stream: io.BufferedIOBase, limit: int) -> bytes:
    head = bytearray()
    while line := stream.readline(limit + 1):
        head += line
        if len(head) > limit:
            raise Refusal(f"is damaged: a record has more than {limit} bytes of headers")
        if line in (b"\r\n", b"\n"):
            break
    return bytes(head)


def _parse_head(head: bytes) -> tuple[str, dict[str, str]]:
    # warcio is slow to import. Its record iterator takes a cut-off file for a whole one, so only this parser is used.
    from warcio.statusandheaders import StatusAndHeadersParser

    if not head:
        return "", {}
    parsed = StatusAndHeadersParser([], verify=False).parse(io.BytesIO(head))
    return parsed.statusline, {name.lower(): value for name, value in parsed.headers}
