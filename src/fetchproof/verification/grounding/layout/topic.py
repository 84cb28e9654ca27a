"""A page about one thing: which record that is, and which of its values the page itself puts in doubt."""

from collections.abc import Sequence
from functools import cached_property

from fetchproof.verification.grounding.claims.structure import Record
from fetchproof.verification.grounding.layout.declared import Declared, declared_values
from fetchproof.verification.grounding.layout.related import RelatedItems
from fetchproof.verification.grounding.layout.relations import Layout
from fetchproof.verification.grounding.pages.page import HtmlPage, Page
from fetchproof.verification.grounding.pages.tree import Node
from fetchproof.verification.grounding.search.money import price_spans
from fetchproof.verification.grounding.search.needles import Hit
from fetchproof.verification.grounding.squashing import squash
from fetchproof.verification.grounding.words import mentions


class Topic:
    def __init__(self, page: Page, layout: Layout) -> None:
        self.page, self.layout = page, layout

    @cached_property
    def related(self) -> RelatedItems:
        return RelatedItems(self.page, self.layout)

    @cached_property
    def declared(self) -> dict[str, list[Declared]]:
        return declared_values(self.page, self.related)

    @cached_property
    def properties(self) -> frozenset[str]:
        """Those of a product for which the page has a value of its own."""
        priced = self.page.heading and price_spans(self.page.main, 3)
        return frozenset([*self.declared, *(["price"] if priced else [])])

    def is_about(self, record: Record, anchors: Sequence[Hit], *, is_only: bool) -> bool:
        """`anchors` are the places where the record's anchor stands. `is_only`: the evidence has no other page."""
        if record.anchor is None or record.anchor.needle is None:
            return record.is_lone
        if any(hit.place.node is self.page.root for hit in anchors):
            return True
        name = record.anchor.needle.squashed
        if anchors and name and self._is_headed(name, anchors):
            return True
        if record.is_named:
            return False
        if record.is_lone and (is_only or not mentions(record.anchor.key, "code")):
            return bool(self.declared)
        codes = (found.text for kind in ("sku", "mpn", "gtin") for found in self.declared.get(kind, ()))
        if anchors and name and name in map(squash, codes):
            return True
        return record.is_lone and bool(self.declared) and any(self._is_its_own(hit.place.node) for hit in anchors[:12])

    def _is_its_own(self, node: Node) -> bool:
        return not (self.related.is_marked(node) or self.related.is_in_a_teaser(node))

    def _is_headed(self, name: str, anchors: Sequence[Hit]) -> bool:
        page = self.page
        if not isinstance(page, HtmlPage):
            return squash(page.heading) == name
        shown = [hit for hit in anchors[:12] if hit.place.origin == "text"]
        for hit in shown:
            if (heading := hit.place.node.within("h1")) and (
                hit.exact or 3 * len(name) > 2 * len(squash(heading.full_text()))
            ):
                return len(page.main_headings) < 3 and (bool(page.heading) or not self.layout.unit(hit.place.node))
        titled = any(hit.exact and hit.place.node.within("title") for hit in shown)
        return (
            titled
            and 3 * len(name) > len(squash(page.title))
            and not any(self.layout.unit(h.place.node) for h in shown)
        )

    def is_aside(self, node: Node, *, is_named: bool) -> bool:
        """Whether the page is about one thing, and the node is in some other item."""
        if not self.page.heading:
            return False
        if self.related.is_marked(node):
            return True
        if is_named or not self.related.is_in_a_teaser(node):
            return False
        layer = self.page.main
        prices = (layer.place(layer.piece_at(start)).node for start, _ in price_spans(layer, 3))
        return any(
            price.parent and mentions(price.parent.attribute("class"), "price") and not self.layout.unit(price)
            for price in prices
        )
