"""A place in a claim, and what it holds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from fetchproof.formats.storage import Json
from fetchproof.replies.keys import find_key
from fetchproof.replies.pointers import join


@dataclass(frozen=True)
class Given:
    value: Json
    doubts: Mapping[str, str]
    """The whole claim's, by pointers as the subject spelt them."""
    exists: bool = True
    pointer: str = ""
    """As the task spells it."""
    spelt: str = ""
    holder: "Given | None" = None
    """The object or list that holds this."""

    @property
    def doubt(self) -> str | None:
        """Why this place, or one that holds it, cannot be trusted to be what the subject meant."""
        place = self.spelt
        while place and place not in self.doubts:
            place = place.rpartition("/")[0]
        return self.doubts.get(place)

    @property
    def doubt_within(self) -> str | None:
        return self.doubt or next(
            (why for place, why in self.doubts.items() if place.startswith(f"{self.spelt}/")), None
        )

    def member(self, name: str) -> "Given":
        key = find_key(self.value, name) if isinstance(self.value, dict) else None
        value = None if key is None else self.value[key]
        return Given(value, self.doubts, key is not None, join(self.pointer, name), join(self.spelt, key or name), self)

    def item(self, index: int) -> "Given":
        exists = isinstance(self.value, list) and index < len(self.value)
        value = self.value[index] if exists else None
        return Given(value, self.doubts, exists, f"{self.pointer}/{index}", f"{self.spelt}/{index}", self)

    def unwrapped(self, value: Json) -> "Given":
        """What a wrapper at this place holds."""
        return replace(self, value=value, holder=self)

    def inner(self, name: str) -> "Given":
        """A member that gives this whole place."""
        return replace(self.member(name), pointer=self.pointer)
