"""A response or a saved file, as its container holds it; and the reasons why one may not be read."""

from collections import Counter

from msgspec import Struct

_LONGEST_EXAMPLE = 120

NOT_TEXT = "images, fonts, stylesheets and other files that are not text"
NO_BODY = "responses whose body the capture does not hold"
EMPTY = "empty files and responses"
MODEL = "model traffic, which is never evidence"
OTHER_SITE = "responses from hosts that --site does not name"


class Exchange(Struct, frozen=True, kw_only=True):
    url: str
    body: bytes | str
    """Text where a HAR has decoded it already."""
    headers: dict[str, str] = {}
    """The response's, with names in lower case."""
    status: int | None = None
    """None for a saved file."""
    sent: str = ""
    partial: bool = False
    """The end of the body is missing."""
    starts_late: bool = False
    """Its start is missing."""
    second_hand: bool = False
    """A model wrote it about the page."""


class LeftOut(Struct, frozen=True):
    """Something in the evidence that is not a document."""

    reason: str
    where: str
    may_hold_values: bool = False
    """The scraper could read it and we cannot, so a value that is not found elsewhere may still be true."""


class Tally:
    """Counts what was left out, to say so in a few lines."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def add(self, item: LeftOut) -> None:
        self.counts[item.reason] += 1
        self._examples.setdefault(item.reason, _without_secrets(item.where)[:_LONGEST_EXAMPLE])

    def lines(self, verb: str) -> tuple[str, ...]:
        return tuple(
            f"{verb} {reason}: {count} ({'such as ' if count > 1 else ''}{self._examples[reason]})."
            for reason, count in self.counts.items()
        )


def _without_secrets(url: str) -> str:
    """A model's URL may hold its key, in the query or before the host."""
    scheme, slashes, rest = url.partition("?")[0].partition("://")
    host, slash, path = rest.partition("/")
    return scheme + slashes + host.rpartition("@")[2] + slash + path
