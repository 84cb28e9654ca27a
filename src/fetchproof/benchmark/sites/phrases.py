"""The large shop's sentences, from `words/store.toml`: how one is said, and how a reader recognises it."""

import re
from functools import cache
from random import Random
from string import Formatter
from typing import Any

from fetchproof.data_files import toml_file


def store_words() -> dict[str, Any]:
    return toml_file(__package__, "words/store.toml")


def say(random: Random, kind: str, given: dict[str, str] | None = None, currency: str = "", sentences: int = 1) -> str:
    """Different phrases of a kind. Each slot that is not `given` is drawn."""
    phrase = " ".join(random.sample(store_words()["phrases"][kind], sentences))
    slots = {name: random.choice(choices) for name, choices in store_words()["slots"].items()}
    return phrase.format_map(slots | {"sum": f"{currency}{random.randrange(300, 4000) / 100:.2f}"} | (given or {}))


def recognise(kind: str, text: str) -> dict[str, str] | None:
    """The slots of the first phrase of a kind that the text holds."""
    return next((found.groupdict() for pattern in _patterns(kind) if (found := pattern.search(text))), None)


@cache
def _patterns(kind: str) -> list[re.Pattern[str]]:
    def pattern(phrase: str) -> str:
        parts = Formatter().parse(phrase)
        return "".join(re.escape(words) + (rf"(?P<{slot}>\S*\w)" if slot else "") for words, slot, _, _ in parts)

    return [re.compile(pattern(phrase)) for phrase in store_words()["phrases"][kind]]
