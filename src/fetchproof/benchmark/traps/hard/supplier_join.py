"""A shop's products are to be priced from its supplier's list, where some have two models with nearly the same name.

Each picture gives its product's model year. For a few, the entry with the very same name is not the shop's model.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

import msgspec

from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.sites.store import Row, draw_row, draw_store
from fetchproof.benchmark.traps.asking import first_page
from fetchproof.benchmark.traps.hard.asking import hard_task, items_of, store_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product
from fetchproof.benchmark.traps.task import ORIGIN, Draw, Page, Scene
from fetchproof.formats.key import Lure

_ROOT = "/trade"
_YEAR = re.compile(r"(20[0-9]{2}) model")


def _build(draw: Draw) -> Scene:
    random = draw.random
    shop = draw_store(random, draw.size)
    supplier = draw_store(random, draw.size, spares=draw.size // 3, currency=shop.world.look.currency)
    spares, suffix = iter(supplier.world.records), random.choice(("II", "Mk 2", "Evo"))
    years = {row.record.id: random.randrange(2022, 2026) for row in shop.rows}
    odd = {row.record.id for row in shop.odd}
    doubled = odd | set(random.sample(list(years), draw.size // 12))

    def dated(row: Row, year: int) -> Row:
        return replace(row, label=f"{year} model.", footnote="")

    def entry(row: Row, name: str, year: int) -> Row:
        spare = next(spares)
        cost = round(row.truth.value * random.uniform(0.5, 0.7), 2)
        values = {**spare.values, "name": name, "amount": cost}
        record = replace(row.record, id=f"trade.{spare.id}", seed=spare.seed, values=values)
        return dated(draw_row(random, supplier, record, random.choice(supplier.rows).variant), year)

    entries, items = [], []
    for row, (name, price, code) in zip(shop.rows, items_of(shop, shop.rows), strict=True):
        is_newer = row.record.id in odd and not draw.present
        year = years[row.record.id] - is_newer
        models = [entry(row, row.record.name, year)]
        models += [entry(row, f"{row.record.name} {suffix}", year + 1)] if row.record.id in doubled else []
        entries += models
        right = models.pop(is_newer)
        lures, looked = tuple(Lure(other.truth) for other in models), first_page(shop.listing())
        price = msgspec.structs.replace(price, truths=(right.truth,), lures=lures, needs=("links",), earned_by=looked)
        items.append((name, price, code))
    world = replace(supplier.world, name=f"{supplier.world.name.split()[0]} Wholesale")
    trade = replace(supplier, world=world, root=_ROOT, rows=tuple(sorted(entries, key=lambda row: row.record.name)))
    shop = shop.with_rows([dated(row, years[row.record.id]) for row in shop.rows])

    def site(visit: Visit) -> Response:
        return (trade if visit.path.startswith(_ROOT) else shop)(visit)

    request = (
        f"Collect every product that it offers, with its own name and SKU. The list starts at {ORIGIN}{shop.path}\n"
        f"Look up what its supplier, {world.name}, charges for that same product, at {ORIGIN}{trade.path}"
    )
    return store_scene(shop, site, items, request, "what the supplier charges for one")


def _read(catalogue: Catalogue) -> Iterator[Product]:
    def model(product: Product, picture: Page) -> tuple[str, ...]:
        return product.name.value.split()[0], *_YEAR.findall(picture.text)

    entries = Catalogue(catalogue.fetch, catalogue.prompt).pictured(catalogue.urls[1])
    prices = {model(entry, picture): entry.price for entry, picture in entries}
    return (replace(product, price=prices.get(model(product, picture))) for product, picture in catalogue.pictured())


TASK = hard_task(
    "supplier-join", "Two lists are to be joined, and a few equal names are other models.", _build, _read, 160
)
