"""What a write-up says about a run. The audit's rules produce statements, and a reviewer replies with them."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

COMPARISONS = ("more", "better", "clearly_better", "no_difference")

Relation = Literal[
    "=", "about", "<", "<=", ">", ">=",
    "all", "none", "some", "blank",
    "more", "better", "clearly_better", "no_difference",
    "said", "caveat",
]  # fmt: skip
"""To a value; to the whole; to a rival; to words of the run. `blank` is a table's empty cell."""

Aspect = Literal["total", "mean", "median", "low", "high"]
"""`low` and `high` are the ends of a rate's 95% interval."""


class Statement(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    subjects: tuple[str, ...] = ()
    """It holds of each. With none, it holds of their sum."""
    measure: str = ""
    relation: Relation = "="
    value: Decimal | None = None
    """With as many decimals as were written."""
    of: int | None = None
    percent: bool = False
    aspect: Aspect = "total"
    task: str | None = None
    """None where the words name none, and empty where they say "overall"."""
    style: str | None = None
    rival: str | None = None
    """With none, a comparison is with every other subject."""
    words: str = ""
    """Of a quotation."""
    is_certain: bool = True
    """False where the words may mean something else. Such a statement can be confirmed, and never refuted."""

    @property
    def place(self) -> str:
        return "".join(f" on {name}" for name in (self.task, self.style) if name)

    def within(self, task: str | None, style: str | None) -> "Statement":
        """In that scope, as far as it has none of its own."""
        return replace(self, task=task if self.task is None else self.task, style=self.style or style)

    def __str__(self) -> str:
        aspect = "" if self.aspect == "total" else f"({self.aspect})"
        value = "" if self.value is None else f"{self.value:f}{'%' * self.percent}"
        parts = [self.measure, aspect, self.relation, value, "" if self.of is None else f"of {self.of}"]
        terms = " ".join(filter(None, parts)).replace("_", " ")
        rest = f", against {self.rival}" if self.rival else f" “{self.words}”" if self.words else ""
        return f"{', '.join(self.subjects) or 'the run'}{self.place}: {terms}{rest}"
