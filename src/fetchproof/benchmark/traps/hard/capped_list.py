"""Any one list stops at four fifths of the range. A banner on its last page says that the departments have the rest."""

from dataclasses import replace

from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.sites.store import draw_store
from fetchproof.benchmark.traps.hard.asking import hard_task, items_of, store_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product
from fetchproof.benchmark.traps.task import Draw, Scene


def _build(draw: Draw) -> Scene:
    store = replace(draw_store(draw.random, draw.size), counts_total=False, counts_departments=False)
    last = len(store.listing().pages) * 4 // 5
    banner = store.say(draw.random, "capped")
    store = replace(store, banners={banner: store.path})

    def site(visit: Visit) -> Response:
        listing = store.listing(visit.query)
        if draw.present or visit.path != store.path or len(listing.pages) <= last:
            return store(visit)
        capped = replace(listing, records=listing.records[: last * store.per_page])
        return store.list_page(visit, capped, banner=banner if listing.page_asked(visit.query) == last else "")

    return store_scene(store, site, items_of(store, store.rows))


def _read(catalogue: Catalogue) -> list[Product]:
    pages = list(catalogue.pages())
    if not catalogue.banner(pages[-1], "capped"):
        return catalogue.on(*pages)
    return [product for url in pages[-1].links("aside a") for product in catalogue.products(url)]


TASK = hard_task("capped-list", "The list stops early, and only its departments reach the rest.", _build, _read, 300)
