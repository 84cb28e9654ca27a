"""A page about one thing: which record that is, and which of its values the page itself puts in doubt."""

from collections.abc import Sequence
from functools import cached_property

from fetchproof.answers.numbers import read_amount, readings
from fetchproof.grounding.claims.structure import Leaf, Record
from fetchproof.grounding.folding import squash, tidy
from fetchproof.grounding.layout.declared import Declared, declared_values
from fetchproof.grounding.layout.related import RelatedItems
from fetchproof.grounding.layout.relations import Layout
from fetchproof.grounding.pages.page import HtmlPage, Page
from fetchproof.grounding.search.needles import Hit, Needle
from fetchproof.grounding.words import listed, name_words


class Subject:
    def __init__(self, page: Page, layout: Layout) -> None:
        self._page, self._layout = page, layout

    @cached_property
    def related(self) -> RelatedItems:
        return RelatedItems(self._page, self._layout)

    @cached_property
    def declared(self) -> dict[str, list[Declared]]:
        return declared_values(self._page, self.related)

    def is_about(self, record: Record, anchors: Sequence[Hit]) -> bool:
        """`anchors` are the places where the record's anchor stands."""
        if record.anchor is None or record.anchor.needle is None:
            return record.is_lone
        if any(hit.place.node is self._page.root for hit in anchors):
            return True
        name = record.anchor.needle.squashed
        if anchors and name and self._is_headed(name, anchors):
            return True
        if not record.is_lone or record.is_named:
            return False
        return bool(self.declared)

    def _is_headed(self, name: str, anchors: Sequence[Hit]) -> bool:
        page = self._page
        if not isinstance(page, HtmlPage):
            return squash(page.heading) == name
        shown = [hit for hit in anchors[:12] if hit.place.origin == "text"]
        for hit in shown:
            if (heading := hit.place.node.within("h1")) and (
                hit.exact or 3 * len(name) > 2 * len(squash(heading.full_text()))
            ):
                return len(page.main_headings) < 3 and (bool(page.heading) or not self._layout.unit(hit.place.node))
        titled = any(hit.exact and hit.place.node.within("title") for hit in shown)
        return (
            titled
            and 3 * len(name) > len(squash(page.title))
            and not any(self._layout.unit(h.place.node) for h in shown)
        )

    def contradiction(self, leaf: Leaf, hits: Sequence[Hit]) -> tuple[str, str] | None:
        """Why the page's structured data speaks against a value that stands on the page, and what it gives."""
        needle = leaf.needle
        name = declared_name(leaf.key)
        if needle is None or leaf.in_list or name is None:
            return None
        stated = [found.text for found in self.declared.get(name, ())]
        if name == "price":
            stated = [text for text in stated if (amount := read_amount(text)) and amount.number]
        if not stated or any(_agrees(needle, text) for text in stated):
            return None
        return f"the page's structured data gives {tidy(stated[0])[:80]} as the {name}", stated[0]


def declared_name(key: str) -> str | None:
    """The property of a product that a field stands for. An old price or a unit price is not the price."""
    words = name_words(key)
    if words & (listed("price") - {"amount"}) and words <= listed("price") | listed("plain_price"):
        return "price"
    plain = words - {"product", "item"}
    return next((name for name in ("sku", "mpn", "gtin", "brand") if plain == {name}), None)


def _agrees(needle: Needle, stated: str) -> bool:
    if needle.number is not None and (amount := read_amount(stated)):
        return needle.number in (amount.number, *readings(stated)) or abs(needle.number - amount.number) * 100 < 1
    claimed, given = squash(needle.text).lstrip("0"), squash(stated).lstrip("0")
    return claimed in given or given in claimed
