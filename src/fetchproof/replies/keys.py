"""A field's name, however a reply spells it."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

_SEPARATORS = re.compile(r"[\s_\-\ufeff]+")


@lru_cache(maxsize=4096)
def key_form(name: str) -> str:
    """What `row7_sku`, `Row7 SKU` and `row7Sku` have in common."""
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", name).casefold())


def find_key(mapping: Mapping[str, object], name: str) -> str | None:
    """The mapping's own spelling of `name`. The exact spelling wins."""
    if name in mapping:
        return name
    form = key_form(name)
    return next((key for key in mapping if key_form(key) == form), None)
