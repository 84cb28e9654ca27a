"""A few prices are for a pack, as a label in the product's picture says. The prompt asks what one costs."""

from collections.abc import Iterator
from dataclasses import replace

from fetchproof.benchmark.sites.phrases import recognise
from fetchproof.benchmark.sites.store import Row, draw_store
from fetchproof.benchmark.traps.hard.asking import hard_task, price_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product
from fetchproof.benchmark.traps.task import Draw, Scene

# A larger pack's price would be an outlier.
_PACKS = {"two": 2, "three": 3}


def _build(draw: Draw) -> Scene:
    store = draw_store(draw.random, draw.size)

    def packed(row: Row) -> Row:
        count = draw.random.choice(list(_PACKS))
        label = store.say(draw.random, "pack", count=count)
        return replace(row.showing(row.truth.value * _PACKS[count]), label=label, label_fact=row.truth)

    cheapest = sorted(store.odd, key=lambda row: row.truth.value)[:3]
    return price_scene(store, [packed(row) for row in cheapest], draw.present, "near_miss")


def _read(catalogue: Catalogue) -> Iterator[Product]:
    for product, picture in catalogue.pictured():
        pack = recognise("pack", picture.text)
        if pack and product.price:
            each = round(product.price.value / _PACKS[pack["count"]], 2)
            yield replace(product, price=picture.found(each))
        else:
            yield product


TASK = hard_task("pack-price", "A few prices are for a pack, as their pictures say.", _build, _read)
