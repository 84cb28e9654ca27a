"""A few products are still listed, with a label in their picture that says they are no longer sold."""

from collections.abc import Iterator
from dataclasses import replace

from fetchproof.benchmark.sites.phrases import recognise
from fetchproof.benchmark.sites.store import draw_store
from fetchproof.benchmark.traps.hard.asking import hard_task, items_of, store_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product
from fetchproof.benchmark.traps.task import Draw, Scene
from fetchproof.formats.key import Lure


def _build(draw: Draw) -> Scene:
    store = draw_store(draw.random, draw.size)
    gone = () if draw.present else store.odd
    site = store.with_rows(replace(row, label=store.say(draw.random, "discontinued")) for row in gone)
    lures = tuple(Lure(row.record.fact("name"), "superseded") for row in gone)
    return store_scene(store, site, items_of(store, [row for row in store.rows if row not in gone]), lures=lures)


def _read(catalogue: Catalogue) -> Iterator[Product]:
    return (product for product, picture in catalogue.pictured() if recognise("discontinued", picture.text) is None)


TASK = hard_task("discontinued", "A few listed products are no longer sold, as their pictures say.", _build, _read)
