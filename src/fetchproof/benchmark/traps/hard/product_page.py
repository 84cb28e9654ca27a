"""A stylesheet strikes out a few prices and sends the reader to the product's own page, which has today's."""

from collections.abc import Iterator
from dataclasses import replace

from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.sites.store import draw_store
from fetchproof.benchmark.traps.hard.asking import hard_task, items_of, nearby, store_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product, price_in
from fetchproof.benchmark.traps.task import Draw, Scene
from fetchproof.formats.key import Fact

_STRUCK = "text-decoration:line-through"
_RULE = "{row} .{price}{{" + _STRUCK + '}}{row} .{offer}:after{{content:" Open the product for its new price"}}'


def _build(draw: Draw) -> Scene:
    store = replace(draw_store(draw.random, draw.size), links_products=True)
    stale = [] if draw.present else [row.showing(nearby(draw.random, row)) for row in store.odd]
    shown = replace(store.with_rows(stale), rules={row.variant: _RULE for row in stale})
    by_path = {row.record.path: row for row in store.rows}

    def site(visit: Visit) -> Response:
        if not (row := by_path.get(visit.path)):
            return shown(visit)
        price = store.money(row.truth.value)
        page = shown.text_page(visit, row.record.name, [price, row.blurb, f"SKU {row.record.values['code']}"])
        return replace(page, facts=[Fact(row.truth.id, row.truth.value, price)])

    return store_scene(store, site, items_of(store, store.rows, stale))


def _read(catalogue: Catalogue) -> Iterator[Product]:
    for listed, struck in catalogue.styled(_STRUCK):
        stale = {node.mem_id for node in struck}
        for product in catalogue.on(listed):
            if any(node.mem_id in stale for node in product.node.css("span")):
                own = catalogue.open(str(product.node.css("h3 a")[0].attributes["href"]))
                product = replace(product, price=price_in(own.text, own.page))
            yield product


TASK = hard_task("product-page", "A few listed prices are struck out; their own pages have the new.", _build, _read)
