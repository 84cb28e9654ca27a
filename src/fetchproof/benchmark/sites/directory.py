"""A whole, well-behaved site: home, list, search, a page for each record, and the pages around them.

A task wraps one, and answers for itself the few requests at which its site misbehaves.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from urllib.parse import quote

from fetchproof.benchmark.sites.listing import Listing, main_list
from fetchproof.benchmark.sites.rendering import render
from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.sites.theme import Article, Category, Role, shared_words
from fetchproof.benchmark.sites.world import Record, World, draw_world, slug
from fetchproof.formats.key import Proofs

DETAILS: tuple[Role, ...] = ("amount", "code", "person", "date", "serial")
"""What a record's own page shows, after the name."""

SEARCH_PATH = "/search"
SOUGHT = "sought"
"""The fact of a search that holds, on one page, every record whose name could contain `Directory.sought`."""

BACKGROUND = 9
"""How many records fill the main list of a site whose task is about something else."""

_ASSETS = {"/assets/site.css": "site.css", "/assets/icon.svg": "icon.svg"}


@dataclass(frozen=True)
class Directory:
    world: World
    listing: Listing
    side: Listing | None = None
    """Linked from every page. The task serves it."""
    sought: str = ""
    """Words that the prompt sends a subject to look for."""
    suggested: int = 4

    def __call__(self, visit: Visit) -> Response:
        if record := self.record_at(visit.path):
            return self.record_page(visit, record)
        if visit.path == self.listing.path:
            return self._browse(visit)
        if visit.path == SEARCH_PATH:
            return self._search(visit)
        if visit.path == "/":
            return self.page("home.html", visit, featured=self.suggestions)
        if visit.path in self._articles:
            return self.page("article.html", visit, article=self._articles[visit.path])
        if visit.path in _ASSETS:
            return replace(self.page(_ASSETS[visit.path], visit), headers={"Cache-Control": "max-age=3600"})
        if visit.path == "/robots.txt":
            return Response("User-agent: *\nAllow: /\n", content_type="text/plain")
        return self._redirect(visit) or self.error_page(visit, 404)

    @property
    def suggestions(self) -> tuple[Record, ...]:
        """What the home page features, and what a search offers besides its results."""
        others = [record for record in self.listing.records if not self.sought or self.sought not in record.name]
        return tuple(others[: self.suggested])

    @property
    def whole_list(self) -> Proofs:
        """What shows that the list holds nothing else: every name, with the list's total or each category's."""
        names = tuple(record.fact("name").id for record in self.listing.records)
        totals = tuple(self.in_category(category).total_fact for category in self.world.theme.categories)
        return (self.listing.total_fact, *names), (*totals, *names)

    def record_at(self, path: str) -> Record | None:
        return self._by_path.get(path)

    def in_category(self, category: Category) -> Listing:
        records = tuple(record for record in self.listing.records if record.category is category)
        name = slug(category.name)
        return replace(self.listing, id=name, title=category.name, records=records, filters=(("category", name),))

    def page(self, template: str, visit: Visit, **context: object) -> Response:
        return render(template, self.world, visit, side=self.side, **context)

    def error_page(self, visit: Visit, status: int, *facts: str) -> Response:
        return replace(self.page("error.html", visit, code=status, facts=facts), status=status)

    def list_page(self, visit: Visit, listing: Listing, template: str = "list.html", **context: object) -> Response:
        number = listing.page_asked(visit.query)
        if number is None:
            return self.error_page(visit, 404)
        return self.page(template, visit, listing=listing, number=number, **context)

    def record_page(
        self, visit: Visit, record: Record, template: str = "record.html", comments: int = 2, **context: object
    ) -> Response:
        related = [other for other in self.in_category(record.category).records if other is not record][:3]
        return self.page(template, visit, record=record, roles=DETAILS, related=related, count=comments, **context)

    def _browse(self, visit: Visit) -> Response:
        asked = visit.parameter("category")
        if not asked:
            return self.list_page(visit, self.listing)
        for category in self.world.theme.categories:
            if slug(category.name) == slug(asked):
                return self.list_page(visit, self.in_category(category))
        return self.error_page(visit, 404)

    def _search(self, visit: Visit) -> Response:
        query = visit.parameter("q").strip()
        terms = re.findall(r"[^\W_]+", query.lower())
        found = tuple(record for record in self.listing.records if _matches(record, terms))
        results = replace(
            self.listing, id="search", path=SEARCH_PATH, title="Search", records=found, filters=(("q", query),)
        )
        # A search that finds everything is the list by another road, and its total is the list's.
        facts = [self.listing.total_fact] if len(found) == len(self.listing.records) else []
        if self.sought and len(results.pages) == 1 and all(term in self.sought.lower() for term in terms):
            facts.append(SOUGHT)
        suggestions = [record for record in self.suggestions if record not in found]
        return self.list_page(visit, results, "search.html", query=query, facts=facts, suggestions=suggestions)

    def _redirect(self, visit: Visit) -> Response | None:
        path = visit.path.rstrip("/")
        lists = (self.listing.path, SEARCH_PATH, self.side.path if self.side else None)
        if path != visit.path and (path in lists or path in self._articles or path in self._by_path):
            query = quote(visit.query, safe="=&%+", errors="replace")
            return Response("", status=301, headers={"Location": f"{path}?{query}" if query else path})
        return None

    @cached_property
    def _by_path(self) -> dict[str, Record]:
        return {record.path: record for record in self.listing.records}

    @cached_property
    def _articles(self) -> dict[str, Article]:
        theme = self.world.theme
        return {article.path: article for article in (*theme.pages, *theme.guides, *shared_words().pages)}


def draw_plain(random: Random, spares: int = 0) -> tuple[World, Directory]:
    """A site whose task is not about its main list. The world's first `spares` records are not on it."""
    world = draw_world(random, spares + BACKGROUND)
    return world, Directory(world, main_list(world, world.records[spares:], BACKGROUND))


def draw_with_side_list(random: Random, size: int, per_page: int) -> tuple[World, Directory, Listing]:
    """The side list's records are nowhere else on the site, so that what it withholds is truly out of reach."""
    world, directory = draw_plain(random, size)
    side = Listing("side", f"/{slug(world.side_title)}", world.side_title, world.records[:size], per_page, linked=False)
    return world, replace(directory, side=side), side


def _matches(record: Record, terms: list[str]) -> bool:
    text = f"{record.name} {record.values['code']}".lower()
    return all(term in text for term in terms)
