"""JSON that repeats the form of the answer without filling it in."""

import re

from fetchproof.formats.storage import Json
from fetchproof.replies.cues import denies, searchable
from fetchproof.replies.pointers import leaves
from fetchproof.replies.tokens import says_only_absent

TYPE_NAME = "(?:str|string|number|int|integer|float|bool|boolean)"
_PLACEHOLDER = re.compile(rf"<[^<>]*>|[$]?(?:\.\.\.|…)|{TYPE_NAME}(?: ?(?:\||or) ?null)?")


def is_schema(value: Json) -> bool:
    if not isinstance(value, dict) or not ("$schema" in value or value.get("type") == "object"):
        return False
    properties = value.get("properties")
    return isinstance(properties, dict) and all(isinstance(member, dict) for member in properties.values())


def is_placeholder(leaf: Json) -> bool:
    """`<sku>` is one. `<not found>` is an answer."""
    if not isinstance(leaf, str) or not _PLACEHOLDER.fullmatch(leaf):
        return False
    return not (says_only_absent(leaf) or denies(searchable(leaf)))


def is_template(value: Json) -> bool:
    """Whether it holds placeholders, and beside them nothing but zeros and nulls."""
    filled = (leaf for _, leaf in leaves(value) if leaf)
    return is_placeholder(next(filled, None)) and all(map(is_placeholder, filled))
