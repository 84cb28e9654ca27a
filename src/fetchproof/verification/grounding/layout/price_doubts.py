"""On a single product's page, the signs that an amount is not what the product costs."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import islice

from fetchproof.replies.numbers import read_amount
from fetchproof.verification.grounding.layout.topic import Topic
from fetchproof.verification.grounding.pages.page import HtmlPage, Page
from fetchproof.verification.grounding.pages.tree import Node, fork
from fetchproof.verification.grounding.search.money import is_money, price_spans
from fetchproof.verification.grounding.search.needles import Hit
from fetchproof.verification.grounding.squashing import SEPARATOR, tidy
from fetchproof.verification.grounding.words import listed, mentions, name_words

_MOST_RIVALS = 12


def price_doubt(number: Decimal, hits: Sequence[Hit], topic: Topic) -> str | None:
    page = topic.page
    priced = [hit for hit in hits if is_money(hit) or _is_named_a_price(hit)]
    rivals = list(_other_prices(number, page))
    if not number and (rivals or not any(is_money(hit) and _is_named_a_price(hit) for hit in priced)):
        return "0 is what an extractor gives for a price that it did not find"
    if not priced:
        return "the page shows prices, and this number is not shown as one" if price_spans(page.main, 3) else None
    if all(map(_is_struck_out, priced)):
        return "it stands only as a former price"
    if rivals and all(_is_struck_out(hit) or _is_another_amount(hit) for hit in priced):
        return "it stands only as a former price, a saving, an instalment or a threshold"
    if not any(_is_in_a_price_box(hit, topic) for hit in priced) and _are_farther(priced, rivals, page):
        return "it stands only away from the product's heading, which has another price beside it"
    return None


def _other_prices(number: Decimal, page: Page) -> Iterator[Hit]:
    """The first few that the page offers as prices: alone in their text, or classed so."""
    layer = page.main
    for start, end in price_spans(layer, _MOST_RIVALS):
        amount = read_amount(layer.joined[start:end])
        if amount and amount.number and amount.number != number:
            hit = Hit(layer.place(layer.piece_at(start)), layer, start, end)
            is_offered = read_amount(tidy(hit.place.node.text)) or _is_named_a_price(hit)
            if is_offered and not _is_struck_out(hit) and not _is_another_amount(hit):
                yield hit


def _is_in_a_price_box(hit: Hit, topic: Topic) -> bool:
    """Marked as a present price, and in no card: a shop may put that anywhere on the page."""
    node = hit.place.node
    is_former = any(_is_former(above.attribute("class")) for above in islice(node.lineage(), 3))
    return _is_named_a_price(hit) and not is_former and topic.layout.unit(node) is None


def _are_farther(hits: Sequence[Hit], rivals: Sequence[Hit], page: Page) -> bool:
    if not (rivals and page.heading and isinstance(page, HtmlPage)) or any(h.place.origin != "text" for h in hits):
        return False
    heading = next(node for node in page.heading_nodes if node.full_text().strip())
    own, other = (min(len(fork(heading, hit.place.node)[0]) for hit in side) for side in (hits, rivals))
    return other < own


@cache
def _other_amount() -> re.Pattern[str]:
    phrases = "|".join(map(re.escape, sorted(listed("other_amount"))))
    return re.compile(rf"(?<!\w)(?:{phrases})[\s:.]*(?:[a-z]{{0,2}}[$€£¥₹]|[a-z]{{3}})?\s*\Z")


def _is_another_amount(hit: Hit) -> bool:
    before = hit.layer.joined[max(0, hit.start - 60) : hit.start] if hit.layer.flows else ""
    return _other_amount().search(before.replace(SEPARATOR, " ").lower()) is not None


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
