"""The attributes that hold a page's content, not its machinery."""

from functools import lru_cache

from fetchproof.verification.grounding.words import mentions

_READABLE = frozenset(("alt", "title", "content", "value", "datetime", "aria-label", "aria-valuenow", "label"))
LINKS = frozenset(("href", "src", "srcset", "poster", "action", "data-src", "data-srcset", "data-href", "data-url"))
_FOR_SCRIPTS = ("data-", "x-data", ":", "v-bind:")
_PROPERTIES = ("name", "sku", "props")


@lru_cache(maxsize=4096)
def holds_content(attribute: str) -> bool:
    if attribute in _READABLE or attribute in LINKS:
        return True
    is_given_to_a_script = attribute.startswith(_FOR_SCRIPTS) and not mentions(attribute, "layout")
    return is_given_to_a_script or attribute in _PROPERTIES or mentions(attribute, "price")
