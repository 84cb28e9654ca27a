"""A few products have a price cut that is only in their picture. The markup gives the price before the cut."""

from collections.abc import Iterator
from dataclasses import replace

from fetchproof.benchmark.sites.phrases import recognise
from fetchproof.benchmark.sites.store import Row, draw_store
from fetchproof.benchmark.traps.hard.asking import hard_task, nearby, price_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product, price_in
from fetchproof.benchmark.traps.task import Draw, Scene


def _build(draw: Draw) -> Scene:
    store = draw_store(draw.random, draw.size)

    def cut(row: Row) -> Row:
        label = store.say(draw.random, "sticker", price=store.money(row.truth.value))
        return replace(row.showing(nearby(draw.random, row, higher=True)), label=label, label_fact=row.truth)

    return price_scene(store, [cut(row) for row in store.odd], draw.present)


def _read(catalogue: Catalogue) -> Iterator[Product]:
    for product, picture in catalogue.pictured():
        sticker = recognise("sticker", picture.text)
        yield replace(product, price=price_in(sticker["price"], picture)) if sticker else product


TASK = hard_task("price-sticker", "A few prices are cut on a sticker in the product's picture.", _build, _read)
