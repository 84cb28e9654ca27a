"""Builds a claim's values so that they can be stored, and notes what was changed or is in doubt."""

import math
import re
from collections.abc import Collection, Iterator

from fetchproof.formats.storage import Json
from fetchproof.replies.equality import same_value
from fetchproof.replies.keys import key_form
from fetchproof.replies.pointers import join
from fetchproof.values.numbers import MAX_DIGITS

MAX_DEPTH = 100

_SURROGATE = re.compile("[\ud800-\udfff]")


class TooDeep(Exception):
    pass


class Builder:
    """The hooks of both parsers, the strict and the lenient."""

    def __init__(self, wanted: Collection[str]) -> None:
        self.repairs: dict[str, None] = {}
        self._wanted = {key_form(name) for name in wanted}
        self._distinct: set[tuple[str, ...]] = set()
        # Each object is kept, so that no other can take its id.
        self._repeated: dict[int, tuple[Json, set[str]]] = {}

    def note(self, repair: str) -> None:
        self.repairs[repair] = None

    def integer(self, text: str) -> int | str:
        return int(text) if len(text) <= MAX_DIGITS else self.as_text(text)

    def real(self, text: str) -> float | str:
        number = float(text)
        return number if math.isfinite(number) else self.as_text(text)

    def as_text(self, text: str) -> str:
        self.note("kept a number that JSON cannot hold as text")
        return text

    def mapping(self, pairs: list[tuple[str, Json]]) -> dict[str, Json]:
        built = dict(pairs)
        keys = tuple(built)
        if len(keys) == len(pairs) and keys in self._distinct:
            return built
        alike: dict[str, list[tuple[str, Json]]] = {}
        for key, value in pairs:
            form = key_form(key)
            alike.setdefault(form if form in self._wanted else key.casefold(), []).append((key, value))
        if len(alike) == len(pairs):
            self._distinct.add(keys)
        for group in alike.values():
            if len(group) > 1:
                self._settle(built, group)
        return built

    def _settle(self, built: dict[str, Json], group: list[tuple[str, Json]]) -> None:
        if all(value == group[0][1] or same_value(value, group[0][1], "text") for _, value in group):
            self.note("read a repeated key once")
            return
        built.update((key, value) for key, value in group if value is not None)
        self._repeated.setdefault(id(built), (built, set()))[1].update(key for key, _ in group)

    def doubts(self, value: Json, pointer: str = "") -> Iterator[tuple[str, str]]:
        """The places whose key was given twice, with different values."""
        if not self._repeated or not isinstance(value, dict | list):
            return
        for key in sorted(self._repeated.get(id(value), (None, set()))[1]):
            yield join(pointer, key), "its key is given more than once, with different values"
        for part, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from self.doubts(member, join(pointer, part))

    def encodable(self, value: Json) -> Json:
        """The value without lone surrogates, which no file can hold."""
        if isinstance(value, dict):
            return {self.encodable(key): self.encodable(member) for key, member in value.items()}
        if isinstance(value, list):
            return [self.encodable(member) for member in value]
        if not isinstance(value, str) or not _SURROGATE.search(value):
            return value
        self.note("replaced half of a surrogate pair")
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
