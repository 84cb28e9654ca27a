"""On a single product's page, the reasons to doubt a value although it stands there."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from fetchproof.answers.numbers import read_amount, readings
from fetchproof.grounding.claims.structure import Leaf
from fetchproof.grounding.folding import squash, tidy
from fetchproof.grounding.layout.subject import Subject
from fetchproof.grounding.pages.layer import Layer
from fetchproof.grounding.pages.tree import Node
from fetchproof.grounding.search.needles import Hit, Needle
from fetchproof.grounding.search.numbers import is_money, price_spans
from fetchproof.grounding.words import listed, mentions, name_words

_ORDINARY_WORD = re.compile(r"(?:^|\s)[^\W\d_][a-zà-ÿ]{3,}(?:[\s,]|$)")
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


def doubt(leaf: Leaf, hits: Sequence[Hit], subject: Subject) -> Doubt | None:
    needle, name = leaf.needle, declared_name(leaf.key)
    if needle is None or name is None or leaf.in_list:
        return None
    stated = [found.text for found in subject.declared.get(name, ())]
    if name == "price":
        stated = [text for text in stated if (amount := read_amount(text)) and amount.number]
    elif name == "sku":
        stated = [text for text in stated if text.count(" ") < 2]
    agrees = any(_agrees(needle, text) for text in stated)
    against = None
    if stated and not agrees:
        against = Doubt(f"the page's structured data gives {tidy(stated[0])[:80]} as the {name}", stated[0])
    if name == "price":
        return against or (None if agrees else _price_doubt(needle, hits[:_MOST_CHECKED], subject.page.main))
    if name == "brand":
        return against
    shown = [hit for hit in hits if hit.place.origin == "text"]
    if name == "sku" and (
        found := _code_doubt(needle, bool(shown) or agrees or any(map(_is_named_a_sku, hits)), subject.page.main)
    ):
        return found
    # Shops often give machines an internal code and readers another. Both are the product's.
    is_internal = bool(shown and stated) and squash(stated[0]) not in subject.page.main.squashed
    return None if is_internal else against


def _agrees(needle: Needle, stated: str) -> bool:
    if needle.number is not None and (amount := read_amount(stated)):
        return needle.number in readings(stated) or abs(needle.number - amount.number) * 100 < 1
    claimed, given = squash(needle.text).lstrip("0"), squash(stated).lstrip("0")
    return claimed in given or given in claimed


def _price_doubt(needle: Needle, hits: Sequence[Hit], visible: Layer) -> Doubt | None:
    if needle.number is None:
        return None
    priced = [hit for hit in hits if is_money(hit) or _is_named_a_price(hit)]
    if not needle.number and not any(is_money(hit) and _is_named_a_price(hit) for hit in priced):
        return Doubt("0 is what an extractor gives for a price that it did not find")
    if priced and all(map(_is_struck_out, priced)):
        return Doubt("it stands only as a former price")
    if not priced and price_spans(visible, 3):
        return Doubt("the page shows prices, and this number is not shown as one")
    return None


def _is_named_a_price(hit: Hit) -> bool:
    around = list(islice(hit.place.node.lineage(), 4))
    names = [node.attribute(name) for node in around for name in ("class", "id", "itemprop", "property")]
    before = hit.layer.joined[max(0, hit.start - 40) : hit.start] if hit.layer.flows else ""
    return mentions(" ".join([hit.place.name, before, *names]), "price")


def _is_struck_out(hit: Hit) -> bool:
    around = list(islice(hit.place.node.lineage(), 4))
    return any(node.tag in ("del", "s", "strike") or _is_superseded(node) for node in around)


def _is_superseded(node: Node) -> bool:
    """Some shops class every price as old, and add a new one beside it only in a sale."""
    if not _is_former(node.attribute("class")) or node.parent is None:
        return False
    others = (other for other in node.parent.children[:20] if not _is_former(other.attribute("class")))
    return any(mentions(other.attribute("class"), "price") and re.search(r"\d", other.full_text()) for other in others)


def _is_former(classes: str) -> bool:
    return any(
        mentions(name, "former") and len(name_words(name)) <= 3 and not mentions(name, "negation")
        for name in classes.split()
    )


@cache
def _labelled_code() -> re.Pattern[str]:
    labels = "|".join(map(re.escape, sorted(listed("code_label"), key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?:{labels})(?!\w)[\s\0.:#：]*((?=[\w./-]*\d)\w[\w./-]{{3,}})")


def _is_named_a_sku(hit: Hit) -> bool:
    names = [hit.place.name, *map(hit.place.node.attribute, ("itemprop", "property", "name"))]
    return "sku" in name_words(" ".join(names))


def _code_doubt(needle: Needle, is_stated: bool, visible: Layer) -> Doubt | None:
    if " " in needle.text and _ORDINARY_WORD.search(needle.text):
        return Doubt("it holds ordinary words, which a SKU does not")
    if is_stated:
        return None
    labelled = _labelled_code().search(visible.joined.lower())
    if labelled and not _agrees(needle, labelled[1]):
        code = re.search(re.escape(labelled[1]), visible.joined, re.IGNORECASE)
        other = code[0] if code else labelled[1]
        return Doubt(f"no reader sees it, and the page labels {other} as the product's code", other)
    return None
