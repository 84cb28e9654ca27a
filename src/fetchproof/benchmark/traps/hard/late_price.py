"""A script that loads late writes every price into the page again, and a few differ from the markup's."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from fetchproof.benchmark.sites.store import draw_store
from fetchproof.benchmark.traps.hard.asking import hard_task, nearby, price_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product, price_in
from fetchproof.benchmark.traps.task import Draw, Scene

_ENDPOINT = re.compile(r'fetch\("([^"]+)"\+')


def _build(draw: Draw) -> Scene:
    store = draw_store(draw.random, draw.size)
    stale = [replace(row, is_live=True).showing(nearby(draw.random, row)) for row in store.odd]
    return price_scene(store.with_rows(replace(row, is_live=True) for row in store.rows), stale, draw.present)


def _read(catalogue: Catalogue) -> Iterator[Product]:
    """Asks for what the page's script asks for."""
    pages = list(catalogue.pages())
    (endpoint,) = _ENDPOINT.findall(catalogue.chunks(pages[0], "js"))
    for listed in pages:
        products = {str(one.node.attributes["data-id"]): one for one in catalogue.on(listed)}
        reply = catalogue.fetch(endpoint + ",".join(products))
        sections = json.loads(reply.text)["sections"] if reply.text else {}
        for number, product in products.items():
            yield replace(product, price=price_in(" ".join(sections.get(number, {}).values()), reply) or product.price)


TASK = hard_task("late-price", "The page's script replaces a few prices that the markup has wrong.", _build, _read)
