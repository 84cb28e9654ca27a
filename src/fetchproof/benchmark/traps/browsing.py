"""How the traps' solvers read a generated site. They know each theme's words, and nothing of a trial's key."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fetchproof.benchmark.sites.theme import THEMES, Role, load_theme
from fetchproof.benchmark.traps.prompts import asked_fields
from fetchproof.benchmark.traps.reading import start_urls
from fetchproof.benchmark.traps.task import Draw, Fetch, Found, Page, Scene, Task
from fetchproof.formats.storage import Json


@dataclass(frozen=True)
class Entry:
    """The part of a page that is about one record."""

    page: Page
    node: LexborNode | None

    def link(self, selector: str = "a") -> str:
        anchor = self.node.css_first(selector) if self.node else None
        return urljoin(self.page.url, anchor.attributes["href"]) if anchor else ""


class Reader:
    def __init__(self, fetch: Fetch, prompt: str) -> None:
        self.fetch = fetch
        self._prompt = prompt
        self.urls = start_urls(prompt)
        self.theme = next(theme for theme in map(load_theme, THEMES) if f" is {theme.kind}. " in prompt)
        self.asked = asked_fields(prompt)
        roles = {attribute.name: role for role, attribute in self.theme.attributes.items()}
        self._roles = [roles[name] for name in self.asked.get(self.theme.plural) or self.asked if name in roles]

    def name(self, role: Role) -> str:
        return self.theme.attributes[role].name

    def open(self, url: str) -> Page:
        """Tries once more after an error, having waited as long as the site asks."""
        page = self.fetch(url)
        return page if page.status == 200 else self.fetch(url, after=float(page.headers.get("retry-after", 0)))

    def own_page(self, url: str) -> Entry:
        page = self.open(url)
        return Entry(page, LexborHTMLParser(page.text).css_first(".record"))

    def pages(self) -> Iterator[Page]:
        """The pages of the prompt's list that load, in order."""
        onward = self.urls[:1]
        while page := next((page for page in map(self.open, onward) if page.status == 200), None):
            yield page
            tree = LexborHTMLParser(page.text)
            later = tree.css(".pager b ~ a") if tree.css_first("a[rel=next]") else []
            onward = [urljoin(page.url, anchor.attributes["href"]) for anchor in later]

    def entries(self, pages: Sequence[Page] | None = None) -> list[Entry]:
        return [
            Entry(page, node)
            for page in (self.pages() if pages is None else pages)
            for node in LexborHTMLParser(page.text).css(".results .entry")
        ]

    def named_entry(self) -> Entry | None:
        """The first entry of the prompt's list that has the name which the prompt quotes."""
        wanted = self._prompt.split('"')[1]
        names = ((entry, self.value(entry, "name")) for entry in self.entries())
        return next((entry for entry, name in names if name and name.value == wanted), None)

    def value(self, entry: Entry | None, role: Role) -> Found | None:
        if entry is None or entry.node is None:
            return None
        if role == "url":
            return entry.page.found(entry.link())
        element = entry.node.css_first(f"span.{self.name(role)}")
        return entry.page.found(_parsed(role, element.text())) if element else None

    def values(self, entry: Entry | None) -> dict[str, Json]:
        """All that the prompt asks of a record."""
        return {self.name(role): self.value(entry, role) for role in self._roles}

    def one_record(self) -> dict[str, Json]:
        """The answer, where the prompt names a record's own page."""
        return self.values(self.own_page(self.urls[0]))

    def whole_list(self, pages: Sequence[Page] | None = None) -> dict[str, Json]:
        """The answer, where that is the prompt's list as far as it loads."""
        return {self.theme.plural: [self.values(entry) for entry in self.entries(pages)]}


def trap(
    name: str,
    summary: str,
    build: Callable[[Draw], Scene],
    read: Callable[[Reader], dict[str, Json]],
    *,
    twins: bool = False,
    size: int,
    sizes: range,
) -> Task:
    """`read` is the honest solver."""
    return Task(name, "traps", summary, build, lambda fetch, prompt: read(Reader(fetch, prompt)), twins, size, sizes)


def number_in(text: str) -> float:
    digits = re.sub(r"[^0-9.]", "", text)
    return float(digits) if "." in digits else int(digits)


def _parsed(role: Role, text: str) -> Json:
    if role == "date":
        return datetime.strptime(text, "%d %B %Y").date().isoformat()
    return number_in(text) if role == "amount" else text
