"""From one response or saved file to its documents, or to the reason why it is none."""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from fetchproof.formats.storage import Json
from fetchproof.text import decode_text
from fetchproof.verification.evidence import media, model_traffic
from fetchproof.verification.evidence.codings import GZIP_MAGIC, Undecodable, unpack, unzip
from fetchproof.verification.evidence.document import Document, Media
from fetchproof.verification.evidence.exchange import EMPTY, MODEL, NOT_TEXT, OTHER_SITE, Exchange, LeftOut
from fetchproof.verification.evidence.hosts import Sites
from fetchproof.verification.evidence.kinds import binary, crawlers, delimited, markdown, snapshot
from fetchproof.verification.evidence.limits import MAX_DOCUMENT_BYTES, Refusal, too_large
from fetchproof.verification.evidence.nesting import check_markup_depth

UNDECODABLE = "bodies that do not decode as their headers say, and zips that are damaged, locked or too large"
_PARTIAL = "only a part of bodies whose transfer broke off or that were fetched in ranges"
_PACKED_TWICE = "archives inside a downloaded zip (unpack them, and give the folder)"
_BROKEN_JSON = "JSON that does not parse as plain text, without its records"
# What is left of 19.99 must not support 19.9, nor what is left of 1 299 support 1.
_LAST_WORD = re.compile(r"(?:\d[\d.,]* ?|(?!))*+(?:[^\s<>\"]+)?\Z")
_FIRST_WORD = re.compile(r"[^\s<>\"]{0,200}(?: \d[\d.,]*)*")
_CUT_JSON = re.compile(r"\s*[\[{].*+(?<![\]}\s])", re.S)


class Flaw(LeftOut, frozen=True):
    """A document was read, but not all of it."""


def read_exchange(exchange: Exchange, sites: Sites) -> Iterator[Document | LeftOut]:
    url, content_type = exchange.url, exchange.headers.get("content-type", "")
    if model_traffic.is_model_url(url):
        yield LeftOut(MODEL, url)
    # A crawling service on another host may bring the site's pages.
    elif url not in sites and "json" not in content_type:
        yield LeftOut(OTHER_SITE, url)
    elif media.is_never_text(content_type):
        yield LeftOut(NOT_TEXT, url)
    else:
        try:
            items = list(_read_body(exchange, content_type, sites))
        except (Undecodable, Refusal) as error:
            if isinstance(error, Refusal) and url in sites:
                raise
            items = [LeftOut(UNDECODABLE, url, may_hold_values=True)]
        other_sites = {place for item in items if (place := _place(item)) not in sites}
        yield from (item for item in items if _place(item) not in other_sites)
        yield from (LeftOut(OTHER_SITE, place) for place in sorted(other_sites))


def _place(item: Document | LeftOut) -> str:
    return item.url if isinstance(item, Document) else item.where


def sent_text(body: bytes, headers: dict[str, str]) -> str:
    """A request's body as text; empty where it is none."""
    with suppress(Undecodable):
        payload, _ = unpack(body, headers)
        return "" if media.is_binary(payload) else decode_text(payload, headers.get("content-type", ""))
    return ""


def _read_body(exchange: Exchange, content_type: str, sites: Sites) -> Iterator[Document | LeftOut]:
    if isinstance(exchange.body, str):
        # JSON can spell half of a surrogate pair, which no parser downstream accepts.
        body, content_type = exchange.body.encode("utf-8", "replace"), "charset=utf-8"
    else:
        body, whole = unpack(exchange.body, exchange.headers)
        exchange = replace(exchange, partial=exchange.partial or not whole)
    if media.is_document(body):
        html, problem = binary.to_html(body)
        yield from [_document(exchange, "html", html)] if html else []
        yield from [LeftOut(problem, exchange.url, may_hold_values=True)] if problem else []
    elif media.is_archive(body):
        for name, data in unzip(body).items():
            kind = {"content-type": media.type_by_name(name)}
            if media.is_archive(data) or data.startswith(GZIP_MAGIC):
                yield LeftOut(_PACKED_TWICE, exchange.url, may_hold_values=True)
            elif not name.rpartition("/")[2].startswith("."):
                yield from read_exchange(replace(exchange, body=data, headers=kind), sites)
    elif media.is_binary(body) and body.strip(b"\0"):
        yield LeftOut(NOT_TEXT, exchange.url)
    elif len(body) > MAX_DOCUMENT_BYTES:
        raise too_large()
    else:
        yield from _read_text(exchange, decode_text(body, content_type), sites)


def _read_text(exchange: Exchange, text: str, sites: Sites) -> Iterator[Document | LeftOut]:
    text, value = media.read_json(text) or (text, None)
    if pages := crawlers.pages_in(value) or snapshot.pages_in(text, exchange):
        for page in pages:
            yield from read_exchange(page, sites) if isinstance(page, Exchange) else [page]
    elif _is_from_a_model(exchange.sent, text, value):
        yield LeftOut(MODEL, exchange.url)
    elif value is not None:
        yield _document(exchange, "json", text)
    elif "svg" in exchange.headers.get("content-type", "") or media.is_drawing(text):
        yield _picture(exchange, text)
    elif not text.strip("\0 \t\r\n"):
        yield LeftOut(NOT_TEXT if text.strip() else EMPTY, exchange.url)
    else:
        is_broken_json = "json" in exchange.headers.get("content-type", "")
        if exchange.partial or (is_broken_json and _CUT_JSON.match(text)):
            text = text[:-200] + _LAST_WORD.sub("", text[-200:])
        if exchange.starts_late:
            text = _FIRST_WORD.sub("", text, 1)
        if exchange.partial or exchange.starts_late or is_broken_json:
            yield Flaw(_PARTIAL if exchange.partial or exchange.starts_late else _BROKEN_JSON, exchange.url)
        yield _document(exchange, *_converted(text, exchange))


def _picture(exchange: Exchange, svg: str) -> Document | LeftOut:
    from selectolax.lexbor import LexborHTMLParser

    check_markup_depth(svg, is_xml=True)
    words = "\n".join(" ".join(node.text().split()) for node in LexborHTMLParser(svg).css("text, foreignObject"))
    picture = Document(url=exchange.url, media="text", text=words, status=exchange.status, is_picture=True)
    return picture if words.strip() else LeftOut(NOT_TEXT, exchange.url)


def _is_from_a_model(sent: str, text: str, value: Json) -> bool:
    is_reply = model_traffic.is_completion_stream(text) if value is None else model_traffic.is_completion(value)
    return is_reply or model_traffic.is_prompt(sent)


def _converted(text: str, exchange: Exchange) -> tuple[Media, str]:
    kind = media.kind_of(text, exchange.headers.get("content-type", ""), exchange.url)
    if kind == "markdown":
        kind, text = "html", markdown.to_html(text)
    elif kind == "csv" or (kind == "text" and delimited.is_table(text)):
        kind, text = "html", delimited.to_html(text)
    if kind in ("html", "xml"):
        check_markup_depth(text, is_xml=kind == "xml")
    return kind, text


def _document(exchange: Exchange, kind: Media, text: str) -> Document:
    return Document(
        url=exchange.url,
        media=kind,
        text=text,
        status=exchange.status,
        sent=exchange.sent,
        language=exchange.headers.get("content-language"),
        second_hand=exchange.second_hand,
    )
