"""The word lists in words.toml, and the words of a name."""

import re
from functools import cache, lru_cache

from fetchproof.data_files import toml_file

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[^\W\d_][^\W\dA-Z_]*\d*")


@cache
def listed(name: str) -> frozenset[str]:
    entries = toml_file(__package__, "words.toml")[name]
    return frozenset(entries.split() if isinstance(entries, str) else entries)


@lru_cache(maxsize=8192)
def name_words(name: str) -> frozenset[str]:
    """The words of a key, a class or a label: `salePrice_EUR` has sale, price and eur."""
    return frozenset(word.lower() for word in _WORD.findall(name))


def mentions(name: str, list_name: str) -> bool:
    return not name_words(name).isdisjoint(listed(list_name))
