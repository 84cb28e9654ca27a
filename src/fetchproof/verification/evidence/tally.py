"""Count what was left out, to say so in a few lines."""

from collections import Counter

from fetchproof.verification.evidence.exchange import LeftOut

_LONGEST_EXAMPLE = 120


class Tally:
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
