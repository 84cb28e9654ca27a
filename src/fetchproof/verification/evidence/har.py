"""HAR files, read one entry at a time."""

import base64
import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO
from urllib.parse import urlencode

import msgspec
from msgspec import Struct, field

from fetchproof.formats.storage import Json
from fetchproof.text import decode_text, without_surrogates
from fetchproof.verification.evidence.exchange import NO_BODY, NOT_TEXT, Exchange, LeftOut
from fetchproof.verification.evidence.files import File
from fetchproof.verification.evidence.json_stream import JsonStream
from fetchproof.verification.evidence.limits import Refusal
from fetchproof.verification.evidence.media import is_never_text

Sidecars = Callable[[str], bytes | None]
"""Reads a body that is stored beside the HAR, by its name; None where there is no such file."""

_NO_SIDECAR = "responses whose body is in a side file that is not beside the HAR"
_LOG = re.compile(r'"log"\s*:\s*\{')
_HAR_KEY = re.compile(r'"(?:creator"\s*:\s*\{|startedDateTime"|request"\s*:\s*\{|response"\s*:\s*\{)')


class _Pair(Struct):
    name: str = ""
    value: Json = ""


class _Content(Struct):
    text: str | None = None
    encoding: str | None = None
    mime_type: str | None = field(name="mimeType", default=None)
    size: float | None = None
    file: str | None = field(name="_file", default=None)
    params: list[_Pair] | None = None


class _Request(Struct):
    url: str
    method: str = "GET"
    body: _Content | None = field(name="postData", default=None)


class _Response(Struct):
    status: int | None = None
    headers: list[_Pair] | None = None
    content: _Content | None = None


class _Entry(Struct):
    request: _Request
    response: _Response | None = None


def is_har(head: bytes, name: str) -> bool:
    text = head.decode(json.detect_encoding(head), "ignore").lstrip()
    is_named_so = name.lower().removesuffix(".gz").endswith(".har")
    return text.startswith("{") and (is_named_so or bool(_LOG.search(text, 0, 4096) and _HAR_KEY.search(text)))


def read_har(file: File, side_files: set[str]) -> Iterator[Exchange | LeftOut]:
    """Adds the URL of each side file that it reads to `side_files`."""

    def sidecar(name: str) -> bytes | None:
        if found := file.beside(name):
            side_files.add(found.url)
        return found.read(unpack=False) if found else None

    with file.open() as stream:
        for number, item in enumerate(_entries(stream, json.detect_encoding(file.read(4))), 1):
            try:
                entry = msgspec.convert(item, _Entry, strict=False)
                exchange = _exchange(entry.request, entry.response or _Response(), sidecar)
            except (msgspec.ValidationError, ValueError) as error:
                raise Refusal(f"is not a valid HAR: entry {number}: {error}; export it again") from error
            if exchange:
                yield exchange


def _entries(source: IO[bytes], encoding: str) -> Iterator[Json]:
    stream = JsonStream(io.TextIOWrapper(source, encoding, "replace", newline=""))
    yield from stream.items("log", "entries")
    if not stream.has_found_items:
        raise Refusal("is not a HAR: it has no log.entries; export it again, or give it another ending")
    if stream.peek():
        raise Refusal("goes on after its JSON ends; give each HAR as a file of its own")


def _exchange(request: _Request, response: _Response, sidecars: Sidecars) -> Exchange | LeftOut | None:
    content = response.content or _Content()
    headers = {pair.name.lower(): str(pair.value) for pair in response.headers or ()}
    headers.setdefault("content-type", content.mime_type or "")
    url = without_surrogates(request.url)
    # Read in any case, so that its side file is known to be one.
    sent = _sent(request.body, sidecars)
    if is_never_text(headers["content-type"]):
        return LeftOut(NOT_TEXT, url)
    body = _body(content, sidecars)
    if body is None:
        return LeftOut(_NO_SIDECAR, url)
    if not body:
        should_have_one = response.status in (200, 304) and request.method not in ("HEAD", "OPTIONS")
        return LeftOut(NO_BODY, url, "pdf" in headers["content-type"]) if should_have_one else None
    return Exchange(url=url, body=body, headers=headers, status=response.status, sent=sent)


def _body(content: _Content, sidecars: Sidecars) -> bytes | str | None:
    if content.file and not content.text:
        return sidecars(content.file)
    if content.text and (content.encoding or "").lower() == "base64":
        return base64.b64decode(content.text + "==", altchars=b"-_")
    # Several recorders decode UTF-8 as Latin-1 where the header names no charset.
    with suppress(UnicodeError):
        return (content.text or "").encode("latin-1").decode()
    return content.text


def _sent(content: _Content | None, sidecars: Sidecars) -> str:
    if content is None:
        return ""
    body = _body(content, sidecars) or urlencode([(pair.name, pair.value) for pair in content.params or ()])
    return decode_text(body) if isinstance(body, bytes) else body
