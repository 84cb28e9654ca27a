"""Decide what of an exchange is kept, and append it to a WARC."""

import io
import os
import threading
from collections.abc import Iterable
from http.client import responses
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct
from warcio.recordbuilder import RecordBuilder
from warcio.recordloader import ArcWarcRecord as Record
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from fetchproof import __version__
from fetchproof.processes import Watchdog
from fetchproof.verification.evidence import media
from fetchproof.verification.evidence.codings import Undecodable, unpack
from fetchproof.verification.evidence.documents import UNDECODABLE, read_exchange, sent_text
from fetchproof.verification.evidence.exchange import MODEL, NOT_TEXT, OTHER_SITE, Exchange, LeftOut, Tally
from fetchproof.verification.evidence.hosts import Sites
from fetchproof.verification.evidence.limits import Refusal
from fetchproof.verification.evidence.warc import NOT_RECORDED
from fetchproof.verification.guard.redaction import Redactor

# Any other header may hold a secret under a name that nobody can foresee.
_REQUEST_HEADERS = ("accept", "accept-language", "content-type", "range", "user-agent")
_RESPONSE_HEADERS = ("content-language", "content-range", "content-type", "date", "last-modified", "location")
_PAST_LIMITS = "bodies past the limits of size or nesting"
_ECHOED_SECRETS = "the secrets inside responses, which read REDACTED"
_WEBSOCKET = "the messages of WebSocket connections"
_BUILDER = RecordBuilder()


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

    def __init__(self, path: Path, sites: Sites, secrets: Iterable[str], watchdog: Watchdog) -> None:
        self._path, self._sites, self._watchdog = path, sites, watchdog
        self.redactor = Redactor(secrets)
        self._lock = threading.Lock()
        path.touch(0o600)
        self.exchanges = 0
        """All that passed the recorder, stored or not."""
        self._left_out, self._failed, self._distrusted = Tally(), Tally(), Tally()
        self._append(_BUILDER.create_warcinfo_record(path.name, {"software": f"fetchproof {__version__}"}))

    @property
    def notes(self) -> tuple[str, ...]:
        return self._left_out.lines("Did not store") + self.problems

    @property
    def problems(self) -> tuple[str, ...]:
        return self._failed.lines("Requests failed") + self._distrusted.lines("The command broke off")

    def take(self, message: Message, sent: bytes, body: bytes) -> None:
        self.redactor.begin_exchange(message.request_headers + message.response_headers)
        url = self.redactor.url(message.url)
        if message.event == "failed":
            self._failed.add(LeftOut(_why(message.problem), url))
        elif message.event == "distrusted":
            self._distrusted.add(LeftOut("TLS handshakes, perhaps for not trusting the recorder's CA", url))
        else:
            self.exchanges += 1
            if reason := self._store(message, sent, body, url):
                self._left_out.add(LeftOut(reason, url))

    def note_gap(self, reason: str, url: str) -> None:
        """Say in the capture itself what it lacks, so that whoever verifies it later knows too."""
        self._append(_record("metadata", url, b"", None, {NOT_RECORDED: reason}))

    def _store(self, message: Message, sent: bytes, body: bytes, url: str) -> str | None:
        """Returns the reason where the exchange is not stored as it was."""
        asked, answered = dict(message.request_headers), dict(message.response_headers)
        try:
            payload, whole = unpack(body, {"content-encoding": answered.get("content-encoding", "")})
            request = sent_text(sent, asked)
            # A document is parsed when it is verified, so that the command does not wait for that.
            is_packed = media.is_document(payload) or media.is_archive(payload)
            is_opaque = is_packed or (message.status == 206 and media.is_binary(payload))
            kind = {"content-type": answered.get("content-type", "")}
            exchange = Exchange(url=message.url, body=b"" if is_opaque else payload, headers=kind, sent=request)
            read = list(read_exchange(exchange, self._sites))
        except (Refusal, Undecodable) as error:
            if message.url in self._sites and not media.is_never_text(answered.get("content-type", "")):
                self.note_gap(_PAST_LIMITS if isinstance(error, Refusal) else UNDECODABLE, url)
            return None
        reasons = {item.reason if isinstance(item, LeftOut) else None for item in read}
        if reasons <= {MODEL, OTHER_SITE}:
            return reasons.pop()
        request = self.redactor.request_body(request)
        kept = b"" if reasons == {NOT_TEXT} else self.redactor.response_body(payload)
        is_cut = message.partial or not whole or (payload and not kept)
        fields = {"WARC-Truncated": "disconnect" if kept else "unspecified"} if is_cut else {}
        self._append(*self._pair(message, url, request.encode("utf-8", "replace"), kept, fields))
        return _WEBSOCKET if message.status == 101 else _ECHOED_SECRETS if kept and kept != payload else None

    def _pair(self, message: Message, url: str, sent: bytes, body: bytes, fields: dict[str, str]) -> list[Record]:
        def kept(headers: list[tuple[str, str]], names: tuple[str, ...], length: object) -> list[tuple[str, str]]:
            chosen = [(name, self.redactor.url(value)) for name, value in headers if name in names]
            return [*chosen, ("content-length", str(length))]

        # The promised length ties a download that broke off to the range that resumes it.
        promised = message.partial and dict(message.response_headers).get("content-length")
        answered = kept(message.response_headers, _RESPONSE_HEADERS, promised or len(body))
        status = f"{message.status} {responses.get(message.status, '')}"
        response = _record("response", url, body, StatusAndHeaders(status, answered, "HTTP/1.1"), fields)
        host = urlsplit(url).netloc
        asked = [("host", host), *kept(message.request_headers, _REQUEST_HEADERS, len(sent))]
        line = f"{message.method} {url.partition(host)[2] or '/'} HTTP/1.1"
        link = {"WARC-Concurrent-To": response.rec_headers.get_header("WARC-Record-ID")}
        return [response, _record("request", url, sent, StatusAndHeaders(line, asked, is_http_request=True), link)]

    def _append(self, *records: Record) -> None:
        packed = io.BytesIO()
        for record in records:
            WARCWriter(packed).write_record(record)
        with (
            self._lock,
            self._path.open("ab") as file,
            self._watchdog.if_killed(os.truncate, str(self._path), file.tell()),
        ):
            file.write(packed.getvalue())
            file.flush()


def _record(kind: str, url: str, body: bytes, head: StatusAndHeaders | None, fields: dict[str, str]) -> Record:
    return _BUILDER.create_warc_record(
        url, kind, io.BytesIO(body), len(body), warc_headers_dict=fields, http_headers=head
    )


def _why(problem: str) -> str:
    if "certificate verify failed" in problem.lower():
        return "because the site's certificate is not trusted (name its CA in SSL_CERT_FILE)"
    return f"with {problem[:120]!r}"
