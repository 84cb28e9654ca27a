"""The parts of a claim. They are filled in while it is read, and never change after that."""

from dataclasses import dataclass, field
from typing import Literal

from fetchproof.formats.storage import Json
from fetchproof.verification.claim.keys import Key
from fetchproof.verification.claim.typing import Typed

Role = Literal["value", "source", "quote", "annotation"]


@dataclass(eq=False, slots=True)
class Field:
    pointer: str
    column: str
    """The pointer with `*` for each index."""
    record: "Record"
    key: Key
    value: Json
    typed: Typed
    in_list: bool = False
    """It is one of several values of its key, as a tag is."""
    role: Role = "value"
    sources: tuple["Field", ...] = ()
    quotes: tuple["Field", ...] = ()
    weight: float = 0.0
    """Its say in where its record is. Above 1 it identifies the record; at 0 every record shares it."""
    is_computed: bool = False
    """It follows from the rest of the claim, as a sum or a count does."""

    @property
    def is_a_choice(self) -> bool:
        """It names one of a few things, and need not be a copy."""
        return bool(self.typed.names or self.key.declared.enum)


@dataclass(eq=False, slots=True)
class Record:
    pointer: str
    column: str
    """Records of one list share it."""
    parent: "Record | None"
    fields: list[Field] = field(default_factory=list)
    sources: tuple[Field, ...] = ()
    """Cited for the record as a whole."""
    name: Field | None = None
    """The field that best tells it from the others of its list."""
    is_alone: bool = True
    is_unique: bool = True
    """No other record of its kind has its name."""
    repeats: int = 0
    """How many earlier records of its list are equal to it."""


@dataclass(frozen=True)
class Claim:
    fields: list[Field]
    """One for each leaf, in the claim's order."""
    records: list[Record]
    """Each after the record that holds it."""

    @property
    def is_empty(self) -> bool:
        """It reports no result: it has an empty list and no record, or nothing but nulls."""
        has_empty_list = len(self.records) == 1 and any(field.value == [] for field in self.fields)
        return has_empty_list or all(field.typed.kind == "null" for field in self.fields)
