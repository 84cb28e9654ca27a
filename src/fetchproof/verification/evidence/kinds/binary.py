"""PDF, XLSX and DOCX: which reader a file needs, and what to say where it cannot be read."""

import io
import re
import warnings
import zipfile
import zlib
from contextlib import suppress
from importlib import import_module
from itertools import pairwise

from fetchproof.errors import how_to_install
from fetchproof.text import MEBIBYTE
from fetchproof.verification.evidence.limits import MAX_DOCUMENT_BYTES, Refusal

TOO_LARGE = f"documents past the limits of size, such as {MAX_DOCUMENT_BYTES // MEBIBYTE} MiB (split them)"
_NO_EXTRA = f"PDF, XLSX or DOCX files without the extra that reads them ({how_to_install('documents')})"
DAMAGED = "PDF, XLSX or DOCX files that are damaged, cut off or locked with a password"
_OTHER_FORMAT = "office files that are locked or in another format (save them as PDF, XLSX or DOCX)"
_PDF_STREAM = re.compile(rb"stream(?<!endstream)\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_READERS = {"xl/workbook.xml": "xlsx", "word/document.xml": "docx", "word/document2.xml": "docx"}


def to_html(body: bytes) -> tuple[str, str | None]:
    """What could be read, and what could not."""
    try:
        reader, size = reader_of(body)
        if not reader or size > MAX_DOCUMENT_BYTES:
            return "", TOO_LARGE if reader else _OTHER_FORMAT
        with warnings.catch_warnings(action="ignore"):
            read: tuple[str, str | None] = import_module(f"{__package__}.{reader}").to_html(io.BytesIO(body))
        return read
    except ImportError:
        return "", _NO_EXTRA
    except Exception as error:  # These libraries answer damage with any exception at all.
        return "", TOO_LARGE if isinstance(error, Refusal) or len(body) > MAX_DOCUMENT_BYTES else DAMAGED


def reader_of(body: bytes) -> tuple[str | None, int]:
    """The reader's module, and the size of what it would parse."""
    if not body.startswith(b"PK"):
        return "pdf" if body.lstrip().startswith(b"%PDF") else None, max(len(body), _unpacked_size(body))
    parts = zipfile.ZipFile(io.BytesIO(body)).infolist()
    reader = next((_READERS[part.filename] for part in parts if part.filename in _READERS), None)
    return reader, sum(part.file_size for part in parts if "/media/" not in part.filename)


def _unpacked_size(pdf: bytes) -> int:
    """Of the streams that are no pictures, as far as the limit: pdfminer unpacks each whole."""
    size = 0
    for before, data in pairwise(_PDF_STREAM.split(pdf)):
        with suppress(zlib.error):
            while size <= MAX_DOCUMENT_BYTES and not _PICTURE.search(before.rpartition(b" obj")[2]) and data:
                data = zlib.decompressobj().decompress(data, MAX_DOCUMENT_BYTES + 1)
                size += len(data)
    return size
