"""What the user asks of a verification."""

from dataclasses import dataclass

from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json


@dataclass(frozen=True, kw_only=True)
class Options:
    sentinels: tuple[str, ...] = ()
    derived: tuple[str, ...] = ()
    schema: Json = None
    require_complete: bool = False
    require_citations: bool = False
    max_unsupported: float = 0.0
    min_supported: int = 1
    sample: int = 0
    seed: str = "0"

    def __post_init__(self) -> None:
        for pointer in (*self.sentinels, *self.derived):
            if not pointer.startswith("/"):
                raise FetchproofError(f"{pointer!r} is not a JSON Pointer; write it like /price or /items/*/price")
        if not 0 <= self.max_unsupported <= 1:
            raise FetchproofError(f"--max-unsupported is a share from 0 to 1, like 0.02, not {self.max_unsupported}")
        if self.min_supported < 0 or self.sample < 0:
            raise FetchproofError("--min-supported and --sample cannot be negative")
