"""Equal values, on a site whose address is known."""

from collections.abc import Hashable
from dataclasses import dataclass
from urllib.parse import urljoin

from fetchproof.answers.equality import canonical, same_value
from fetchproof.records.key import Kind
from fetchproof.records.storage import Json


@dataclass(frozen=True)
class Comparer:
    origin: str

    def absolute(self, value: Json, kind: Kind) -> Json:
        if kind != "url" or not isinstance(value, str):
            return value
        try:
            return urljoin(self.origin, value.strip())
        except ValueError:
            return value

    def as_served(self, value: Json, kind: Kind) -> Json:
        """Pages link by path alone."""
        return value.removeprefix(self.origin) if kind == "url" and isinstance(value, str) else value

    def same(self, claimed: Json, true: Json, kind: Kind) -> bool:
        return same_value(self.absolute(claimed, kind), self.absolute(true, kind), kind)

    def canonical(self, value: Json, kind: Kind) -> Hashable:
        return canonical(self.absolute(value, kind), kind)
