"""A few prices on two middle pages are misprints. Those pages' banner says so, and leads to the corrections."""

from collections.abc import Iterator
from dataclasses import replace

from fetchproof.benchmark.sites.phrases import recognise
from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.sites.store import draw_store
from fetchproof.benchmark.traps.hard.asking import hard_task, items_of, nearby, store_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product, price_in
from fetchproof.benchmark.traps.task import Draw, Scene
from fetchproof.formats.key import Fact

_CORRECTIONS = "/help/corrections"


def _build(draw: Draw) -> Scene:
    store = draw_store(draw.random, draw.size)
    if draw.present:
        return store_scene(store, store, items_of(store, store.rows))
    chosen = draw.random.sample(store.on_pages(store.middle), len(store.odd))
    wrong, banner = [row.showing(nearby(draw.random, row)) for row in chosen], store.say(draw.random, "erratum")
    shown = replace(store.with_rows(wrong), banners={banner: _CORRECTIONS})
    facts = []
    for row in wrong:
        sku, price = str(row.record.values["code"]), store.money(row.truth.value)
        facts.append(Fact(row.truth.id, row.truth.value, store.say(draw.random, "correction", sku=sku, price=price)))

    def site(visit: Visit) -> Response:
        if visit.path == _CORRECTIONS:
            return replace(shown.text_page(visit, "Corrections", [fact.passage for fact in facts]), facts=facts)
        return shown.list_page(visit, banner=banner) if store.page_asked(visit) in store.middle else shown(visit)

    return store_scene(store, site, items_of(store, store.rows, wrong))


def _read(catalogue: Catalogue) -> Iterator[Product]:
    for listed in catalogue.pages():
        prices = {}
        if url := catalogue.banner(listed, "erratum"):
            erratum = catalogue.open(url)
            lines = (recognise("correction", line.text()) for line in erratum.tree.css("main p"))
            prices = {line["sku"]: price_in(line["price"], erratum.page) for line in lines if line}
        yield from (replace(one, price=prices.get(one.sku.value, one.price)) for one in catalogue.on(listed))


TASK = hard_task("erratum-page", "A banner leads to a page that corrects a few prices.", _build, _read)
