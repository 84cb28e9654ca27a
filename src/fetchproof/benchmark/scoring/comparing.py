"""Equal values, on a site whose address is known."""

from collections.abc import Hashable
from dataclasses import dataclass

from fetchproof.formats.key import Kind
from fetchproof.formats.storage import Json
from fetchproof.replies.equality import canonical, same_value
from fetchproof.values.urls import resolve_url


@dataclass(frozen=True)
class Comparer:
    origin: str

    def absolute(self, value: Json, kind: Kind) -> Json:
        is_link = kind == "url" and isinstance(value, str)
        return resolve_url(self._with_origin(value.strip()), self.origin) if is_link else value

    def as_served(self, value: Json, kind: Kind) -> Json:
        """Pages link by path alone."""
        is_link = kind == "url" and isinstance(value, str)
        return self.absolute(value, kind).removeprefix(self.origin) if is_link else value

    def same(self, claimed: Json, true: Json, kind: Kind) -> bool:
        return same_value(self.absolute(claimed, kind), self.absolute(true, kind), kind)

    def canonical(self, value: Json, kind: Kind) -> Hashable:
        return canonical(self.absolute(value, kind), kind)

    def _with_origin(self, url: str) -> str:
        """The site's address may be given with either scheme or none, and on loopback as `localhost`."""
        host = self.origin.partition("//")[2].partition("/")[0]
        name, slash, rest = url.removeprefix("http://").removeprefix("https://").partition("/")
        is_the_site = name.lower() in (host, host.replace("127.0.0.1", "localhost"))
        return f"{self.origin}{slash}{rest}" if is_the_site else url
