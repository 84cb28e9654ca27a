"""The verdicts on a real extraction."""

from typing import Literal

from msgspec import Struct

from fetchproof.formats.storage import Json, Versioned

Support = Literal["supported", "misattributed", "unsupported", "unclear", "missed", "abstained", "skipped"]
Citation = Literal["holds", "missing", "wrong_source", "wrong_quote"]
Match = Literal["exact", "normalised", "converted", "reworded"]

FAULTS: frozenset[Support] = frozenset(("misattributed", "unsupported", "unclear", "missed"))
RECORD_NOT_FOUND = "record-not-found"
"""The rule of each value of a record that no page has. Reports show such a record as one finding."""


class Passage(Struct, frozen=True, kw_only=True):
    """A place in a fetched page."""

    url: str
    snippet: str
    span: tuple[int, int]
    """Where the value is in the snippet."""
    selector: str


class FieldCheck(Struct, frozen=True, kw_only=True):
    pointer: str
    verdict: Support
    claimed: Json = None
    reason: str
    rule: str = ""
    """The name of the rule that gave the verdict."""
    cause: str | None = None
    """For a fault: words that follow the field's name and fit every like fault, such as "is the former price"."""
    column: str = ""
    """The pointer, with `*` for each index or name of a record."""
    record: str = ""
    """The pointer of the record that holds the value."""
    record_name: str | None = None
    match: Match | None = None
    """How the page's spelling relates to the claim's."""
    tie: Literal["record", "page"] | None = None
    """For `supported`: tied to its record, or only somewhere on the page."""
    url: str | None = None
    snippet: str | None = None
    """The claimed value in its surroundings. None where no page has it."""
    span: tuple[int, int] | None = None
    selector: str | None = None
    nearest: str | None = None
    """For a fault: what the page gives for this field of this record."""
    nearest_at: Passage | None = None
    second_hand: bool = False
    """The verdict rests on a model's summary of a page, not on the page."""
    citation: Citation | None = None
    sentinel: bool = False

    @property
    def is_fault(self) -> bool:
        return self.verdict in FAULTS or self.citation not in (None, "holds")


class ListCheck(Struct, frozen=True, kw_only=True):
    pointer: str
    claimed: int
    seen: int
    """How many records like the claimed ones the fetched pages hold."""


class Verification(Versioned, frozen=True, kw_only=True):
    """The result of `verify` and `guard`."""

    ok: bool
    faults: tuple[str, ...] = ()
    """Why it is not ok."""
    counts: dict[Support, int]
    fields: tuple[FieldCheck, ...]
    lists: tuple[ListCheck, ...] = ()
    documents: int
    sample: tuple[str, ...] = ()
    """Pointers drawn for a person to check."""
    notes: tuple[str, ...] = ()
    """What the result does not prove, repairs to the claim, and evidence that was left out."""
