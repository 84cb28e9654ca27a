"""Reads the `options` that a plan gives a subject."""

import os
from collections.abc import Collection
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from fetchproof.errors import FetchproofError, check_known
from fetchproof.formats.subject import SubjectSpec

Price = Annotated[float, Meta(ge=0, le=1e9)]
"""US dollars for a million tokens."""

PASSED_IN = "(passed in, not stored)"
"""What a manifest has in place of a variable's value."""

_Options = TypeVar("_Options", bound=Struct)


def typed_options(spec: SubjectSpec, kind: type[_Options]) -> _Options:
    check_known(f"option of {spec.name}", spec.options, kind.__struct_fields__)
    try:
        return msgspec.convert(spec.options, kind)
    except msgspec.ValidationError as error:
        raise FetchproofError(f"the options of {spec.name} are wrong: {error}") from error


def check_prices(spec: SubjectSpec) -> None:
    """With one price alone no cost could be counted, and a budget would never be reached."""
    given = {name for name, price in spec.options.items() if name.startswith("usd_per_million_") and price is not None}
    if given and not given >= {"usd_per_million_input", "usd_per_million_output"}:
        raise FetchproofError(f"the prices of {spec.name} need both usd_per_million_input and usd_per_million_output")


def passed_variables(spec: SubjectSpec, names: Collection[str]) -> dict[str, str]:
    """The user's variables that a subject is to be given. Their values count as secrets."""
    if unset := [name for name in names if name not in os.environ]:
        raise FetchproofError(
            f"subject {spec.name} is to be given {', '.join(unset)}, which is not set; "
            "export it, or take it out of the option `env`"
        )
    return {name: os.environ[name] for name in names}
