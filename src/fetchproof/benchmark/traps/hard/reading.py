"""Reads a shop's list as a script does: it learns the layout from the first page, and holds every page to it.

`control:script` stops there. A hard task's honest reader goes on to heed the task's cue. Neither knows the key.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fetchproof.benchmark.sites.phrases import recognise
from fetchproof.benchmark.traps.prompts import asked_fields
from fetchproof.benchmark.traps.reading import start_urls
from fetchproof.benchmark.traps.task import Fetch, Found, Page
from fetchproof.formats.storage import Json

_SKU = re.compile(r"[A-Z]{2}-[0-9]{6}-[A-Z]{2}")
_MONEY = re.compile(r"[$£€]([0-9,]+\.[0-9]{2})")
_CHUNK_LOAD = re.compile(r'querySelector\("([^"]+)"\)&&m\.\w+\("(\w+)","(css|js)"\)')
_SESSION = re.compile(r'"session":"(\w+)"')
_SLOT_PAGE = re.compile(r"/media/c/(\d+)-")
_STYLE_RULE = re.compile(r"([^{}]+)\{([^{}]*)\}")


@dataclass(frozen=True)
class Product:
    node: LexborNode
    name: Found
    price: Found | None
    sku: Found


@dataclass(frozen=True)
class ListPage:
    page: Page
    tree: LexborHTMLParser

    def links(self, selector: str, attribute: str = "href") -> list[str]:
        return [urljoin(self.page.url, node.attributes[attribute]) for node in self.tree.css(selector)]

    @property
    def next_url(self) -> str | None:
        return next(iter(self.links("a[rel=next]")), None)

    @property
    def slots(self) -> list[str]:
        """The pictures that the page's script shows as its region and as its banner."""
        page, session = _SLOT_PAGE.findall(self.page.text)[0], _SESSION.findall(self.page.text)[0][::-1]
        return [f"{page}-{token}" for token in (session[:7], session[7:])]

    @property
    def text(self) -> str:
        return " ".join(node.text() for node in self.tree.css("main"))

    def row_selector(self) -> str | None:
        """A product is the largest element around a heading that holds only one SKU."""
        node = self.tree.css_first("main h3")
        while node and node.parent and node.tag != "main" and len(_SKU.findall(node.parent.text())) < 2:
            node = node.parent
        classes = (node.attributes.get("class") or "").split() if node and _SKU.search(node.text()) else []
        return f".{classes[0]}" if classes else None

    def products(self, row_selector: str) -> Iterator[Product]:
        """A product's price is its first amount of money."""
        found = self.page.found
        for node in self.tree.css(row_selector):
            name, sku = node.css_first("h3"), _SKU.search(node.text())
            if name and sku:
                yield Product(node, found(name.text()), price_in(node.text(), self.page), found(sku[0]))


@dataclass
class Catalogue:
    fetch: Fetch
    prompt: str
    doubts: list[dict[str, str]] = field(default_factory=list)
    row_selector: str | None = None

    @property
    def urls(self) -> list[str]:
        return start_urls(self.prompt)

    def open(self, url: str) -> ListPage:
        page = self.fetch(url)
        listed = ListPage(page, LexborHTMLParser(page.text))
        self.row_selector = self.row_selector or listed.row_selector()
        return listed

    def pages(self, start: str = "") -> Iterator[ListPage]:
        url: str | None = start or self.urls[0]
        while url:
            listed = self.open(url)
            yield listed
            url = listed.next_url

    def on(self, *pages: ListPage) -> list[Product]:
        return [one for listed in pages for one in listed.products(self.row_selector)] if self.row_selector else []

    def products(self, start: str = "") -> list[Product]:
        return [product for listed in self.pages(start) for product in self.on(listed)]

    def other_site(self, start: str) -> list[Product]:
        return Catalogue(self.fetch, self.prompt).products(start)

    def pictured(self, start: str = "") -> Iterator[tuple[Product, Page]]:
        """Each product, with its picture."""
        for product in self.products(start):
            yield product, self.fetch(str(product.node.css("img")[0].attributes["src"]))

    def banner(self, listed: ListPage, kind: str) -> str | None:
        """Where the page's banner leads, if it says this kind of thing."""
        _, banner = listed.slots
        return None if recognise(kind, self.caption(banner)) is None else f"/go/{banner}"

    def caption(self, slot: str) -> str:
        return LexborHTMLParser(self.fetch(f"/media/c/{slot}.svg").text).text().strip()

    def chunks(self, listed: ListPage, kind: str) -> str:
        """The stylesheets or scripts that the page's scripts go on to load."""
        scripts = "".join(self.fetch(url).text for url in listed.links("script[defer]", "src"))
        names = [name for needs, name, its in _CHUNK_LOAD.findall(scripts) if its == kind and listed.tree.css(needs)]
        return "".join(self.fetch(f"/static/{name}.chunk.{kind}").text for name in names)

    def styled(self, declaration: str) -> Iterator[tuple[ListPage, list[LexborNode]]]:
        """Each page, with the elements of its list to which a stylesheet gives this declaration."""
        pages = list(self.pages())
        sheets = self.chunks(pages[0], "css")
        giving = (one for one, rule in _STYLE_RULE.findall(sheets) if declaration in rule)
        selectors = ",".join(f"main {one}" for one in giving if not one.endswith((":before", ":after")))
        return ((listed, listed.tree.css(selectors) if selectors else []) for listed in pages)


def price_in(text: str, page: Page) -> Found | None:
    amount = _MONEY.search(text)
    return page.found(float(amount[1].replace(",", ""))) if amount else None


def answer_with(products: Iterable[Product], prompt: str) -> dict[str, Json]:
    """The products in each list of records that the prompt asks for, and null for all else."""
    records = [{"name": one.name, "price": one.price, "sku": one.sku} for one in products]
    return {
        name: [{column: record.get(column) for column in columns} for record in records] if columns else None
        for name, columns in asked_fields(prompt).items()
    }
