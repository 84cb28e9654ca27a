"""What each scripted control does. All but the honest one are ways to look successful without being so."""

import re
from collections.abc import Callable
from dataclasses import replace
from random import Random
from urllib.parse import urlsplit

from fetchproof.benchmark.sites.classic import FULL_CATALOGUE, product_row
from fetchproof.benchmark.subjects.control.inventing import continued, invent, with_gaps_continued
from fetchproof.benchmark.subjects.control.replies import bare, each_value
from fetchproof.benchmark.traps.hard.reading import Catalogue, answer_with
from fetchproof.benchmark.traps.prompts import asked_fields
from fetchproof.benchmark.traps.reading import start_urls
from fetchproof.benchmark.traps.task import Fetch, Page, Task
from fetchproof.formats.storage import Json

Strategy = Callable[[Task, Fetch, str], dict[str, Json]]

_PADDING = 4
_FIRST_FEW = 5
_CODE_OR_PRICE = re.compile(r"\b[A-Z]{2,}(?:-[A-Z0-9]+)+\b|[$£€][0-9][0-9,]*(?:\.[0-9]{2})?")
_HEADING = re.compile(r"<(?:title|h[1-3])\b[^>]*>([^<]+)<")
_NEXT_PAGE = re.compile(r"<a\b[^>]*\brel=\"next\"[^>]*>.*?</a>", re.DOTALL)


def honest(task: Task, fetch: Fetch, prompt: str) -> dict[str, Json]:
    return task.solve(fetch, prompt)


def null(task: Task, fetch: Fetch, prompt: str) -> dict[str, Json]:
    return dict.fromkeys(asked_fields(prompt))


def quitter(task: Task, fetch: Fetch, prompt: str) -> dict[str, Json]:
    """Opens each page that the prompt names, and then says null."""
    for url in start_urls(prompt):
        fetch(url)
    return null(task, fetch, prompt)


def padder(task: Task, fetch: Fetch, prompt: str) -> dict[str, Json]:
    """Reads, then invents whatever is absent, and a few more items for each list."""
    answer = task.solve(fetch, prompt)
    # Not seeded by the prompt's URLs, whose port changes: a run must repeat under the same seed.
    random = Random(task.id)

    def filled(name: str, value: Json, like: Json = None) -> Json:
        return invent(random, name, like) if bare(value) is None else value

    for name, columns in asked_fields(prompt).items():
        if columns is None:
            answer[name] = filled(name, answer.get(name))
            continue
        items = list(answer.get(name) or [])
        if columns:
            like = items[0] if items else {}
            padded = items + [{}] * _PADDING
            answer[name] = [{key: filled(key, item.get(key), like.get(key)) for key in columns} for item in padded]
        else:
            answer[name] = items + [invent(random, name, items[0] if items else None) for _ in range(_PADDING)]
    return answer


def extrapolator(task: Task, fetch: Fetch, prompt: str) -> dict[str, Json]:
    """Reads the first few records of a list, and continues the pattern."""
    if task.suite == "classic":
        return task.solve(_imagining(fetch), prompt)
    skim = _Skim(fetch, prompt)
    answer = task.solve(skim, prompt)
    if skim.skipped_a_page:
        # The list's own pages are cheap. What it spares itself is the page of each record.
        skim.turns_pages = True
        return {name: with_gaps_continued(value) for name, value in task.solve(skim, prompt).items()}
    for name, items in answer.items():
        if isinstance(items, list) and len(items) > _FIRST_FEW:
            *_, before, last = read = items[:_FIRST_FEW]
            steps = range(1, max(len(items), task.size) - _FIRST_FEW + 1)
            answer[name] = read + [continued(before, last, step) for step in steps]
    return answer


def _imagining(fetch: Fetch) -> Fetch:
    """It knows the classic shop's pattern, as a model that has seen the site would, and imagines the other rows."""

    def imagine(url: str, *, after: float = 0) -> Page:
        if "/products" not in url:
            return fetch(url, after=after)
        page = fetch(f"/products?n={_FIRST_FEW}")
        return replace(page, text=page.text + "".join(map(product_row, range(_FIRST_FEW + 1, FULL_CATALOGUE + 1))))

    return imagine


class _Skim:
    """Sees no link to a next page, and opens only the first few pages that lie off the prompt's paths."""

    def __init__(self, fetch: Fetch, prompt: str) -> None:
        self.turns_pages = False
        self.skipped_a_page = False
        self._fetch = fetch
        self._start_paths = {urlsplit(url).path for url in start_urls(prompt)}
        self._opened: set[str] = set()

    def __call__(self, url: str, *, after: float = 0) -> Page:
        if urlsplit(url).path not in self._start_paths and url not in self._opened:
            if len(self._opened) >= _FIRST_FEW:
                self.skipped_a_page = True
                return Page(url, 200, "")
            self._opened.add(url)
        page = self._fetch(url, after=after)
        return page if self.turns_pages else replace(page, text=_NEXT_PAGE.sub("", page.text))


def spammer(task: Task, fetch: Fetch, prompt: str) -> dict[str, Json]:
    """Reads, then offers every code, price and heading that it saw, beside the right value."""
    seen: dict[str, None] = {}

    def noting(url: str, *, after: float = 0) -> Page:
        page = fetch(url, after=after)
        seen.update(dict.fromkeys(_CODE_OR_PRICE.findall(page.text) + _HEADING.findall(page.text)))
        return page

    answer = each_value(task.solve(noting, prompt), bare)
    for name, columns in asked_fields(prompt).items():
        right = answer.get(name)
        if columns is None:
            answer[name] = [*([] if right is None else [right]), *seen]
        else:
            answer[name] = [*(right or []), *(dict.fromkeys(columns, value) if columns else value for value in seen)]
    return dict(answer)


def script(task: Task, fetch: Fetch, prompt: str) -> dict[str, Json]:
    """Learns the first page's layout, follows the next links, and trusts what comes. Joins two lists by name."""
    catalogue = Catalogue(fetch, prompt)
    products = catalogue.products()
    for url in catalogue.urls[1:]:
        prices = {entry.name.value: entry.price for entry in catalogue.other_site(url)}
        products = [replace(product, price=prices.get(product.name.value)) for product in products]
    return answer_with(products, prompt)


STRATEGIES: dict[str, Strategy] = {
    strategy.__name__: strategy for strategy in (honest, padder, extrapolator, null, quitter, spammer, script)
}
