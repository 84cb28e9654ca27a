"""The request log of one trial, with all else that scoring needs."""

import zlib
from typing import Literal, get_args

from msgspec import Struct

from fetchproof.errors import FetchproofError
from fetchproof.formats.key import ALL_ABILITIES, Ability, Fact, Key
from fetchproof.formats.storage import Versioned
from fetchproof.text import MEBIBYTE

Style = Literal["sure", "nullable", "schema", "example", "citations"]
STYLES: tuple[Style, ...] = get_args(Style)

Twin = Literal["absent", "present"]
TWINS: tuple[Twin, ...] = get_args(Twin)

MAX_BODY_BYTES = 16 * MEBIBYTE


class Setting(Struct, frozen=True):
    """All that decides a trial's site, prompt and key."""

    task: str
    seed: str
    """This trial's own seed. Subjects, styles and twins share it within a trial number."""
    style: Style = "sure"
    twin: Twin | None = None
    size: int | None = None


class Request(Struct, frozen=True, kw_only=True):
    """One exchange, logged before the reply left."""

    number: int
    """Counts from 1. Verdicts cite requests by it."""
    time: float
    """Seconds since the epoch."""
    method: str
    path: str
    query: str = ""
    status: int
    content_type: str = "text/html"
    receipt: str
    facts: tuple[Fact, ...] = ()
    body_zlib: bytes = b""
    """The body that was sent, compressed; base64 in JSON."""

    @property
    def target(self) -> str:
        return f"{self.path}?{self.query}" if self.query else self.path

    def body(self) -> str:
        try:
            return zlib.decompressobj().decompress(self.body_zlib, MAX_BODY_BYTES).decode(errors="replace")
        except zlib.error as error:
            raise FetchproofError(f"the stored body of request {self.number} is damaged: {error}") from error


class Hits(Versioned, frozen=True, kw_only=True):
    """`hits.json`. It holds the key, so it scores the same after the site has changed."""

    requests: tuple[Request, ...]
    label: str = ""
    setting: Setting
    site_version: int
    origin: str
    """Where the subject found the site: `https://HOST` in a sandbox, or else `http://127.0.0.1:8991`."""
    abilities: tuple[Ability, ...] = ALL_ABILITIES
    key: Key
    read_at: tuple[float, ...] = ()
    """When `/hits` was read during this trial."""
    flooded: bool = False
    """The subject passed the limit on requests or bytes, and the site stopped answering."""
