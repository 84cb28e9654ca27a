"""Passages taken from the run's own Markdown report, whose every figure is known exactly."""

import re
from collections import defaultdict
from functools import lru_cache

from fetchproof.auditing.writeup.passages import Passage, read_passages

_NUMBER = re.compile(r"(?<![\w.:-])\d+(?:\.\d+)?(?![\w:-])")


class OwnReport:
    def __init__(self, markdown: str) -> None:
        self._texts: dict[object, list[str]] = defaultdict(list)
        self.passages = read_passages(markdown)
        for passage in self.passages:
            self._texts[_outline(passage)].append(passage.text)

    def originals(self, passage: Passage) -> list[str]:
        """The report's passages that stand in the same place and differ in their numbers at most."""
        return self._texts.get(_outline(passage), [])


@lru_cache(maxsize=1)
def read_report(markdown: str) -> OwnReport:
    """Reading it takes longer than checking a short write-up, and drafts of one run come in a row."""
    return OwnReport(markdown)


def _outline(passage: Passage) -> object:
    return passage.headings, passage.labels, _NUMBER.sub("#", passage.text)
