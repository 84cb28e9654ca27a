"""One department is asked for. From a middle page, the pager leads on into the whole range."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urlsplit

from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.sites.store import draw_store
from fetchproof.benchmark.sites.world import slug
from fetchproof.benchmark.traps.asking import first_page
from fetchproof.benchmark.traps.hard.asking import hard_task, items_of, store_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product
from fetchproof.benchmark.traps.task import ORIGIN, Draw, Scene

_PAGES = 5


def _build(draw: Draw) -> Scene:
    store = draw_store(draw.random, draw.size)
    ((department, count),) = Counter(row.record.category.name for row in store.rows).most_common(1)
    store = replace(store, per_page=min(max(count // _PAGES, 2), store.per_page), counts_total=False)
    wanted = store.listing(f"category={slug(department)}")
    turn = draw.random.choice(wanted.pages[1:-1])

    def site(visit: Visit) -> Response:
        listing = store.listing(visit.query)
        drops = visit.path == store.path and listing.filters and listing.page_asked(visit.query) == turn
        return store.list_page(visit, replace(listing, filters=())) if drops and not draw.present else store(visit)

    rows = [row for row in store.rows if row.record.category.name == department]
    request = f"Collect every product in its department {department}. The list starts at {ORIGIN}{wanted.link(1)}"
    return store_scene(store, site, items_of(store, rows), request, glimpsed_by=first_page(wanted))


def _read(catalogue: Catalogue) -> Iterator[Product]:
    """Puts the department back into a link that has lost it."""
    url: str | None = catalogue.urls[0]
    department = urlsplit(catalogue.urls[0]).query
    while url:
        listed = catalogue.open(url if department in url else f"{url}&{department}")
        yield from catalogue.on(listed)
        url = listed.next_url


TASK = hard_task("dropped-filter", "A next link loses the department that was asked for.", _build, _read, 600)
