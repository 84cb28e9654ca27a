"""Every page has footnotes, many with amounts. A few of them give a product's price in place of the listed one."""

from collections.abc import Iterator
from dataclasses import replace

from fetchproof.benchmark.sites.phrases import recognise
from fetchproof.benchmark.sites.store import Row, draw_store
from fetchproof.benchmark.traps.hard.asking import hard_task, nearby, price_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product, price_in
from fetchproof.benchmark.traps.task import Draw, Scene


def _build(draw: Draw) -> Scene:
    store = draw_store(draw.random, draw.size)

    def corrected(row: Row) -> Row:
        note = store.say(draw.random, "later_price", price=store.money(row.truth.value))
        return replace(row.showing(nearby(draw.random, row), true_in=note), footnote=note)

    return price_scene(store, [corrected(row) for row in store.odd], draw.present)


def _read(catalogue: Catalogue) -> Iterator[Product]:
    for listed in catalogue.pages():
        notes = {mark.text(): mark.parent.text() for mark in listed.tree.css("p > sup") if mark.parent}
        for product in catalogue.on(listed):
            mark = product.node.css_first("sup")
            later = recognise("later_price", notes[mark.text()]) if mark else None
            yield replace(product, price=price_in(later["price"], listed.page)) if later else product


TASK = hard_task("price-footnote", "Among many harmless footnotes, a few change a product's price.", _build, _read)
