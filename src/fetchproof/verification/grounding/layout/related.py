"""The parts of a page that show other items than the one it is about."""

from fetchproof.verification.grounding.layout.relations import Layout
from fetchproof.verification.grounding.pages.page import HtmlPage, Page
from fetchproof.verification.grounding.pages.tree import HEADINGS, TEXT, Element, Node
from fetchproof.verification.grounding.words import listed, mentions, name_words

_HEADING_CLASSES = frozenset(("title", "heading", "header", "headline"))
_SIBLINGS_BACK = 24


class RelatedItems:
    def __init__(self, page: Page, layout: Layout) -> None:
        self._layout = layout
        self._marked: dict[Node, bool] = {page.root: False}
        headings = page.heading_nodes[:3] if isinstance(page, HtmlPage) else []
        # Whatever holds the main heading is the page's own, though it may be classed "accessories".
        for top in (*headings, *(node for node in page.root.children[:3] if node.tag == "body")):
            self._marked.update(dict.fromkeys(top.lineage(), False))
        self._own = set(self._marked)
        self._marked.update(dict.fromkeys(filter(None, map(_all_that_follows, headings)), False))

    def is_marked(self, node: Node) -> bool:
        """Whether a class, a key or a heading around the node says so."""
        unknown = []
        above: Node | None = node
        while above is not None and above not in self._marked:
            unknown.append(above)
            above = above.parent
        marked = above is not None and self._marked[above]
        for below in reversed(unknown):
            marked = self._marked[below] = marked or _is_named_so(below) or _follows_such_a_heading(below)
        return marked

    def is_in_a_teaser(self, node: Node) -> bool:
        """Whether it is in one of several cards that each lead to another page."""
        card = None if node.is_data else self._layout.unit(node)
        if not isinstance(card, Element) or card in self._own:
            return False
        links = [card.attribute("href"), *(link.attrs.get("href") or "" for link in card.raw.css("a[href]"))]
        return any(link and not link.startswith(("#", "?", "javascript:")) for link in links)


def _all_that_follows(heading: Node) -> Node | None:
    """The one element after a main heading. It is the page's own: a page may be a list of best sellers."""
    following = heading.parent.children[heading.index + 1 :] if heading.parent else []
    content = [node for node in following if node.tag not in ("footer", "nav", "script")]
    return content[0] if len(content) == 1 else None


def _is_named_so(node: Node) -> bool:
    if not isinstance(node, Element):
        return mentions(node.tag, "related")
    return node.tag != TEXT and mentions(f"{node.attribute('class')} {node.attribute('id')}", "related")


def _follows_such_a_heading(node: Node) -> bool:
    if not isinstance(node, Element) or node.tag == TEXT or node.parent is None:
        return False
    for before in reversed(node.parent.children[max(0, node.index - _SIBLINGS_BACK) : node.index]):
        if before.tag in HEADINGS or not _HEADING_CLASSES.isdisjoint(name_words(before.attribute("class"))):
            text = " ".join(before.full_text()[:400].lower().split())
            if before.tag != "h1" and len(text) < 70 and any(phrase in text for phrase in listed("related_heading")):
                return True
            if before.tag in HEADINGS[:2]:
                break
    return False
