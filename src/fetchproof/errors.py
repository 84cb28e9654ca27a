"""The one exception that users are meant to see, and the messages that many parts share."""

from collections.abc import Callable, Collection, Iterable
from typing import Any


class FetchproofError(Exception):
    """The input or the set-up is unusable. The message names the cause and what to do next."""


def unknown(what: str, name: str, known: Iterable[str]) -> FetchproofError:
    """The error for a name that is none of the known ones, with the nearest."""
    from difflib import get_close_matches

    names = list(known)
    in_full = [known for known in names if known.endswith(f":{name.lower()}")]
    nearest = in_full or get_close_matches(name.lower(), names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return FetchproofError(f"unknown {what} {name!r}.{hint} Choose from: {', '.join(names)}")


def check_known(what: str, names: Iterable[str], known: Collection[str]) -> None:
    """Raise `unknown` for the first name that is none of the known ones."""
    for name in names:
        if name not in known:
            raise unknown(what, name, known)


def all_or_one_error(*steps: Callable[[], Any]) -> list[Any]:
    """The result of each step, or one error that tells of all that failed."""
    results, problems = [], []
    for step in steps:
        try:
            results.append(step())
        except FetchproofError as error:
            problems.append(str(error).rstrip("."))
    if problems:
        raise FetchproofError(". Also, ".join(dict.fromkeys(problems)))
    return results


def how_to_install(extra: str) -> str:
    """By the project's path: the name on a registry could be anyone's package."""
    return f'run `pip install ".[{extra}]"` in fetchproof\'s folder'
