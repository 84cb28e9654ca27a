"""The verdicts on a real extraction."""

from typing import Literal

import msgspec
from msgspec import Struct

from fetchproof.formats.storage import FORMAT, Json

Support = Literal["supported", "misattributed", "unsupported", "abstained", "unclear", "skipped"]
Citation = Literal["holds", "missing", "wrong_source", "wrong_quote"]


class FieldCheck(Struct, frozen=True, kw_only=True):
    pointer: str
    verdict: Support
    claimed: Json = None
    reason: str
    tie: Literal["record", "page"] | None = None
    """For `supported`: tied to its record, or only somewhere on the page."""
    url: str | None = None
    snippet: str | None = None
    span: tuple[int, int] | None = None
    """Where in the snippet the value, or the nearest candidate, stands."""
    selector: str | None = None
    nearest: str | None = None
    """For a wrong value: what stands where it should, or what comes closest."""
    citation: Citation | None = None
    sentinel: bool = False


class Verification(Struct, frozen=True, kw_only=True):
    """The result of `verify` and `guard`."""

    format: int = FORMAT
    ok: bool
    faults: tuple[str, ...] = ()
    """Why it is not ok."""
    counts: dict[Support, int]
    fields: tuple[FieldCheck, ...]
    documents: int
    sample: tuple[str, ...] = ()
    """Pointers drawn for a person to check."""
    notes: tuple[str, ...] = ()
    """What the result does not prove, repairs to the claim, and evidence that was left out."""

    def to_dict(self) -> dict[str, Json]:
        """Exactly what `--json` prints."""
        plain: dict[str, Json] = msgspec.json.decode(msgspec.json.encode(self))
        return plain
