"""The responses in WARC files, whose records may refer to one another, also across files."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import count, takewhile

from msgspec.structs import replace

from fetchproof.verification.evidence.documents import sent_text
from fetchproof.verification.evidence.exchange import NO_BODY, NOT_TEXT, Exchange, LeftOut
from fetchproof.verification.evidence.files import File
from fetchproof.verification.evidence.warc_records import Record, parse_record, records

NOT_RECORDED = "fetchproof-not-recorded"
"""The field of a `metadata` record in which guard says what is missing from its capture."""
_NO_ORIGINAL = "revisit records whose original is in none of the files"
_LOST_SEGMENTS = "segmented records of which a part is in none of the files"
_REQUESTS_KEPT = 64


class Warcs:
    """A revisit record borrows an earlier body, which takes a second pass: no body is kept in memory for that."""

    def __init__(self) -> None:
        self._files: list[File] = []
        self._seen: set[int] = set()
        self._revisits: dict[str, list[Record]] = {}
        self._segments: dict[str, dict[str, Record]] = {}

    def read(self, file: File) -> Iterator[Exchange | LeftOut]:
        self._files.append(file)
        for record in _with_requests(records(file)):
            fields, url = record.fields, record.exchange.url
            if NOT_RECORDED in fields:
                yield LeftOut(fields[NOT_RECORDED], url, may_hold_values=True)
            elif number := fields.get("segment-number"):
                origin = fields.get("segment-origin-id") or fields.get("record-id", "")
                self._segments.setdefault(origin, {})[number] = record
            elif record.kind not in ("response", "revisit", "resource", "conversion"):
                continue
            elif not record.is_readable:
                yield LeftOut(NOT_TEXT, url)
            elif record.kind == "revisit":
                self._keep_revisit(record)
            elif record.exchange.body:
                self._seen.update(hash((name, url)) for name in _names(record))
                yield record.exchange
            elif record.exchange.status == 304:
                yield LeftOut(NO_BODY, url)

    def put_together(self) -> Iterator[tuple[str, Iterator[Exchange | LeftOut]]]:
        """After the last file: the segmented records and the revisits, with the name of a file to blame."""
        for segments in self._segments.values():
            yield self._files[-1].name, _joined(segments)
        found: set[int] = set()
        for file in self._files if self._revisits else ():
            yield file.name, self._revisited(file, found)
        lost = {
            revisit.exchange.url for group in self._revisits.values() for revisit in group if id(revisit) not in found
        }
        yield "", (LeftOut(_NO_ORIGINAL, url) for url in sorted(lost))

    def _keep_revisit(self, revisit: Record) -> None:
        keys = {hash((name, revisit.exchange.url)) for name in _names(revisit)}
        if self._seen.isdisjoint(keys):
            self._seen |= keys
            for name in _names(revisit):
                self._revisits.setdefault(name, []).append(revisit)

    def _revisited(self, file: File, found: set[int]) -> Iterator[Exchange]:
        for record in records(file):
            for name in _names(record) if record.kind in ("response", "resource") else ():
                for revisit in (revisit for revisit in self._revisits.get(name, ()) if id(revisit) not in found):
                    found.add(id(revisit))
                    own = revisit.exchange
                    yield replace(
                        record.exchange, url=own.url, status=own.status or record.exchange.status, sent=own.sent
                    )


def _names(record: Record) -> list[str]:
    """The ways in which a revisit may name its original: by digest, by id, or by URL and date."""
    fields, prefix = record.fields, "refers-to-" * (record.kind == "revisit")
    url, date = fields.get(f"{prefix}target-uri", "").strip("<>"), fields.get(f"{prefix}date")
    names = (fields.get("payload-digest"), fields.get("refers-to" if prefix else "record-id"), date and f"{url} {date}")
    return list(filter(None, names))


def _joined(segments: dict[str, Record]) -> Iterator[Exchange | LeftOut]:
    in_order = [segments[number] for number in takewhile(segments.__contains__, map(str, count(1)))]
    whole = bool(in_order) and "segment-total-length" in in_order[-1].fields
    if in_order:
        block = b"".join(segment.block for segment in in_order)
        joined = parse_record(in_order[0].fields | ({} if whole else {"truncated": ""}), block, len(block))
        yield replace(joined.exchange, sent=in_order[0].exchange.sent)
    if not whole:
        yield LeftOut(_LOST_SEGMENTS, next(iter(segments.values())).exchange.url, may_hold_values=True)


def _with_requests(all_records: Iterable[Record]) -> Iterator[Record]:
    """Give each response its request's body. Some recorders write the request first, and some the response."""
    requests: deque[Record] = deque(maxlen=_REQUESTS_KEPT)
    waiting: Record | None = None
    for record in all_records:
        follows = waiting is not None and record.kind == "request" and _may_pair(record, waiting)
        if record.kind == "metadata":
            yield record
            continue
        if waiting:
            yield _with_sent(waiting, record) if follows else waiting
            waiting = None
        if record.kind == "request":
            requests.extend(() if follows else [record])
        elif request := next((earlier for earlier in reversed(requests) if _may_pair(earlier, record)), None):
            requests.remove(request)
            yield _with_sent(record, request)
        else:
            waiting = record
    if waiting:
        yield waiting


def _may_pair(request: Record, response: Record) -> bool:
    """The same URL is not enough where the records name each other: an API has one URL for many requests."""
    ids = {record.fields.get("record-id") for record in (request, response)}
    links = {record.fields.get("concurrent-to") for record in (request, response)} - {None}
    return request.exchange.url == response.exchange.url and (not links or bool(links & ids))


def _with_sent(response: Record, request: Record) -> Record:
    body = request.exchange.body
    sent = sent_text(body, request.exchange.headers) if body and isinstance(body, bytes) else ""
    return response._replace(exchange=replace(response.exchange, sent=sent))
