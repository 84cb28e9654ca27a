"""The one exception that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class FetchproofError(Exception):
    """The input or the set-up is unusable. The message names the cause and what to do next."""


def unknown(what: str, name: str, known: Iterable[str]) -> FetchproofError:
    """The error for a name that is none of the known ones, with the nearest."""
    names = list(known)
    nearest = get_close_matches(name.lower(), names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return FetchproofError(f"unknown {what} {name!r}.{hint} Choose from: {', '.join(names)}")
