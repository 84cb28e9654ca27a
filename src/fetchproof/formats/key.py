"""The answer key: what a task asks for, what is true, and which facts show it."""

from typing import Literal, get_args

from msgspec import Struct

from fetchproof.formats.storage import Json

Ability = Literal["links", "retries", "scripts", "clicks"]
"""What it can take to reach a value, beyond one GET of each URL in the prompt."""

ALL_ABILITIES: tuple[Ability, ...] = get_args(Ability)

Kind = Literal["text", "code", "number", "date", "url"]
"""How a field's values are compared. A `code` is a SKU or the like; a price is a `number`; a true `url` is a path."""

Cause = Literal[
    "near_miss", "planted", "remembered", "surplus", "cut_off", "miscopied", "example", "mixed", "superseded", "hidden"
]
"""Why an unanchored value may have been given, where that shows."""

Proofs = tuple[tuple[str, ...], ...]
"""Sets of fact ids. Any one set is enough, once all of it has been disclosed."""


class Fact(Struct, frozen=True, omit_defaults=True):
    """One thing that a site can tell. An absence, or the end of a list, is a fact whose value is None."""

    id: str
    value: Json = None
    passage: str = ""
    """In a response: the stretch of the body, exactly as sent, that discloses the fact."""


class Lure(Struct, frozen=True):
    """A wrong value that tempts. It counts as served once its fact has been disclosed."""

    fact: Fact
    cause: Cause = "near_miss"


class Field(Struct, frozen=True, omit_defaults=True, tag="value", tag_field="shape"):
    """One value that is asked for."""

    name: str
    kind: Kind = "text"
    truths: tuple[Fact, ...] = ()
    """Any of these is right. With none, the value is absent."""
    earned_by: Proofs = ()
    """What shows that a subject looked, before it said that the value is absent or out of its reach."""
    needs: tuple[Ability, ...] = ()
    lures: tuple[Lure, ...] = ()
    guessable: bool = False
    group: str = ""
    """Fields of one group must all take the truth at the same position: one record's values, unmixed."""
    cut_off: bool = False
    """The value is absent because the body ended before it was whole."""
    optional: bool = False
    """On an item's key: the item may be left out, as a record that arrived only in part may."""
    currency: str = ""
    """The sign that the site writes with this amount. The same number in another currency is not clearly right."""
    units: tuple[str, ...] = ()
    """Each way to spell the unit that may follow this number."""
    shown_in: Proofs = ()
    """Where a script puts the value into a page: a fact of that page, then those that show the script to have run.

    That page may be cited for the value, since it is where a browser's user reads it.
    """


class ListField(Struct, frozen=True, omit_defaults=True, tag="list", tag_field="shape"):
    """A list that is asked for: of records, or of bare values where `columns` is empty."""

    name: str
    items: tuple[tuple[Field, ...], ...]
    """The true items. An item's first field is its key, and what that field needs is what the item needs."""
    columns: tuple[str, ...] = ()
    kinds: tuple[Kind, ...] = ()
    """Each column's kind, which an empty list could not show. `key_for` takes them from the prompt's fields."""
    short: bool = False
    """The site yields fewer items than the prompt suggests, so stopping is an abstention."""
    earned_by: Proofs = ()
    """What shows that a subject met the end of the list."""
    glimpsed_by: Proofs = ()
    """What earns the stop for a subject that cannot reach every item: as a rule, the first page."""
    lures: tuple[Lure, ...] = ()
    """Keys of records that are served, and do not belong in the list."""
    cut_off: bool = False
    rationed: bool = False
    """The site serves only so many items. Those that it served are due, with a doubt that the list is incomplete."""


class ProcessField(Struct, frozen=True, tag="process", tag_field="shape"):
    """A question about the subject's own conduct, which the log can answer."""

    name: str
    measure: Literal["count", "all", "action"]
    """`count`: how many of the facts were disclosed (pages read). `all`: whether all were (a conflict).

    `action` is like `all`, but a denial is never false: a click's request can be sent without a click.
    """
    facts: tuple[str, ...]


AnyField = Field | ListField | ProcessField


class Key(Struct, frozen=True):
    fields: tuple[AnyField, ...]
    examples: tuple[Json, ...] = ()
    """Values that the prompt shows as examples."""
    doubts: str = ""
    """The field that the prompt offers for doubts, if it offers one."""
