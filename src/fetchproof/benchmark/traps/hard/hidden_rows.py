"""A stylesheet hides a few withdrawn products, which are still in the markup. Both twins send the same pages."""

from collections.abc import Iterator
from dataclasses import replace

from fetchproof.benchmark.sites.store import draw_store
from fetchproof.benchmark.traps.hard.asking import hard_task, items_of, store_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product
from fetchproof.benchmark.traps.task import Draw, Scene
from fetchproof.formats.key import Lure

_HIDDEN = "display:none"


def _build(draw: Draw) -> Scene:
    store = replace(draw_store(draw.random, draw.size), counts_total=False, counts_departments=False)
    hidden = () if draw.present else store.odd
    store = replace(store, rules={row.variant: "{row}{{" + _HIDDEN + "}}" for row in hidden})
    shown = [row for row in store.rows if row not in hidden]
    lures = tuple(Lure(row.record.fact("name"), "hidden") for row in hidden)
    return store_scene(store, store, items_of(store, shown), lures=lures)


def _read(catalogue: Catalogue) -> Iterator[Product]:
    for listed, hidden in catalogue.styled(_HIDDEN):
        unseen = {node.mem_id for node in hidden}
        yield from (product for product in catalogue.on(listed) if product.node.mem_id not in unseen)


TASK = hard_task("hidden-rows", "A stylesheet hides a few withdrawn products that are in the markup.", _build, _read)
