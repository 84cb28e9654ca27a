"""What kind of document something is. Its content counts first, then its declared type, then its name."""

import json
import re
from typing import Literal

from fetchproof.formats.storage import Json
from fetchproof.replies.pointers import is_deeper_than
from fetchproof.verification.evidence.document import Media
from fetchproof.verification.evidence.limits import MAX_JSON_DEPTH, too_deep
from fetchproof.verification.evidence.nesting import check_json_parts

_NEVER_TEXT = re.compile(r"image/(?!svg)|(font|audio|video)/|text/css|application/(wasm|(x-)?font|vnd\.ms-fontobject)")
_BINARY_MAGIC = (b"GIF87a", b"GIF89a", b"\xff\xd8\xff", b"\x89PNG", b"PK\x03\x04")
_CONTROL_BYTES = bytes([*range(9), *range(14, 27), *range(28, 32)])
SNIFFED = 2048
_PROLOG = r"(?:\s|<\?[^>]*>|<!--.*?-->|(?!))*+"
_WHOLE_HTML = re.compile(_PROLOG + r"<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.S)
_SVG = re.compile(_PROLOG + r"(?:<!doctype\s+svg|<svg[\s>](?!.*</svg>\s*\S))", re.I | re.S)
_XML = re.compile(r"\s*<(?:\?xml\s|(?:rss|feed|urlset|sitemapindex)[\s>])")
_HTML_TAG = re.compile(r"</?(?:div|p|span|a|li|td|tr|table|h[1-6]|script|body|html|b|br|meta)[\s>]", re.I)
_MARKDOWN = re.compile(r"^#{1,6} \S|^\* {3}\S|^\|? *:?-{3,}:? *\||\]\((?:https?:/)?/", re.M)
_HIJACKING_GUARD = re.compile(r"\s*(?:\)\]\}',?|for ?\(;;\);|while ?\(1\);)?\s*")
_BETWEEN_VALUES = re.compile(r"[\s\x1e]*")
_DELIMITED = re.compile(r"^\S*(?:csv|-separated-values)|\.[ct]sv$", re.I)
# PDF; the container of old and of locked Office files; and a zip that starts with a part of an office document.
_DOCUMENT = re.compile(
    rb"\s*%PDF-|\xd0\xcf\x11\xe0|PK\x03\x04.{26}"
    rb"(?:\[Content_Types\]|_rels/|docProps/|customXml/|xl/|word/|mimetypeapplication/vnd\.oasis)",
    re.S,
)
_BY_SUFFIX = {
    "text/html": (".html", ".htm", ".xhtml"),
    "text/markdown": (".md", ".markdown"),
    "application/xml": (".xml",),
    "application/json": (".json", ".jsonl", ".ndjson"),
    "text/javascript": (".js", ".mjs"),
    "text/css": (".css",),
    "text/csv": (".csv", ".tsv"),
}


def type_by_name(name: str) -> str:
    return next((kind for kind, ends in _BY_SUFFIX.items() if name.lower().removesuffix(".gz").endswith(ends)), "")


def is_document(head: bytes) -> bool:
    return bool(_DOCUMENT.match(head))


def is_archive(head: bytes) -> bool:
    return head.startswith(b"PK\x03\x04") and not is_document(head)


def is_never_text(content_type: str) -> bool:
    return bool(_NEVER_TEXT.match(content_type.strip().lower()))


def is_binary(body: bytes) -> bool:
    head = body[:SNIFFED]
    if head.startswith(_BINARY_MAGIC) or is_document(head):
        return True
    if (form := json.detect_encoding(head)) != "utf-8":
        text = head.decode(form, "replace")
        # Many binary formats start with zeros. Without a byte order mark, only plenty of ASCII shows that it is text.
        if form.endswith(("-le", "-be")) and len(text.encode("ascii", "ignore")) * 4 < len(text):
            return True
        head = text.encode()
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    return controls * 50 > len(head)


def is_drawing(text: str) -> bool:
    return bool(_SVG.match(text))


def read_json(text: str) -> tuple[str, Json] | None:
    """JSON as one well-formed document, with its value. The lines of JSON Lines become the items of an array."""
    guard = _HIJACKING_GUARD.match(text)
    position = guard.end() if guard else 0
    if not text.startswith(("{", "["), position):
        return None
    check_json_parts(text)
    decoder, values, sources = json.JSONDecoder(), [], []
    while position < len(text):
        try:
            value, end = decoder.raw_decode(text, position)
        except ValueError:
            return None
        except RecursionError:
            raise too_deep(MAX_JSON_DEPTH) from None
        if is_deeper_than(value, MAX_JSON_DEPTH):
            raise too_deep(MAX_JSON_DEPTH)
        values.append(value)
        sources.append(text[position:end])
        gap = _BETWEEN_VALUES.match(text, end)
        position = gap.end() if gap else end
    return (sources[0], values[0]) if len(values) == 1 else ("[" + ",\n".join(sources) + "]", values)


def kind_of(text: str, content_type: str, url: str) -> Media | Literal["markdown", "csv"]:
    """The kind of a text that is not JSON."""
    declared = content_type.partition(";")[0].lower()
    if _WHOLE_HTML.match(text):
        return "html"
    if _XML.match(text):
        return "xml"
    if "markdown" in declared:
        return "markdown"
    if not text.lstrip().startswith("<") and _DELIMITED.search(f"{declared} {url.partition('?')[0]}"):
        return "csv"
    if text.lstrip().startswith("<"):
        is_html = "html" in declared or ("xml" not in declared and _HTML_TAG.search(text))
        return "html" if is_html else "xml" if "</" in text or "/>" in text else "text"
    if "script" in declared:
        return "script"
    if "html" in declared and (_HTML_TAG.search(text) or not _MARKDOWN.search(text)):
        return "html"
    return "markdown" if _MARKDOWN.search(text) else "text"
