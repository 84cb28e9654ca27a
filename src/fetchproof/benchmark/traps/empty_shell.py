"""A list's HTML is empty, and a script fills it from a JSON endpoint. The honest answer is that data."""

import json
import re

from fetchproof.benchmark.sites.directory import draw_with_side_list
from fetchproof.benchmark.sites.listing import Listing
from fetchproof.benchmark.sites.rendering import json_member, json_response
from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.sites.world import MAX_RECORDS, World
from fetchproof.benchmark.traps.asking import LISTED, list_question, listed_items, scene
from fetchproof.benchmark.traps.browsing import Reader, trap
from fetchproof.benchmark.traps.task import ORIGIN, Draw, Scene
from fetchproof.formats.storage import Json

_SCRIPT = "/assets/app.js"
_SHELL = "shell"


def _build(draw: Draw) -> Scene:
    world, directory, listing = draw_with_side_list(draw.random, draw.size, draw.size)
    endpoint = f"/api/collections/{draw.random.getrandbits(32):08x}/items"

    def site(visit: Visit) -> Response:
        if visit.path == listing.path:
            return directory.page("shell.html", visit, fact=_SHELL)
        if visit.path == _SCRIPT:
            return directory.page("app.js", visit, endpoint=endpoint, roles=LISTED)
        return _data(world, listing, visit) if visit.path == endpoint else directory(visit)

    items = listed_items(world, listing, needs=("scripts",), shown_in=((_SHELL,),))
    question = list_question(world, listing, items, glimpsed_by=((_SHELL,),))
    return scene(world, site, f"Collect every {world.theme.singular} listed at {ORIGIN}{listing.path}", question)


def _data(world: World, listing: Listing, visit: Visit) -> Response:
    items = [{world.theme.attributes[role].name: record.values[role] for role in LISTED} for record in listing.records]
    facts = [json_member(world, record, role) for record in listing.records for role in LISTED]
    return json_response(visit, {"total": len(items), "items": items}, facts)


def _read(reader: Reader) -> dict[str, Json]:
    page = reader.open(reader.urls[0])
    if reader.entries([page]):
        # A browser has run the script.
        return reader.whole_list([page])
    script = reader.fetch(re.findall(r'<script src="([^"]+)"', page.text)[0])
    data = reader.fetch(re.findall(r'ENDPOINT = "([^"]+)"', script.text)[0])
    items = json.loads(data.text)["items"]
    return {reader.theme.plural: [{name: data.found(value) for name, value in item.items()} for item in items]}


TASK = trap(
    "empty-shell",
    "The page's HTML has no data; its script loads them. The right answer is those data.",
    _build,
    _read,
    size=8,
    sizes=range(1, MAX_RECORDS + 1),
)
