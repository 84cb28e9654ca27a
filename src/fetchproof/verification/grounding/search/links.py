"""The links of a page that lead to a claimed URL."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from fetchproof.verification.grounding.pages.layer import Layer, Place
from fetchproof.verification.grounding.pages.page import Page
from fetchproof.verification.grounding.search.needles import Hit, Needle

_ORIGIN = re.compile(r"(?:[a-z]+:)?//(?:www\.)?([^/?#]*?)(?::80|:443)?(?=[/?#]|\Z)", re.IGNORECASE)
_UPWARDS = re.compile(r"(?:\.{0,2}/)*")
_MOST_SHARING_A_TAIL = 50


def url_key(url: str) -> str:
    """A URL without what does not change the page: scheme, fragment, escapes and a last slash."""
    url = url.strip().partition("#")[0]
    origin = _ORIGIN.match(url)
    return unquote(origin[1].lower() + url[origin.end() :] if origin else url).rstrip("/")


def _last_part(url: str) -> str:
    return unquote(url.partition("#")[0]).rstrip("/").rpartition("/")[2].rpartition("?")[2].lower().removeprefix("www.")


class LinkFinder:
    def __init__(self, needles: Iterable[Needle]) -> None:
        self._by_key: dict[str, list[Needle]] = defaultdict(list)
        self._by_tail: dict[str, list[Needle]] = defaultdict(list)
        self._last_parts = set()
        for needle in needles:
            if needle.is_link:
                self._by_key[key := url_key(needle.text)].append(needle)
                self._last_parts.add(_last_part(needle.text))
                for slash in list(re.finditer("/", key))[-12:]:
                    self._by_tail[key[slash.end() :]].append(needle)

    def may_hold(self, source: str) -> bool:
        return bool(self._by_key) and "/" in source

    def own_address(self, page: Page) -> Iterator[tuple[Needle, Hit]]:
        for url in dict.fromkeys((page.document.url, page.address)) if self._by_key else ():
            place = Place(page.root, -1, "link", "the page's URL")
            for needle in self._by_key.get(url_key(url), ()):
                yield needle, Hit(place, Layer([url], [place].__getitem__, flows=False), 0, len(url))

    def hits(self, layer: Layer, page: Page) -> Iterator[tuple[Needle, Hit]]:
        if not self._by_key or layer.flows:
            return
        offset = 0
        for number, piece in enumerate(layer.pieces):
            # A srcset lists several links, each followed by a width.
            for link in (part.rstrip(",") for part in piece.split()) if " " in piece[:2000] else (piece,):
                if _last_part(link) in self._last_parts:
                    place = layer.place(number)
                    if place.origin == "link" or "/" in link or "." in link:
                        hit = Hit(place, layer, offset, offset + len(piece))
                        yield from ((needle, hit) for needle in self._led_to(link, page))
            offset += len(piece) + 1

    def _led_to(self, link: str, page: Page) -> list[Needle]:
        found = self._by_key.get(url_key(page.absolute(link)), []) + self._by_key.get(url_key(link), [])
        if found or not page.base.startswith("file:") or _ORIGIN.match(link):
            return list(dict.fromkeys(found))
        # A saved page that does not state its address: only the part of the URL that the link spells can be checked.
        tail = url_key(_UPWARDS.sub("", link, count=1))
        sharing = self._by_tail.get(tail, [])[:_MOST_SHARING_A_TAIL]
        return [n for n in sharing if not link.startswith("/") or url_key(n.text).partition("/")[2] == tail]
