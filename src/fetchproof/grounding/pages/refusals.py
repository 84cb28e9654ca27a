"""Pages that refuse or fail. Whatever they hold, they support nothing."""

import re
from functools import cache

from fetchproof.grounding.folding import squash
from fetchproof.grounding.pages.page import HtmlPage, Page
from fetchproof.grounding.pages.tree import Node
from fetchproof.grounding.words import listed

_SHORT_PAGE = 1200
"""In letters and digits. A longer page may be an article about such things."""
_SOME_CONTENT = 30
_PRICE = re.compile(r"[$€£¥₹][\s\0]*\d|\d[\s\0]*[$€£¥₹]")
_TITLE_PARTS = re.compile(r"\s[-–—|·]\s|[|:!]")
_WORDS = re.compile(r"\w+")
_NOT_MODIFIED = 304
_ERROR_KEYS = frozenset(("error", "errors"))
_BESIDE_AN_ERROR = frozenset(("message", "code", "status", "success", "ok", "detail", "details", "query", "data"))


def refusal(page: Page) -> str | None:
    """What kind of page it is, if it is no evidence."""
    status = page.document.status
    if status and status >= 300 and status != _NOT_MODIFIED:
        return f"an error page (status {status})" if status >= 400 else f"a redirect (status {status})"
    if not isinstance(page, HtmlPage) and not page.main.flows:
        return "an error response" if _is_error_object(page) else None
    short = len(page.main.squashed) < _SHORT_PAGE
    headings = page.main_headings if isinstance(page, HtmlPage) else page.main.pieces[:1]
    refusing = [_refuses(text) for text in (page.title, *headings[:3]) if text]
    if short:
        refuses = any(refusing) or (len(headings) < 3 and _says_so(page))
    else:
        # A site's menus and footer make its error page long. One word, like "Blocked", may head an article.
        refuses = (
            len(headings) == 1 and refusing[-1] and (all(refusing) or " " in headings[0]) and not _is_an_article(page)
        )
    # A shop may sell a book called "Access Denied".
    sells = isinstance(page, HtmlPage) and any('"Product"' in source for _, source in page.linked_data)
    return "a block page or an error page" if refuses and not sells and not _lists_things(page) else None


@cache
def _phrases(name: str) -> frozenset[str]:
    return frozenset(map(squash, listed(name)))


@cache
def _headings() -> frozenset[str]:
    return frozenset(map(_gist, listed("refusal_heading"))) - {""}


def _gist(text: str) -> str:
    return "".join(word for word in _WORDS.findall(text.lower()) if word not in listed("refusal_filler"))


def _refuses(heading: str) -> bool:
    if not _gist(heading):
        return bool(re.search(r"error|\b[45]0\d\b", heading, re.IGNORECASE))
    return any(_gist(part) in _headings() for part in _TITLE_PARTS.split(heading[:200]))


def _lists_things(page: Page) -> bool:
    """A short table or list of articles may name an error without being one."""
    return isinstance(page, HtmlPage) and not _refuses(page.title) and len(page.tree.css("tr, article")) > 2


def _is_error_object(page: Page) -> bool:
    members = {node.tag.lower(): node for top in page.root.children[:1] for node in top.children[:20]}
    stated = any(next(members[key].texts(), None) for key in _ERROR_KEYS & members.keys())
    stated = stated or ("status" in members and members["status"].text.lower() in ("error", "fail"))
    others = [node for key, node in members.items() if key not in _ERROR_KEYS]
    return stated and all(
        not node.children and (node.tag.lower() in _BESIDE_AN_ERROR or len(others) < 3) for node in others
    )


def _says_so(page: Page) -> bool:
    layer = page.main
    starts = [start for phrase in _phrases("refusal_text") if (start := layer.squashed.find(phrase)) >= 0]
    nodes = (layer.place(layer.piece_at(layer.unsquash(start, start + 1)[0])).node for start in starts)
    return any(not _is_a_side_note(page, node) for node in nodes)


def _is_a_side_note(page: Page, node: Node) -> bool:
    """A page with content of its own may ask for JavaScript in a <noscript>, or guard a form with a captcha."""
    if note := node.within("noscript"):
        rest = len(page.main.squashed) - len(squash(note.full_text()))
        return rest >= _SOME_CONTENT or _shows_a_price(page) or (bool(page.heading) and rest > 0)
    form = node.within("form")
    return form is not None and bool(page.heading) and page.heading not in form.full_text() and _shows_a_price(page)


def _shows_a_price(page: Page) -> bool:
    return _PRICE.search(page.main.joined) is not None


def _is_an_article(page: Page) -> bool:
    return not isinstance(page, HtmlPage) or any(len(part.text()) > _SHORT_PAGE for part in page.tree.css("article"))
