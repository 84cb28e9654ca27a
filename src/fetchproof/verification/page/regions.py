"""Where in a page a place is, and whether a reader sees it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import islice
from typing import Literal, TypeVar

from ahocorasick_rs import AhoCorasick

from fetchproof.values.dates import Date
from fetchproof.values.money import Money
from fetchproof.verification.page.model import Page
from fetchproof.verification.page.records import signature
from fetchproof.verification.page.tree import HEADINGS, ITEM, Node, Place, Span
from fetchproof.verification.vocabulary import has_word, listed, stems_of

Region = Literal["related", "comments", "chrome"]
_Trait = TypeVar("_Trait")

_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_STRIKING = re.compile(r"line-through")
_HIDING_CLASSES = frozenset(("hidden", "hide", "d-none", "is-hidden", "u-hidden", "invisible", "displaynone"))
_SHOWN_WHEN_WIDE = re.compile(r"\bd-(?:sm|md|lg|xl)-(?!none)|\b(?:sm|md|lg|xl):(?:block|flex|inline|grid|table)")
_SIMPLE_SELECTOR = re.compile(r"\w*([.#][\w-]+)")
_LONGEST_CARD = 600
_LONGEST_HEADING = 80


@cache
def _related_phrases() -> AhoCorasick:
    return AhoCorasick(sorted(listed("related_heading")))


class Regions:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._regions: dict[Node, Region | None] = {}
        self._hidden: dict[Node, bool] = {}
        self._cards: dict[Node, bool] = {}

    @cached_property
    def heading(self) -> Node | None:
        """What the page is about. Of several main headings, the one that the title repeats."""
        title = stems_of(self._page.title)
        shown = [node for node in self._page.headings if not node.within("nav", "footer")]
        return max(shown, key=lambda node: len(stems_of(self._page.text_of(node)[:200]) & title), default=None)

    def _holds_heading(self, node: Node) -> bool:
        return bool(self.heading and node.element and node.start <= self.heading.start < node.end)

    def region(self, place: Place) -> Region | None:
        """None for the main content. A card that leads to another page is among the related items."""
        if any(start <= place.position < end for start, end in self._related_spans):
            return "related"
        region = _inherited(place.node, self._regions, self._own_region)
        return region or ("related" if _inherited(place.node, self._cards, self._is_card) else None)

    def _own_region(self, node: Node) -> Region | None:
        if node.tag in ("html", "body", "head", "main") or self._holds_heading(node):
            return None
        if node.element is None:
            names = node.tag if node.children else ""
            return _named_region(names) if node.children and node.children[0].tag in (ITEM, "@type") else None
        if node.tag in ("nav", "footer", "header") and not node.within("article", "main"):
            return "chrome"
        names = f"{node.attribute('class')} {node.attribute('id')} {node.attribute('itemprop')}"
        region = _named_region(names)
        is_short = node.end - node.start < _LONGEST_HEADING and not node.attribute("itemprop")
        figures = (
            self._page.values(self._page.main, (node.start, node.end)) if region == "comments" and is_short else []
        )
        if figures and not any(isinstance(shown.readings[0], Date) for shown in figures):
            return None  # The rating's summary, or a count of comments.
        if region == "related" and len(self._page.main.pieces_in((node.start, node.end))) < 3 and not node.select("a"):
            return None  # A row such as "Recommended age".
        # Without a main heading, a list that is called "best sellers" may be the page's whole content.
        return region if 2 * (node.end - node.start) < self._page.main.length or self.heading else None

    def _is_card(self, node: Node) -> bool:
        if not (self.heading and node.element and node.parent) or node.end - node.start > 3 * _LONGEST_CARD:
            return False
        if (
            self._holds_heading(node)
            or len(self._page.main.pieces_in((node.start, node.end))) < 2
            or not self._leads_elsewhere(node)
        ):
            return False
        if len(self._page.main.text[node.start : node.end].replace("\n", "")) > _LONGEST_CARD:
            return False
        kin = [other for other in node.parent.children[:40] if signature(other) == signature(node)]
        return node.tag == "aside" or sum(map(self._leads_elsewhere, kin[:3])) > 1

    def _leads_elsewhere(self, card: Node) -> bool:
        """It names, pictures or prices something, and links to that thing's page."""
        links = [link for link in card.select("a") if link.attribute("href")[:1] not in "#?"]
        is_pictured = bool(links) and (card.tag == "aside" or card.select("img") or self._is_priced(card, links[0]))
        return card.tag not in ("tr", "table", "tbody") and any(
            link.within(*HEADINGS)
            or link.select(", ".join(HEADINGS))
            or (is_pictured and " " in self._page.text_of(link) and link.start - card.start < _LONGEST_HEADING)
            for link in links
        )

    def _is_priced(self, card: Node, link: Node) -> bool:
        """After a price of the page's own. Without one, these are its sizes or formats."""
        main, start = self._page.main, self.heading.start if self.heading else 0
        own = start, min(card.parent.start if card.parent else 0, start + _LONGEST_CARD)
        amounts = (self._page.values(main, span) for span in ((card.start, card.end), own))
        is_first = not main.text[card.start : link.start].strip()
        return is_first and all(any(isinstance(one.readings[0], Money) for one in found) for found in amounts)

    @cached_property
    def _related_spans(self) -> list[Span]:
        main, spans = self._page.main, []
        for _, start, end in [] if main.is_data else _related_phrases().find_matches_as_indexes(main.squashed):
            line = main.unsquashed(start, end).line
            heading = line.node.within(*HEADINGS[1:]) or (
                line.node if "title" in line.node.attribute("class") else None
            )
            if heading is None or len(line.text) > _LONGEST_HEADING or line.node.within("a", "button", "label", "h1"):
                continue
            section = next((n for n in heading.lineage() if main.text[line.end : n.end].strip()), self._page.root)
            peers = self._page.elements(heading.tag) if heading.tag in HEADINGS else section.children
            later = (n.start for n in peers if n.start > line.end and signature(n) == signature(heading))
            # The items are the next block, or a run of like ones. What follows them is the page's again.
            blocks = [n for n in section.children if n.start >= line.end and len(main.pieces_in((n.start, n.end))) > 1]
            run = [n for n in blocks if signature(n) == signature(blocks[0])]
            span = line.end, min(next(later, section.end), run[-1].end if run else section.end)
            # Where a script loads the items, the page's own text follows their heading.
            links = sum(span[0] <= link.start < span[1] for link in section.select("a"))
            has_items = len(main.pieces_in(span)) > 1 and span[1] - span[0] < (links + 1) * _LONGEST_CARD
            if self.heading and not span[0] <= self.heading.start < span[1] and has_items:
                spans.append(span)
        return spans

    def is_hidden(self, place: Place) -> bool:
        return place.layer.origin == "main" and _inherited(place.node, self._hidden, self._hides)

    def _hides(self, node: Node) -> bool:
        # A script shows whatever holds the page's main content.
        if not node.element or node.tag in ("html", "body") or self._holds_heading(node):
            return False
        if node.tag in ("x-template", "head") or "hidden" in node.attributes:
            return True
        if self._chosen_beside(node):
            return True
        classes = node.attribute("class")
        if not _HIDING_CLASSES.isdisjoint(classes.split()) and not _SHOWN_WHEN_WIDE.search(classes):
            return True
        return self._is_styled(node, _HIDING, self._hiding)

    def chosen_instead(self, node: Node) -> Node | None:
        """The selected option, if the node is in another of the same choice."""
        return next(filter(None, map(self._chosen_beside, islice(node.lineage(), 4))), None)

    @cached_property
    def _radios(self) -> dict[Node, list[Node]]:
        """The radio buttons that each element holds. An element with only one is its option."""
        held = defaultdict(list)
        for radio in self._page.elements("input[type=radio]"):
            for holder in islice(radio.lineage(), 1, 4):
                held[holder].append(radio)
        return held

    def _chosen_beside(self, node: Node) -> Node | None:
        if len(own := self._radios.get(node, [])) == 1 and "checked" not in own[0].attributes:
            name = own[0].attribute("name")
            kin = (other for other in (node.parent.children if node.parent else ()) if other in self._radios)
            return next(
                (
                    other
                    for other in kin
                    if any(r.attribute("name") == name and "checked" in r.attributes for r in self._radios[other])
                ),
                None,
            )
        options = node.parent.children[:500] if node.parent and _is_chosen(node) is False else ()
        # A choice that is yet to be made has its prompt selected.
        return next(
            (one for one in options if _is_chosen(one) and one.attributes.get("value", "-") not in ("", None)), None
        )

    def is_struck(self, place: Place) -> bool:
        return place.layer.origin == "main" and any(
            node.tag in ("del", "s", "strike") or self._is_styled(node, _STRIKING, self._striking)
            for node in place.node.lineage()
            if node.element and node.end - node.start < _LONGEST_CARD
        )

    def _is_styled(self, node: Node, style: re.Pattern[str], selectors: set[str]) -> bool:
        if style.search(node.attribute("style")):
            return True
        names = [f"#{node.attribute('id')}", *(f".{name}" for name in node.attribute("class").split())]
        # Another rule for the same name may undo it.
        return any(name in selectors and len(re.findall(rf"{name}(?![\w-])", self._css)) == 1 for name in names)

    @cached_property
    def _css(self) -> str:
        return "\n".join(node.source for node in self._page.elements("style"))

    @cached_property
    def _hiding(self) -> set[str]:
        return set(_selectors(self._css, _HIDING))

    @cached_property
    def _striking(self) -> set[str]:
        return set(_selectors(self._css, _STRIKING))


