"""Pages that refuse or fail. Whatever they hold, they support nothing."""

import re
from functools import cache

from fetchproof.verification.grounding.pages.data import without_markup
from fetchproof.verification.grounding.pages.page import HtmlPage, Page
from fetchproof.verification.grounding.pages.tree import Node
from fetchproof.verification.grounding.squashing import squash
from fetchproof.verification.grounding.words import listed

_SHORT_PAGE = 1200
"""In letters and digits. A longer page may be an article about such things."""
_PRICE = re.compile(r"[$€£¥₹][\s\0]*\d|\d[\s\0]*[$€£¥₹]")
_NOSCRIPT = re.compile(r"<noscript\b[^<>]*>(.*?)(?:</noscript>|\Z)", re.IGNORECASE | re.DOTALL)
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
    side_notes = _side_notes(page) if short else ""
    headings = [text for text in headings if squash(text) not in side_notes]
    refusing = [_refuses(text) for text in (page.title, *headings[:3]) if text]
    if short:
        refuses = any(refusing) or (len(headings) < 3 and _says_so(page, side_notes))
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


def _side_notes(page: Page) -> str:
    """What a page that has other content tells only browsers without JavaScript, squashed."""
    # A parser moves such text out of a <noscript> in the head, so the source is searched.
    found = _NOSCRIPT.findall(page.markup) if isinstance(page, HtmlPage) else []
    notes = squash(without_markup(" ".join(found)))
    return notes if len(notes) < len(page.main.squashed) else ""


def _says_so(page: Page, side_notes: str) -> bool:
    layer = page.main
    phrases = (phrase for phrase in _phrases("refusal_text") if phrase not in side_notes)
    starts = [start for phrase in phrases if (start := layer.squashed.find(phrase)) >= 0]
    nodes = (layer.place(layer.piece_at(layer.unsquash(start, start + 1)[0])).node for start in starts)
    return any(not _guards_only_a_form(page, node) for node in nodes)


def _guards_only_a_form(page: Page, node: Node) -> bool:
    """A product's page may put a captcha on its form for reviews."""
    form = node.within("form")
    return form is not None and page.heading not in form.full_text() and _PRICE.search(page.main.joined) is not None


def _is_an_article(page: Page) -> bool:
    return not isinstance(page, HtmlPage) or any(len(part.text()) > _SHORT_PAGE for part in page.tree.css("article"))
