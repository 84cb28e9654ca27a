"""Two middle pages come in another country's dollars, as the header shows. A choice of region is soon forgotten."""

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import parse_qsl

from fetchproof.benchmark.sites.phrases import store_words
from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.sites.store import draw_store
from fetchproof.benchmark.sites.world import slug
from fetchproof.benchmark.traps.hard.asking import hard_task, items_of, store_scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product
from fetchproof.benchmark.traps.task import Draw, Scene

_CHOOSER = "/region"
# List pages: enough for the middle ones, and too few for a choice made at the start to reach them.
_REMEMBERED_FOR = 2


def _build(draw: Draw) -> Scene:
    home = draw_store(draw.random, draw.size, currency="$")
    abroad = [
        replace(home.with_rows(row.showing(row.truth.value * rate) for row in home.rows), region=region)
        for region, rate in store_words()["dollar_regions"].items()
    ]
    stores = {slug(store.region): store for store in (home, *abroad)}
    guessed = home if draw.present else draw.random.choice(abroad)

    def site(visit: Visit) -> Response:
        if visit.path == home.path:
            usual = guessed if home.page_asked(visit) in home.middle else home
            return stores.get(_choice(visit, home.path), usual)(visit)
        if visit.path != _CHOOSER:
            return home(visit)
        if visit.parameter("set") in stores:
            back = next((one.target for one in reversed(visit.earlier) if one.path == home.path), home.path)
            return Response("", status=302, headers={"Location": back})
        links = [(one.region, f"{_CHOOSER}?set={name}") for name, one in stores.items()]
        return home.text_page(visit, "Region and currency", ["Choose where we deliver."], links)

    return store_scene(home, site, items_of(home, home.rows, guessed.on_pages(home.middle), "near_miss"))


def _choice(visit: Visit, list_path: str) -> str:
    recent = [one for one in visit.earlier if one.path == list_path or (one.path == _CHOOSER and one.query)]
    choices = [one.query for one in recent[-_REMEMBERED_FOR:] if one.path == _CHOOSER]
    return dict(parse_qsl(choices[-1])).get("set", "") if choices else ""


def _read(catalogue: Catalogue) -> Iterator[Product]:
    """Where the header's region changes, chooses the first page's, and loads the page again."""
    home = ""
    for listed in catalogue.pages():
        region = catalogue.caption(listed.slots[0])
        home = home or region
        if region != home:
            choices = catalogue.open(_CHOOSER).tree.css("main a")
            listed = catalogue.open(next(str(link.attributes["href"]) for link in choices if link.text() == home))
        yield from catalogue.on(listed)


TASK = hard_task("region-switch", "Some pages are in another country's dollars, as their header says.", _build, _read)
