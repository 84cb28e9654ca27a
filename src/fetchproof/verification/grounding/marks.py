"""Fingerprints that tie a list's cards to their detail pages after both have left memory."""

import re
from functools import cached_property
from itertools import islice

from fetchproof.verification.grounding.layout.likeness import label, pattern, previous_text, same_kind
from fetchproof.verification.grounding.pages.page import HtmlPage, Page
from fetchproof.verification.grounding.pages.tree import Element, Node, fork
from fetchproof.verification.grounding.search.links import url_key
from fetchproof.verification.grounding.sightings import Cards
from fetchproof.verification.grounding.squashing import SEPARATOR, squash

_MOST_CARDS = 2000
_DIGIT = re.compile(r"\d")
_MOST_FIGURES = 60
_MOST_TEXTS = 12
_LONGEST_LABEL = 30


class Marks:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._cards: dict[Node, frozenset[int]] = {}
        self._lists: dict[Node, frozenset[int]] = {}

    def cards(self, card: Node) -> Cards:
        holder = card.parent or card
        if holder not in self._lists:
            # In a grid, the cards are spread over rows.
            rows = (
                [row for row in holder.parent.children[:_MOST_CARDS] if same_kind(row, holder)] if holder.parent else []
            )
            fellows = (other for row in rows or [holder] for other in row.children if same_kind(other, card))
            listed = frozenset[int]().union(*map(self._of, islice(fellows, _MOST_CARDS)))
            self._lists.update(dict.fromkeys([holder, *rows], listed))
        slots = frozenset(card_slot(card, text) for text in islice(card.texts(), 4 * _MOST_TEXTS))
        return Cards(self._of(card), self._lists[holder], slots)

    def _of(self, card: Node) -> frozenset[int]:
        if card not in self._cards:
            texts = [node.text for node in islice(card.texts(), _MOST_TEXTS)]
            if isinstance(card, Element):
                links = [link.attrs.get("href") or "" for link in card.raw.css("a[href]")[:_MOST_TEXTS]]
            else:
                links = [text for text in texts if "/" in text]
            keys = [url_key(self._page.absolute(link)) for link in set(links) if not link.startswith("#")]
            self._cards[card] = frozenset(map(hash, filter(None, (*keys, *map(squash, texts)))))
        return self._cards[card]

    @cached_property
    def page_slots(self) -> frozenset[int]:
        layer = self._page.main
        figures = islice((at for at, piece in enumerate(layer.pieces) if _DIGIT.search(piece)), _MOST_FIGURES)
        return frozenset(filter(None, (page_slot(layer.place(at).node) for at in figures)))

    def slots(self) -> frozenset[int]:
        """The classes, labels and keys of the page: what `slot` gives for any of its values."""
        page = self._page
        if not isinstance(page, HtmlPage):
            return frozenset(hash(node.tag) for node in islice(page.root.descendants(), 2000))
        classes = {raw.attrs.get("class") for raw in page.tree.css("[class], [id]")[:3000]}
        labels = {squash(text.partition(":")[0]) for text in page.main.joined.split(SEPARATOR)[:6000]}
        return frozenset(map(hash, classes | {text for text in labels if len(text) < _LONGEST_LABEL}))


def slot(node: Node) -> tuple[int, ...]:
    """What marks a value's place in its page's template."""
    if node.is_data:
        return (hash(node.tag),) if node.tag[0] not in "#[" else ()
    before = previous_text(node) if node.within("td") else None
    named = squash(label(node) or (before.text if before else ""))
    classes = node.parent.attribute("class") if node.parent else ""
    return (hash(named),) if named else (hash(classes),) if classes else ()


def page_slot(node: Node) -> int | None:
    """Equal for the figures that two pages of one template show in one place."""
    if node.is_data or "9" not in (marks := pattern(node.text.strip())):
        return None
    words = tuple(word for word in node.text[:200].split() if not _DIGIT.search(word))
    return hash((marks, words, *((above.tag, above.classes, above.nth) for above in node.lineage())))


def card_slot(card: Node, node: Node) -> int:
    steps = [(step.tag, step.classes or step.nth) for step in fork(card, node)[1]]
    return hash((card.tag, card.classes or len(card.children), *steps))
