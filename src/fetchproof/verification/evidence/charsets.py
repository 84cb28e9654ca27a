"""Bytes to text, reading encoding labels as browsers do."""

import json
import re
from collections.abc import Iterator

import webencodings

_DECLARATION_WINDOW = 65536
_HEADER_LABEL = re.compile(r"""charset\s*=\s*["']?\s*([\w.:-]+)""", re.I)
_DECLARED_LABEL = re.compile(
    rb"""<!--.*?(?:-->|\Z)"""
    rb"""|<meta\b[^<>]{0,500}?charset\s*=\s*["']?\s*([\w.:-]+)"""
    rb"""|<\?xml\b[^<>]{0,200}?encoding\s*=\s*["']([\w.:-]+)""",
    re.I | re.S,
)
# Browsers decode these as the supersets that Windows wrote under the same labels.
_SUPERSETS = {"shift_jis": "cp932", "euc-kr": "cp949", "gbk": "gb18030", "big5": "big5hkscs", "euc-jp": "euc_jis_2004"}
_NO_ENCODING = ("replacement", "x-user-defined")


def decode(body: bytes, content_type: str = "") -> str:
    """A byte order mark decides; then valid UTF-8, whatever the label; then the header; then the page's own label."""
    unicode_form = json.detect_encoding(body)
    if unicode_form != "utf-8":
        return body.decode(unicode_form, "replace")
    # ISO-2022-JP is written in ASCII bytes, so it would pass for UTF-8.
    if b"\x1b" not in body or b"\x1b$" not in body:  # One byte is found far faster than two.
        try:
            return body.decode()
        except UnicodeDecodeError:
            pass
    lenient = body.decode("utf-8", "replace")
    if _mostly_utf8(lenient, 3):
        return lenient
    # With no label to go by, one sound sequence beyond ASCII for each broken one still speaks for UTF-8.
    fallback = "utf-8" if _mostly_utf8(lenient, 1) else "cp1252"
    return body.decode(next(_legacy_codecs(body, content_type), fallback), "replace")


def undo_latin1(text: str) -> str:
    """Repair UTF-8 that a recorder decoded as Latin-1, as several do where the header names no charset."""
    try:
        return text if text.isascii() else text.encode("latin-1").decode()
    except UnicodeError:
        return text


def _mostly_utf8(lenient: str, times: int) -> bool:
    """A UTF-8 page with a few stray bytes. Legacy CJK text forms a valid sequence by chance far less often."""
    broken = lenient.count("\ufffd")
    sound = len(lenient) - len(lenient.encode("ascii", "ignore")) - broken
    return sound > 0 and sound >= times * broken


def _legacy_codecs(body: bytes, content_type: str) -> Iterator[str]:
    declared = (found[1] or found[2] for found in _DECLARED_LABEL.finditer(body, 0, _DECLARATION_WINDOW))
    for label in (*_HEADER_LABEL.findall(content_type), *(label.decode() for label in declared if label)):
        encoding = webencodings.lookup(label)
        # The bytes have shown by now that they are in no Unicode form.
        if encoding and not encoding.name.startswith("utf-") and encoding.name not in _NO_ENCODING:
            yield _SUPERSETS.get(encoding.name, encoding.codec_info.name)
