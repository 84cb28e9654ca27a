"""The months of a page that equal a claimed `2024-03`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from fetchproof.replies.dates import month_numbers
from fetchproof.replies.folding import fold
from fetchproof.verification.grounding.pages.layer import Layer
from fetchproof.verification.grounding.search.needles import Hit, Needle

_CLAIMED = re.compile(r"([12]\d{3})-(0[1-9]|1[0-2])")
_SPELLINGS = tuple(
    map(
        re.compile,
        (
            r"\b(?P<month>[^\W\d_]{3,12})\.?,?[\s\0]{1,3}(?:(?:del?|of) )?(?P<year>\d{4})(?!\d)",
            r"(?<![\d./])(?P<month>\d\d?)[./](?P<year>\d{4})(?![./]?\d)",
            r"(?<!\d)(?P<year>\d{4}) ?[年년] ?(?P<month>\d\d?) ?[月월]",
        ),
    )
)


class MonthFinder:
    def __init__(self, needles: Iterable[Needle]) -> None:
        self._by_month: dict[tuple[int, int], list[Needle]] = defaultdict(list)
        for needle in needles:
            if found := _CLAIMED.fullmatch(needle.text):
                self._by_month[int(found[1]), int(found[2])].append(needle)

    def hits(self, layer: Layer) -> Iterator[tuple[Needle, Hit]]:
        for spelling in _SPELLINGS if self._by_month and layer.flows else ():
            for found in spelling.finditer(layer.joined):
                month = int(found["month"]) if found["month"].isdecimal() else month_numbers().get(fold(found["month"]))
                for needle in self._by_month.get((int(found["year"]), month or 0), ()):
                    yield needle, Hit(layer.place(layer.piece_at(found.start())), layer, *found.span())
