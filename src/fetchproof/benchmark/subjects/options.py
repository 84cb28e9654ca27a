"""Reads the `options` that a plan gives a subject."""

import os
import re
from collections.abc import Collection
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from fetchproof.errors import FetchproofError, check_known
from fetchproof.formats.subject import SubjectSpec, Usage

Price = Annotated[float, Meta(ge=0, le=1e9)]
"""In US dollars."""

PASSED_IN = "(passed in, not stored)"
"""What a manifest has in place of a variable's value."""

REFERENCE = re.compile(r"\$\{(\w+)\}|\A\$([A-Z_][A-Z0-9_]*)\Z")
"""How a plan refers to one of the user's variables."""

_LISTS = ("allow_hosts", "env", "skills")
_Options = TypeVar("_Options", bound=Struct)


class Prices(Struct, frozen=True):
    usd_per_million_input: Price | None = None
    usd_per_million_cached: Price | None = None
    usd_per_million_output: Price | None = None

    def __post_init__(self) -> None:
        given = [price is not None for price in (self.usd_per_million_input, self.usd_per_million_output)]
        if (any(given) or self.usd_per_million_cached is not None) and not all(given):
            raise ValueError("prices need both usd_per_million_input and usd_per_million_output")

    @property
    def priced(self) -> bool:
        return self.usd_per_million_input is not None

    def cost(self, usage: Usage) -> float | None:
        """At the plan's prices where it gives them, and otherwise as the subject reports it."""
        if self.usd_per_million_input is None or self.usd_per_million_output is None:
            return usage.usd
        if usage.input_tokens is None or usage.output_tokens is None:
            return None
        cached = 0 if self.usd_per_million_cached is None else usage.cached_tokens or 0
        return (
            (usage.input_tokens - cached) * self.usd_per_million_input
            + cached * (self.usd_per_million_cached or 0)
            + usage.output_tokens * self.usd_per_million_output
        ) / 1e6


def typed_options(spec: SubjectSpec, kind: type[_Options]) -> _Options:
    check_known(f"option of {spec.name}", spec.options, kind.__struct_fields__)
    lists = {name: [one] for name in _LISTS if isinstance(one := spec.options.get(name), str)}
    try:
        return msgspec.convert(spec.options | lists, kind)
    except msgspec.ValidationError as error:
        raise FetchproofError(f"the options of {spec.name} are wrong: {error}") from error


def passed_variables(spec: SubjectSpec, names: Collection[str]) -> dict[str, str]:
    """The user's variables that a subject is to be given. Their values count as secrets."""
    if unset := [name for name in names if name not in os.environ]:
        raise FetchproofError(
            f"subject {spec.name} is to be given {', '.join(unset)}, which is not set; "
            "export it, or take it out of the option `env`"
        )
    return {name: os.environ[name] for name in names}
