"""What a field's name tells about its answer."""

import re
from dataclasses import dataclass
from functools import lru_cache

from fetchproof.replies.cues import cue, searchable, words

TERM = re.compile(r"[^\W\d_]+|\d+")
CAPITALISED = re.compile(r"(?<=\s)[A-Z][a-z]+")
ERROR_STATUS = re.compile(r"\b[45]\d\d\b")
PLACE = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:)]|(?<![\w/])/[\w?=&/-]+|</?\w+>")


@dataclass(frozen=True)
class Question:
    terms: frozenset[str]

    def wants(self, kind: str) -> bool:
        """`kind` is amount, code, date or url."""
        return bool(self.terms & words(f"asks_{kind}"))

    @property
    def is_coded(self) -> bool:
        """Whether its answer has a form that ordinary words do not have. A name or a title has none."""
        return any(map(self.wants, ("amount", "code", "date", "url")))

    def unknown_words(self, plain: str) -> list[str]:
        """The words that are neither about the search nor in the question."""
        rest = cue("negative").sub(" ", cue("denial").sub(_keep_the_middle, PLACE.sub(" ", plain)))
        return [word for word in TERM.findall(rest) if is_content_word(word) and not self.knows(word)]

    def knows(self, word: str) -> bool:
        return word in self.terms or word in words("topic") or word in words("filler")


@lru_cache(maxsize=256)
def question_of(asked: str) -> Question:
    return Question(frozenset(TERM.findall(searchable(asked))))


def is_content_word(term: str) -> bool:
    """Words of one or two letters are grammar, in any language."""
    return len(term) > len("of") and not term.isdigit()


def _keep_the_middle(denial: re.Match[str]) -> str:
    return f" {' '.join(denial[0].split()[1:-1])} "
