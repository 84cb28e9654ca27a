"""How large and how deep evidence may be. Each limit lies well above real pages."""

from fetchproof.errors import FetchproofError
from fetchproof.text import MEBIBYTE

MAX_DOCUMENT_BYTES = 64 * MEBIBYTE
MAX_HAR_ENTRY = 96 * MEBIBYTE
"""In characters: room for the largest document in base64."""
MAX_HEADER_BYTES = MEBIBYTE
MAX_MARKUP_DEPTH = 2000
MAX_JSON_DEPTH = 500
MAX_PDF_PAGES = 2000
MAX_PARTS = 3_000_000
"""Tags, or JSON values, in one document. Parsed, each takes far more memory than its few bytes."""


class Refusal(FetchproofError):
    """Evidence is damaged or past a limit. The message is a predicate, so that a caller can put the place before it."""


def too_large(limit: int = MAX_DOCUMENT_BYTES, what: str = "document") -> Refusal:
    return Refusal(
        f"unpacks to more than the limit of {limit // MEBIBYTE} MiB for one {what};"
        " unless it is a compression bomb, split it"
    )


def check_parts(count: int) -> None:
    if count > MAX_PARTS:
        raise Refusal(
            f"has more than {MAX_PARTS:,} tags or values in one document; unless it is a compression bomb, split it"
        )


def too_deep(limit: int) -> Refusal:
    return Refusal(f"is nested more than {limit} levels deep, which no real page is; leave it out")


def cut_off(where: str) -> Refusal:
    return Refusal(f"is cut off {where}; copy or record it again")
