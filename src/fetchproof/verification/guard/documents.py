"""Secrets inside a zip, a workbook, a Word file or a PDF. One that holds none is stored byte for byte."""

import io
import zipfile
from collections.abc import Callable
from contextlib import closing, suppress

from fetchproof.verification.evidence.codings import unzip
from fetchproof.verification.evidence.kinds import binary
from fetchproof.verification.evidence.limits import MAX_DOCUMENT_BYTES
from fetchproof.verification.evidence.media import is_archive


def redacted_document(body: bytes, redact: Callable[[bytes], bytes]) -> bytes:
    # What cannot be opened here cannot be by verify either, which says why.
    with suppress(Exception):
        if body.startswith(b"PK"):
            return _redacted_zip(body, redact)
        reader, size = binary.reader_of(body)
        if reader == "pdf" and size <= MAX_DOCUMENT_BYTES and redact(text := _pdf_text(body)) != text:
            # A PDF's text cannot be edited, so the page that verify would make of it is stored in its place.
            return redact(f"<!doctype html>{binary.to_html(body)[0]}".encode(errors="replace"))
    return body


def _redacted_zip(body: bytes, redact: Callable[[bytes], bytes]) -> bytes:
    files = unzip(body)
    kept = {name: data if is_archive(data) else redact(data) for name, data in files.items()}
    if kept == files:
        return body
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in kept.items():
            archive.writestr(name, data)
    return packed.getvalue()


def _pdf_text(body: bytes) -> bytes:
    """With PDFium, which is far quicker than pdfplumber: the command is waiting."""
    import pypdfium2

    with closing(pypdfium2.PdfDocument(body)) as document:
        return "\n".join(page.get_textpage().get_text_bounded() for page in document).encode(errors="replace")
