"""Fingerprints that tie a list's cards to their detail pages after both have left memory."""

from itertools import islice

from fetchproof.grounding.folding import SEPARATOR, squash
from fetchproof.grounding.layout.likeness import label, previous_text, same_kind
from fetchproof.grounding.pages.page import HtmlPage, Page
from fetchproof.grounding.pages.tree import Element, Node, fork
from fetchproof.grounding.search.links import url_key
from fetchproof.grounding.sightings import Cards

_MOST_CARDS = 2000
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


def card_slot(card: Node, node: Node) -> int:
    steps = [(step.tag, step.classes or step.nth) for step in fork(card, node)[1]]
    return hash((card.tag, card.classes or len(card.children), *steps))
