"""The seal of a finished run."""

from msgspec import Struct

from fetchproof.formats.storage import FORMAT


class Seal(Struct, frozen=True, kw_only=True):
    """`seal.json`. It covers the manifest, the history and every attempt; no report and no audit."""

    format: int = FORMAT
    digest: str
    """The SHA-256 of `files`, sorted by path and listed as `sha256sum` prints them. A publication cites this."""
    files: dict[str, str]
    """Each path in the run folder, with its SHA-256."""
