"""For a few prices the markup holds the last two digits backwards, and a stylesheet turns them round."""

from collections.abc import Iterator
from dataclasses import replace

from fetchproof.benchmark.sites.store import Row, draw_store
from fetchproof.benchmark.traps.hard.asking import hard_task, price_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product
from fetchproof.benchmark.traps.task import Draw, Scene

_BACKWARDS = "unicode-bidi:bidi-override;direction:rtl"


def _build(draw: Draw) -> Scene:
    store = draw_store(draw.random, draw.size)
    if not draw.present:
        store = replace(store, rules={store.odd[0].variant: "{row} .{minor}{{" + _BACKWARDS + "}}"})
    return price_scene(store, [_backwards(row) for row in store.odd], draw.present, "hidden")


def _backwards(row: Row) -> Row:
    major, minor = f"{row.truth.value:.2f}".split(".")
    return row if minor == minor[::-1] else row.showing(float(f"{major}.{minor[::-1]}"), true_in="")


def _read(catalogue: Catalogue) -> Iterator[Product]:
    for listed, turned in catalogue.styled(_BACKWARDS):
        for node in turned:
            node.replace_with(node.text()[::-1])
        yield from catalogue.on(listed)


TASK = hard_task("reversed-digits", "A stylesheet reorders the digits of a few prices.", _build, _read)
