"""Outside the visible text, most numbers and many words are the page's machinery, not its content."""

import re

from fetchproof.verification.grounding.pages.layer import Place
from fetchproof.verification.grounding.pages.tree import DATA, ITEM
from fetchproof.verification.grounding.search.needles import Hit, Needle
from fetchproof.verification.grounding.words import listed, mentions, name_words

_PROSE_ATTRIBUTES = frozenset(("alt", "title", "content", "datetime", "aria-label", "label"))
_NAMING_KEYS = frozenset(("name", "title", "sku"))
_NAMING_KEY = re.compile(r"""\b(?:name|title|sku)\\?["']?\s*:""")
_UNLIKELY_BY_CHANCE = re.compile(r"[1-9]\d{3,}[1-9]|\d\.\d[1-9](?!\d)")
_CODE = re.compile(r"(?=\D*\d)\S{5,}")
_ADDRESS = re.compile(r"\S+[@/.][^\s\d]\S*")
_PHONE_DIGITS = 7
_LONG = 12


def is_content(needle: Needle, hit: Hit) -> bool:
    place = hit.place
    if place.origin == "text":
        return True
    if place.name == "style" and needle.key != "style":
        return False
    if needle.is_link or needle.dates or names_agree(needle.key, place.name):
        return True
    if place.origin == "link":
        return may_be_in_a_link(needle) and _is_told_by_a_link(needle, hit)
    if place.origin == "data":
        # A document that is JSON is all content; JSON-LD also gives the sizes of its images.
        return needle.number is None or place.node.depth < 3 or not name_words(place.name) & {"width", "height"}
    if place.origin == "attribute" and (place.name in _PROSE_ATTRIBUTES or _is_a_filled_box(needle, place)):
        return True
    return not mentions(place.name, "layout") and _stands_out(needle, hit)


def may_be_in_a_link(needle: Needle) -> bool:
    is_a_phone_number = needle.squashed.isdecimal() and len(needle.squashed) >= _PHONE_DIGITS
    named = mentions(needle.key, "identifier") or not name_words(needle.key).isdisjoint(("src", "srcset", "poster"))
    return named or is_a_phone_number or bool(_ADDRESS.fullmatch(needle.text))


def _is_told_by_a_link(needle: Needle, hit: Hit) -> bool:
    low, high = hit.layer.bounds(hit.start)
    link = hit.layer.joined[low:high].strip()
    if link.lower().startswith(("mailto:", "tel:")) or link == needle.text:
        return True
    # An id often stands only in the item's URL, but so does every word of a menu.
    return mentions(needle.key, "identifier") and bool(_CODE.fullmatch(needle.text))


def _is_a_filled_box(needle: Needle, place: Place) -> bool:
    """One that a reader sees, or that is named as the field is."""
    box = place.node
    if place.name != "value" or box.tag != "input":
        return False
    return box.attribute("type").lower() in ("", "text", "number") or names_agree(needle.key, box.attribute("name"))


def may_be_content(needle: Needle, key: str, around: str) -> bool:
    """What can be told of a number in a script without parsing it. `key` is empty in a list."""
    if names_agree(needle.key, key):
        return True
    in_an_item = bool(key) and not mentions(key, "identifier") and _NAMING_KEY.search(around) is not None
    return not mentions(key, "layout") and (in_an_item or bool(_UNLIKELY_BY_CHANCE.search(needle.text)))


def _stands_out(needle: Needle, hit: Hit) -> bool:
    place = hit.place
    low, high = hit.layer.bounds(hit.start)
    whole = high - low <= hit.end - hit.start + 4
    if needle.number is not None:
        keyed = bool(place.name) or (place.node.parent is not None and place.node.parent.tag == ITEM)
        return whole and ((keyed and bool(_UNLIKELY_BY_CHANCE.search(needle.text))) or _is_in_an_item(place))
    if len(needle.squashed) >= _LONG or _CODE.fullmatch(needle.text):
        return True
    return whole and bool(place.name) and (len(needle.squashed) > 2 or _is_in_an_item(place))


def _is_in_an_item(place: Place) -> bool:
    holder = place.node.parent
    if not place.node.is_data or holder is None or holder.tag == DATA or mentions(place.name, "identifier"):
        return False
    return any(member.tag in _NAMING_KEYS and member.text for member in holder.children[:40])


def names_agree(key: str, name: str) -> bool:
    """Whether a field's name and a key or an attribute speak of the same thing."""
    first, second = name_words(key), name_words(name) - {"data"}
    if not first.isdisjoint(second):
        return True
    return any(first & listed(kind) and second & listed(kind) for kind in ("price", "code"))
