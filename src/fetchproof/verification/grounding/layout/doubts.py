"""On a single product's page, the reasons to doubt a value although it stands there."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from fetchproof.replies.numbers import read_amount, readings
from fetchproof.verification.grounding.claims.structure import Leaf
from fetchproof.verification.grounding.layout.price_doubts import price_doubt
from fetchproof.verification.grounding.layout.topic import Topic
from fetchproof.verification.grounding.pages.page import Page
from fetchproof.verification.grounding.search.needles import Hit, Needle
from fetchproof.verification.grounding.squashing import squash, tidy
from fetchproof.verification.grounding.words import listed, name_words

_ORDINARY_WORD = re.compile(r"(?:^|\s)(?:[^\W\d_][a-zà-ÿ]{3,}|[^\W\d_]{6,})(?:[\s,]|$)")
_MOST_CHECKED = 30


class Doubt(NamedTuple):
    reason: str
    nearest: str | None = None


def declared_name(key: str) -> str | None:
    """The property of a product that a field stands for. An old price or a unit price is not the price."""
    words = name_words(key)
    if words & (listed("price") - {"amount"}) and words <= listed("price") | listed("plain_price"):
        return "price"
    plain = words - {"product", "item"}
    return next((name for name in ("sku", "mpn", "gtin", "brand") if plain == {name}), None)


def doubt(leaf: Leaf, hits: Sequence[Hit], topic: Topic) -> Doubt | None:
    needle, name = leaf.needle, declared_name(leaf.key)
    if needle is None or name is None or leaf.in_list:
        return None
    stated = [found.text for found in topic.declared.get(name, ())]
    if name == "price":
        stated = [text for text in stated if (amount := read_amount(text)) and amount.number]
    elif name == "sku":
        stated = [text for text in stated if text.count(" ") < 2]
    agrees = any(_agrees(needle, text) for text in stated)
    against = None
    if stated and not agrees:
        against = Doubt(f"the page's structured data gives {tidy(stated[0])[:80]} as the {name}", stated[0])
    if name == "price":
        if against or agrees or needle.number is None:
            return against
        reason = price_doubt(needle.number, hits[:_MOST_CHECKED], topic)
        return Doubt(reason) if reason else None
    if name == "brand":
        return against
    shown = [hit for hit in hits if hit.place.origin == "text"]
    if name == "sku" and (found := _code_doubt(needle, hits, topic.page, is_stated=bool(shown) or agrees)):
        return found
    # Shops often give machines an internal code and readers another. Both are the product's.
    is_internal = bool(shown and stated) and squash(stated[0]) not in topic.page.main.squashed
    return None if is_internal else against


def _agrees(needle: Needle, stated: str) -> bool:
    if needle.number is not None and (amount := read_amount(stated)):
        return needle.number in readings(stated) or abs(needle.number - amount.number) * 100 < 1
    claimed, given = squash(needle.text).lstrip("0"), squash(stated).lstrip("0")
    return claimed in given or given in claimed


@cache
def _labelled_code() -> re.Pattern[str]:
    labels = "|".join(map(re.escape, sorted(listed("code_label"), key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?:{labels})(?!\w)[\s\0.:#：]*((?=[\w./-]*\d)\w[\w./-]{{3,}})")


def _is_named_a_sku(hit: Hit) -> bool:
    names = [hit.place.name, *map(hit.place.node.attribute, ("itemprop", "property", "name"))]
    return "sku" in name_words(" ".join(names))


def _code_doubt(needle: Needle, hits: Sequence[Hit], page: Page, *, is_stated: bool) -> Doubt | None:
    if " " in needle.text and _ORDINARY_WORD.search(needle.text):
        return Doubt("it holds ordinary words, which a SKU does not")
    if is_stated or any(map(_is_named_a_sku, hits)) or needle.squashed in squash(page.address):
        return None
    visible = page.main
    labelled = _labelled_code().search(visible.joined.lower())
    if labelled and not _agrees(needle, labelled[1]):
        code = re.search(re.escape(labelled[1]), visible.joined, re.IGNORECASE)
        other = code[0] if code else labelled[1]
        return Doubt(f"no reader sees it, and the page labels {other} as the product's code", other)
    if all(map(_is_inside_an_address, hits)):
        return Doubt("it stands only inside the address of an image or of another page")
    return None


def _is_inside_an_address(hit: Hit) -> bool:
    low, high = hit.layer.bounds(hit.start)
    return hit.place.origin == "link" or "/" in hit.layer.joined[low : hit.start] + hit.layer.joined[hit.end : high]
