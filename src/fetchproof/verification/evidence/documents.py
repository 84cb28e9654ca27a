"""From one exchange to a document, or to the reason why it is none."""

import re

from fetchproof.formats.document import Document, Media
from fetchproof.verification.evidence import charsets, media, model_traffic
from fetchproof.verification.evidence.codings import Undecodable, unpack
from fetchproof.verification.evidence.exchange import EMPTY, MODEL, NOT_TEXT, UNDECODABLE, Exchange, LeftOut
from fetchproof.verification.evidence.limits import MAX_DOCUMENT_BYTES, too_large
from fetchproof.verification.evidence.nesting import check_json_depth, check_markup_depth, check_quote_depth

_PARTIAL = "only the start of bodies whose transfer broke off"
_BROKEN_JSON = "JSON that does not parse as plain text, without its records"
_LAST_WORD = re.compile(r"[^\s<>\"]{1,200}\Z")
_CUT_JSON = re.compile(r"\s*[\[{].*+(?<![\]}\s])", re.S)


def read_document(exchange: Exchange) -> tuple[Document, str | None] | LeftOut:
    """The document, and its flaw if it has one."""
    content_type = exchange.headers.get("content-type", "")
    if model_traffic.is_model_url(exchange.url) or model_traffic.is_prompt(exchange.sent):
        return LeftOut(MODEL, exchange.url)
    if media.is_never_text(content_type):
        return LeftOut(NOT_TEXT, exchange.url)
    decoded = _decode(exchange, content_type)
    if isinstance(decoded, LeftOut):
        return decoded
    text, whole = decoded
    if not whole:
        text = _without_last_word(text)
    if not text or text.isspace():
        return LeftOut(EMPTY, exchange.url)
    recognised = _recognise(text, content_type)
    if isinstance(recognised, str):
        return LeftOut(recognised, exchange.url)
    kind, text = recognised
    is_broken_json = "json" in content_type and kind in ("text", "markdown")
    if is_broken_json and whole and _CUT_JSON.match(text):
        text = _without_last_word(text)
    document = Document(
        url=exchange.url,
        media=kind,
        text=text,
        status=exchange.status,
        sent=exchange.sent,
        language=exchange.headers.get("content-language"),
    )
    return document, _PARTIAL if not whole else _BROKEN_JSON if is_broken_json else None


def sent_text(body: bytes, headers: dict[str, str]) -> str:
    """A request's body as text; empty where it is none."""
    try:
        payload, _ = unpack(body, headers)
    except Undecodable:
        return ""
    return "" if media.is_binary(payload) else charsets.decode(payload, headers.get("content-type", ""))


def _decode(exchange: Exchange, content_type: str) -> tuple[str, bool] | LeftOut:
    if len(exchange.body) > MAX_DOCUMENT_BYTES and not media.is_binary(_head(exchange.body)):
        raise too_large()
    if isinstance(exchange.body, str):
        # JSON can spell half of a surrogate pair, which no parser downstream accepts.
        text = charsets.undo_latin1(exchange.body).encode("utf-8", "replace").decode("utf-8-sig")
        is_binary = media.is_binary(_head(text))
        return LeftOut(NOT_TEXT, exchange.url) if is_binary else (text, not exchange.partial)
    try:
        payload, whole = unpack(exchange.body, exchange.headers)
    except Undecodable:
        return LeftOut(UNDECODABLE, exchange.url)
    if media.is_binary(payload):
        return LeftOut(NOT_TEXT, exchange.url)
    return charsets.decode(payload, content_type), whole and not exchange.partial


def _without_last_word(text: str) -> str:
    """What is left of 19.99 must not support 19.9."""
    return text[:-200] + _LAST_WORD.sub("", text[-200:])


def _head(body: bytes | str) -> bytes:
    return body if isinstance(body, bytes) else body[: media.SNIFFED].encode("utf-8", "replace")


def _recognise(text: str, content_type: str) -> tuple[Media, str] | str:
    """The kind and the text to search, or the reason to leave it out."""
    if found := media.read_json(text):
        source, value = found
        check_json_depth(value)
        return MODEL if model_traffic.is_completion(value) else ("json", source)
    if model_traffic.is_completion_stream(text):
        return MODEL
    if media.is_drawing(text):
        return NOT_TEXT
    kind = media.media_of(text, content_type)
    if kind in ("html", "xml", "markdown"):
        check_markup_depth(text, is_xml=kind == "xml")
    if kind == "markdown":
        check_quote_depth(text)
    return kind, text