def _is_chosen(node: Node) -> bool | None:
    """None for what is no option. A tab is none: the tabs that are not open speak of the same thing."""
    if node.tag == "option":
        return "selected" in node.attributes
    states = [node.attributes.get(name) for name in ("aria-checked", "aria-pressed", "aria-selected")]
    is_option = any(states) and node.attribute("role") in ("", "radio", "option")
    return "true" in states if is_option else None


def _named_region(names: str) -> Region | None:
    regions: tuple[Region, ...] = ("related", "comments", "chrome")
    return next((region for region in regions if has_word(names, region)), None)


def _inherited(node: Node, known: dict[Node, _Trait], own: Callable[[Node], _Trait]) -> _Trait:
    """The trait of the outermost ancestor that has one."""
    path = []
    for above in node.lineage():
        if above in known:
            break
        path.append(above)
    for step in reversed(path):
        known[step] = (step.parent and known[step.parent]) or own(step)
    return known[node]


def _selectors(css: str, style: re.Pattern[str]) -> Iterator[str]:
    """The lone classes and ids that get the style at every width."""
    depth = counted = 0
    for found in style.finditer(css):
        depth += css.count("{", counted, found.start()) - css.count("}", counted, found.start())
        counted = found.start()
        if depth == 1:
            opening = css.rfind("{", 0, counted)
            for selector in css[css.rfind("}", 0, opening) + 1 : opening].split(","):
                if simple := _SIMPLE_SELECTOR.fullmatch(selector.strip()):
                    yield simple[1]
