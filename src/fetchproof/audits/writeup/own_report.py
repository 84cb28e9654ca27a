"""Passages taken from the run's own Markdown report, whose every figure is known exactly."""

import re
from collections import defaultdict

from fetchproof.audits.writeup.passages import Passage, read_passages

_NUMBER = re.compile(r"(?<![\w.:-])\d+(?:\.\d+)?(?![\w:-])")


class OwnReport:
    def __init__(self, markdown: str) -> None:
        self._texts: dict[object, list[str]] = defaultdict(list)
        for passage in read_passages(markdown):
            self._texts[_outline(passage)].append(passage.text)

    def originals(self, passage: Passage) -> list[str]:
        """The report's passages that stand in the same place and differ in their numbers at most."""
        return self._texts.get(_outline(passage), [])


def _outline(passage: Passage) -> object:
    return passage.headings, passage.labels, _NUMBER.sub("#", passage.text)
