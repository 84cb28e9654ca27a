"""Pages that refuse or fail, which support nothing, and pages that say that they found nothing."""

import re
from functools import cache

from fetchproof.values.money import SIGN
from fetchproof.verification.page.model import Page
from fetchproof.verification.page.tree import Place
from fetchproof.verification.squashing import squash
from fetchproof.verification.vocabulary import entries, listed, words_of

_MOST_PROSE = 600
"""In characters outside links. A page that refuses explains itself in a few lines, even within its site's menus."""
_SHORTEST_SENTENCE = 40
_SHORT_PAGE = 1200
_TITLE_PARTS = re.compile(r"\s[-–—|·]\s|[|:!]")
_PRICE = re.compile(rf"{SIGN} ?\d|\d ?{SIGN}")
_NOT_MODIFIED = 304
_BESIDE_AN_ERROR = frozenset(("message", "code", "status", "success", "ok", "detail", "details", "query", "data"))
_EMPTY_DATA = re.compile(
    r'\s*(?:\[\s*\]|\{[^\[]{0,500}"(?:results|items|hits|data|products|records)"\s*:\s*\[\s*\][^\[]*\})\s*'
)


def refusal(page: Page) -> str | None:
    """What kind of page it is, if it is no evidence."""
    status = page.document.status
    if status and status >= 300 and status != _NOT_MODIFIED:
        return f"an error page (status {status})" if status >= 400 else f"a redirect (status {status})"
    if page.main.is_data:
        return "an error response" if _is_error_object(page) else None
    shown = [node for node in page.headings if not node.within("noscript")]
    headings = list(map(page.text_of, shown)) if page.document.media != "text" else page.main.pieces[:1]
    is_headed = len(headings) < 3 and any(map(_refuses, headings or [page.title]))
    is_short = len(page.main.squashed) < _SHORT_PAGE
    says_so = is_short and len(headings) < 3 and _says_so(page)
    if not (is_headed or says_so or (is_short and _refuses(page.title))):
        return None
    return None if _has_content(page, says_so=says_so) else "a block page or an error page"


@cache
def _headings() -> frozenset[str]:
    return frozenset(map(_gist, entries("refusal_heading")))


def _gist(text: str) -> str:
    return "".join(word for word in words_of(text.lower()) if word not in listed("refusal_filler"))


def _refuses(heading: str) -> bool:
    if not _gist(heading[:200]):
        return bool(re.search(r"error|\b[45]0\d\b", heading, re.IGNORECASE))
    return any(_gist(part) in _headings() for part in _TITLE_PARTS.split(heading[:200]))


def _says_so(page: Page) -> bool:
    main = page.main
    places = (place for phrase in listed("refusal_text") for place in main.occurrences(phrase, (0, main.length)))
    return any(not _is_a_side_note(page, place) for place in places)


def _is_a_side_note(page: Page, place: Place) -> bool:
    """A page with other content may put a captcha on one form, or ask for JavaScript."""
    if place.node.within("form"):
        return _PRICE.search(page.main.text) is not None
    return len(page.main.pieces) > 1 and bool(place.node.within("noscript") or page.elements("noscript"))


def _has_content(page: Page, *, says_so: bool) -> bool:
    """An article, a book on sale or a list may be called "Access Denied"."""
    main = page.main
    if any(
        piece in ("Product", "Book", "Movie", "Recipe") or piece.endswith("Article") for piece in page.metadata.pieces
    ):
        return True
    if len(page.elements("tr")) + len(page.elements("article")) > 2 and not _refuses(page.title):
        return True
    if says_so and len(page.elements("p")) < 5:
        return False
    sentences = (main.piece(at) for at, piece in enumerate(main.pieces) if len(piece) >= _SHORTEST_SENTENCE)
    prose = [place.text for place in sentences if not place.node.within("a", "nav", "footer", "aside")]
    is_signed = bool(page.elements("time")) or any(re.match(r"(?i)by\b", piece) for piece in main.pieces)
    is_priced = _PRICE.search(main.text) is not None and not listed("buy").isdisjoint(map(squash, main.pieces))
    return (
        sum(map(len, prose)) > _MOST_PROSE * (2 if says_so else 1)
        or is_priced
        or (is_signed and len(page.elements("p")) > 2)
    )


def _is_error_object(page: Page) -> bool:
    members = {node.tag.lower(): node for top in page.root.children[:1] for node in top.children[:20]}
    errors = [page.text_of(members.pop(key)) for key in ("error", "errors") if key in members]
    status = page.text_of(members["status"]).lower() if "status" in members else ""
    is_stated = any(error not in ("", "false", "0") for error in errors) or status in ("error", "fail")
    return is_stated and all(
        not node.children and (key in _BESIDE_AN_ERROR or len(members) < 3) for key, node in members.items()
    )


def says_no_results(page: Page) -> Place | None:
    """Where the page says that a search or a list is empty."""
    main = page.main
    if main.is_data:
        return Place(main, 0, 0) if _EMPTY_DATA.fullmatch(page.document.text[:2000]) else None
    places = (place for phrase in sorted(listed("no_results")) for place in main.occurrences(phrase, (0, main.length)))
    starting = (
        place
        for place in places
        if not main.text[place.start - 1 : place.start + 1].replace(",", "0").replace(".", "0").isalnum()
    )
    return next((place for place in starting if not place.node.within("x-template")), None)
