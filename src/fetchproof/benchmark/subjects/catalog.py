"""Finds a kind of subject: a module here with a `make`, or the `make` that another package's entry point names."""

import pkgutil
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points

import fetchproof.benchmark.subjects
from fetchproof.benchmark.subjects.subject import Subject
from fetchproof.errors import FetchproofError, unknown
from fetchproof.formats.subject import SubjectSpec

Make = Callable[[SubjectSpec], Subject]

_GROUP = "fetchproof.subjects"


def parse_subject(name: str) -> SubjectSpec:
    """`KIND` or `KIND:VARIANT`. A model's name may hold colons of its own."""
    kind, _, variant = name.partition(":")
    _maker(kind)
    return SubjectSpec(name=name, kind=kind, variant=variant or None)


def make_subject(spec: SubjectSpec) -> Subject:
    return _maker(spec.kind)(spec)


def kinds() -> list[str]:
    built_in = [name for name in _modules() if _built_in(name)]
    return sorted([*built_in, *(entry.name for entry in entry_points(group=_GROUP))])


def _modules() -> list[str]:
    return [found.name for found in pkgutil.iter_modules(fetchproof.benchmark.subjects.__path__)]


def _built_in(kind: str) -> Make | None:
    return getattr(import_module(f"{__package__}.{kind}"), "make", None) if kind in _modules() else None


@cache
def _maker(kind: str) -> Make:
    if built_in := _built_in(kind):
        return built_in
    for entry in entry_points(group=_GROUP, name=kind):
        try:
            added: Make = entry.load()
        except Exception as error:
            raise FetchproofError(f"cannot load the subject {entry.value}: {error!r}; mend its package") from error
        return added
    # Here, since only a mistake needs the controls and all that they load.
    from fetchproof.benchmark.subjects.control import NAMES

    raise unknown("subject", kind, [*(known for known in kinds() if known != "control"), *NAMES])
