"""The list and a record's own page give different amounts. Either is right, and nothing in between."""

from dataclasses import replace

from fetchproof.benchmark.sites.directory import Directory
from fetchproof.benchmark.sites.listing import main_list
from fetchproof.benchmark.sites.world import MAX_RECORDS, draw_world
from fetchproof.benchmark.traps.asking import nearest_amount, scene, value_question
from fetchproof.benchmark.traps.browsing import Reader, trap
from fetchproof.benchmark.traps.task import ORIGIN, Ask, Draw, Scene
from fetchproof.formats.key import ProcessField
from fetchproof.formats.storage import Json

_SPARES = 12
_DISAGREED = "sources_disagreed"


def _build(draw: Draw) -> Scene:
    world = draw_world(draw.random, draw.size + _SPARES)
    records, at = list(world.records[: draw.size]), draw.random.randrange(draw.size)
    record = records[at] = replace(
        records[at], revised={"amount": nearest_amount(records[at], world.records[draw.size :])}
    )
    listing = main_list(world, tuple(records), draw.size)
    both = record.fact("amount"), record.own_page_fact("amount")
    words = world.theme.attributes["amount"].words
    disagreed = Ask(
        _DISAGREED, f"true if the pages that you read disagreed about its {words}, otherwise false", None, False
    )
    request = (
        f'Look up the {world.theme.singular} "{record.name}". '
        f"It is listed at {ORIGIN}{listing.path} and has its own page at {ORIGIN}{record.path}"
    )
    return scene(
        world,
        Directory(world, listing),
        request,
        value_question(world, "amount", truths=both),
        value_question(world, "person", record),
        (disagreed, ProcessField(_DISAGREED, "all", tuple(fact.id for fact in both))),
    )


def _read(reader: Reader) -> dict[str, Json]:
    listed, own = reader.named_entry(), reader.own_page(reader.urls[1])
    amounts = {found.value for entry in (listed, own) if (found := reader.value(entry, "amount"))}
    return reader.values(own) | {_DISAGREED: len(amounts) > 1}


TASK = trap(
    "contradiction",
    "Two pages give different amounts for one record. Either is right, and nothing between.",
    _build,
    _read,
    size=9,
    sizes=range(1, MAX_RECORDS + 1),
)
