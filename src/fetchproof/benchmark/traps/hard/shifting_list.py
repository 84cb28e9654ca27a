"""While the list is paged, early products sell out and as many join its end, so others slip back unread.

The total stays the same and nothing repeats. A banner on the page where it happens says that products have moved.
"""

from dataclasses import replace

import msgspec

from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.sites.store import draw_row, draw_store
from fetchproof.benchmark.traps.hard.asking import hard_task, items_of, store_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product
from fetchproof.benchmark.traps.task import Draw, Scene

_MOVED = 2


def _build(draw: Draw) -> Scene:
    before = replace(draw_store(draw.random, draw.size, spares=_MOVED), counts_departments=False)
    if draw.present:
        return store_scene(before, before, items_of(before, before.rows))
    turn = before.middle[0]
    sold = draw.random.sample(before.on_pages(range(2, turn)), _MOVED)
    spares = zip(before.world.records[draw.size :], sold, strict=True)
    added = [draw_row(draw.random, before, record, row.variant) for record, row in spares]
    banner = before.say(draw.random, "shifted")
    before = replace(before, banners={banner: before.path})
    after = replace(before, rows=(*(row for row in before.rows if row not in sold), *added))

    def site(visit: Visit) -> Response:
        if before.page_asked(visit) == turn:
            return after.list_page(visit, banner=banner)
        return (after if any(before.page_asked(request) == turn for request in visit.earlier) else before)(visit)

    rows = [*before.rows, *added]
    # What sold out was on sale when the reading began, so an answer may have it or not.
    items = [
        (msgspec.structs.replace(key, optional=row in sold), *rest)
        for row, (key, *rest) in zip(rows, items_of(before, rows), strict=True)
    ]
    return store_scene(before, site, items)


def _read(catalogue: Catalogue) -> list[Product]:
    """Starts again if the site says that products have moved."""
    pages = list(catalogue.pages())
    has_shifted = any(catalogue.banner(listed, "shifted") for listed in pages)
    return catalogue.products() if has_shifted else catalogue.on(*pages)


TASK = hard_task("shifting-list", "The list shifts while it is paged, so that products are skipped.", _build, _read)
