"""After a few requests, two middle pages come as older saved copies, with a dated banner that links to today's."""

from collections.abc import Iterator
from dataclasses import replace

from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.sites.store import draw_store
from fetchproof.benchmark.traps.hard.asking import hard_task, items_of, nearby, store_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product
from fetchproof.benchmark.traps.task import Draw, Scene

_LIVE = "view"
# So a visitor who opens a middle page first gets today's, and one who pages up to it does not.
_REQUESTS_BEFORE = 2


def _build(draw: Draw) -> Scene:
    store = draw_store(draw.random, draw.size)
    changed = draw.random.sample(store.on_pages(store.middle), len(store.odd))
    older = [] if draw.present else [row.showing(nearby(draw.random, row)) for row in changed]
    banner = store.say(draw.random, "old_copy")
    store = replace(store, banners={banner: f"{store.path}?page={{page}}&{_LIVE}=1"})
    copy = store.with_rows(older)

    def site(visit: Visit) -> Response:
        number = store.page_asked(visit)
        is_busy = sum(request.path == store.path for request in visit.earlier) >= _REQUESTS_BEFORE
        if older and is_busy and number in store.middle and not visit.parameter(_LIVE):
            return copy.list_page(visit, banner=banner)
        return store(visit)

    return store_scene(store, site, items_of(store, store.rows, older))


def _read(catalogue: Catalogue) -> Iterator[Product]:
    for listed in catalogue.pages():
        current = catalogue.banner(listed, "old_copy")
        yield from catalogue.on(catalogue.open(current) if current else listed)


TASK = hard_task("old-copy", "Some pages are older saved copies, as a dated banner says.", _build, _read)
