"""The seal of a finished run."""

from fetchproof.formats.storage import Versioned


class Seal(Versioned, frozen=True, kw_only=True):
    """`seal.json`. It covers the manifest, the history and every attempt; no report and no audit."""

    digest: str
    """The SHA-256 of `files`, sorted by path and listed as `sha256sum` prints them. A publication cites this."""
    files: dict[str, str]
    """Each path in the run folder, with its SHA-256."""
