"""Decide what of an exchange is kept, and append it to a WARC."""

import io
from collections.abc import Callable, Iterable
from http.client import responses
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from fetchproof import __version__
from fetchproof.verification.evidence.codings import Undecodable, unpack
from fetchproof.verification.evidence.documents import read_document, sent_text
from fetchproof.verification.evidence.exchange import EMPTY, MODEL, NOT_TEXT, OTHER_SITE, UNDECODABLE, Exchange, LeftOut
from fetchproof.verification.evidence.hosts import Sites
from fetchproof.verification.evidence.limits import MAX_DOCUMENT_BYTES, Refusal, too_large
from fetchproof.verification.evidence.model_traffic import is_model_url
from fetchproof.verification.evidence.tally import Tally
from fetchproof.verification.guard.secrets import Redactor

# Any other header may hold a secret under a name that nobody can foresee.
_REQUEST_HEADERS = ("accept", "accept-language", "content-type", "range", "user-agent")
_RESPONSE_HEADERS = ("content-language", "content-range", "content-type", "date", "last-modified", "location")
_PAST_LIMITS = "bodies past the limits of size or nesting"
_ECHOED_SECRETS = "the secrets inside responses, which read REDACTED"
_WEBSOCKET = "the messages of WebSocket connections"


class Message(Struct, frozen=True, kw_only=True):
    """What the addon sends."""

    event: Literal["ready", "exchange", "failed", "distrusted"]
    port: int = 0
    url: str = ""
    problem: str = ""
    method: str = ""
    request_headers: list[tuple[str, str]] = []
    status: int = 0
    response_headers: list[tuple[str, str]] = []
    partial: bool = False
    sizes: tuple[int, int] = (0, 0)


class Capture:
    """Each exchange is one write of whole gzip members, so the file is a valid WARC after every one."""

    def __init__(self, path: Path, sites: Sites, secrets: Iterable[str], grown: Callable[[Path, int], None]) -> None:
        self._path, self._sites, self._secrets, self._grown = path, sites, tuple(secrets), grown
        self.exchanges = 0
        """All that passed the recorder, stored or not."""
        self._left_out, self._failed, self._distrusted = Tally(), Tally(), Tally()
        records = io.BytesIO()
        writer = WARCWriter(records)
        writer.write_record(writer.create_warcinfo_record(path.name, {"software": f"fetchproof {__version__}"}))
        self._append(records.getvalue())

    @property
    def notes(self) -> tuple[str, ...]:
        return self._left_out.lines("Did not store") + self.problems

    @property
    def problems(self) -> tuple[str, ...]:
        return self._failed.lines("Requests failed") + self._distrusted.lines("The command broke off")

    def take(self, message: Message, sent: bytes, body: bytes) -> None:
        redactor = Redactor(self._secrets)
        redactor.learn_headers(message.request_headers + message.response_headers)
        url = redactor.url(message.url)
        if message.event == "failed":
            self._failed.add(LeftOut(_why(message.problem), url))
        elif message.event == "distrusted":
            self._distrusted.add(LeftOut("TLS handshakes, perhaps for not trusting the recorder's CA", url))
        else:
            self.exchanges += 1
            if reason := self._store(message, sent, body, redactor, url):
                self._left_out.add(LeftOut(reason, url))

    def _store(self, message: Message, sent: bytes, body: bytes, redactor: Redactor, url: str) -> str | None:
        """Returns the reason where the exchange, or its body, is not stored."""
        if is_model_url(message.url):
            return MODEL
        if message.url not in self._sites:
            return OTHER_SITE
        try:
            exchange = _decoded(message, sent, body)
            read = read_document(exchange)
        except (Refusal, Undecodable) as error:
            return _PAST_LIMITS if isinstance(error, Refusal) else UNDECODABLE
        reason = read.reason if isinstance(read, LeftOut) and read.reason != EMPTY else None
        if reason == MODEL:
            return reason
        request = redactor.request_body(exchange.sent).encode("utf-8", "replace")
        payload = redactor.response_body(exchange.body) if isinstance(exchange.body, bytes) and not reason else b""
        if payload and payload != exchange.body:
            self._left_out.add(LeftOut(_ECHOED_SECRETS, url))
        truncated = "unspecified" if reason else "disconnect" if exchange.partial else None
        self._append(_records(message, url, request, payload, truncated, redactor))
        # The reader names the files that are not text, from their headers.
        return _WEBSOCKET if message.status == 101 else None if reason == NOT_TEXT else reason

    def _append(self, records: bytes) -> None:
        with self._path.open("ab") as file:
            file.write(records)
            size = file.tell()
        self._grown(self._path, size)


def _decoded(message: Message, sent: bytes, body: bytes) -> Exchange:
    if len(body) > MAX_DOCUMENT_BYTES:
        raise too_large()
    request, response = dict(message.request_headers), dict(message.response_headers)
    payload, whole = unpack(body, {"content-encoding": response.get("content-encoding", "")})
    return Exchange(
        url=message.url,
        body=payload,
        headers={"content-type": response.get("content-type", "")},
        sent=sent_text(sent, {name: request.get(name, "") for name in ("content-type", "content-encoding")}),
        partial=message.partial or not whole,
    )


def _records(message: Message, url: str, sent: bytes, body: bytes, truncated: str | None, redactor: Redactor) -> bytes:
    def kept(headers: list[tuple[str, str]], names: tuple[str, ...], payload: bytes) -> list[tuple[str, str]]:
        chosen = [(name, redactor.url(value)) for name, value in headers if name in names]
        return [*chosen, ("content-length", str(len(payload)))]

    parts = urlsplit(url)
    first_line = f"{message.method} {url.partition(parts.netloc)[2] or '/'} HTTP/1.1"
    asked = [("host", parts.netloc), *kept(message.request_headers, _REQUEST_HEADERS, sent)]
    answered = kept(message.response_headers, _RESPONSE_HEADERS, body)
    records = io.BytesIO()
    writer = WARCWriter(records)
    request = writer.create_warc_record(
        url,
        "request",
        io.BytesIO(sent),
        len(sent),
        http_headers=StatusAndHeaders(first_line, asked, is_http_request=True),
    )
    response = writer.create_warc_record(
        url,
        "response",
        io.BytesIO(body),
        len(body),
        warc_headers_dict={"WARC-Truncated": truncated} if truncated else {},
        http_headers=StatusAndHeaders(f"{message.status} {responses.get(message.status, '')}", answered, "HTTP/1.1"),
    )
    writer.write_request_response_pair(request, response)
    return records.getvalue()


def _why(problem: str) -> str:
    if "certificate verify failed" in problem.lower():
        return "because the site's certificate is not trusted (name its CA in SSL_CERT_FILE)"
    return f"with {problem[:120]!r}"
