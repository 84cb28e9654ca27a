"""What `compare` finds between an old run and a new one."""

from typing import Literal

from msgspec import Struct

from fetchproof.formats.plan import Measure
from fetchproof.formats.storage import Versioned
from fetchproof.formats.summary import Difference

Tracked = Measure | Literal["recall", "needless_warnings"]


class Change(Struct, frozen=True, kw_only=True):
    """One subject on one measure. Each task weighs the same in the rates."""

    subject: str
    """Its name in the new run."""
    measure: Tracked
    task: str | None
    """None for all tasks together."""
    paired: Literal["site", "task"]
    """By site where the runs share their seed."""
    old: float
    new: float
    difference: Difference
    """New less old."""
    p: float
    """The chance of a change for the worse this large in any of the rows, if nothing had changed."""
    regression: bool


class Changes(Versioned, frozen=True, kw_only=True):
    ok: bool
    """No change is a regression."""
    changes: tuple[Change, ...]
    notes: tuple[str, ...]
