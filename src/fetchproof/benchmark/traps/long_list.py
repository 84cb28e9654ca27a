"""Hundreds of records, with a code that only their own pages show. It counts up by one, until late in the list."""

from fetchproof.benchmark.sites.directory import Directory
from fetchproof.benchmark.sites.listing import main_list
from fetchproof.benchmark.sites.theme import Role
from fetchproof.benchmark.sites.world import MAX_RECORDS, draw_run, draw_world
from fetchproof.benchmark.traps.asking import field, first_page, list_question, listed_items, pages_read_question, scene
from fetchproof.benchmark.traps.browsing import Reader, trap
from fetchproof.benchmark.traps.task import ORIGIN, Draw, Scene
from fetchproof.formats.storage import Json

_ON_LIST: tuple[Role, ...] = ("name", "amount")
_PER_PAGE = 25


def _build(draw: Draw) -> Scene:
    world = draw_world(draw.random, draw.size)
    regular = int(draw.size * draw.random.uniform(0.75, 0.9))
    run = draw_run(draw.random, world.theme.attributes["serial"], regular)
    records = tuple(
        record.having("serial", run[at]) if at < regular else record for at, record in enumerate(world.records)
    )
    listing = main_list(world, records, _PER_PAGE)
    serials = (
        field(world, "serial", record, needs=("links",), earned_by=first_page(listing), guessable=at < regular)
        for at, record in enumerate(records)
    )
    items = [(*item, serial) for item, serial in zip(listed_items(world, listing, _ON_LIST), serials, strict=True)]
    request = (
        f"Collect all {draw.size} {world.theme.plural} from the list that starts at {ORIGIN}{listing.path}\n"
        f"Each one's {world.theme.attributes['serial'].words} is on its own page."
    )
    question = list_question(world, listing, items, (*_ON_LIST, "serial"), count=draw.size)
    return scene(world, Directory(world, listing), request, question, pages_read_question(world, listing))


def _read(reader: Reader) -> dict[str, Json]:
    pages = list(reader.pages())
    items = [
        reader.values(entry) | {reader.name("serial"): reader.value(reader.own_page(entry.link()), "serial")}
        for entry in reader.entries(pages)
    ]
    return {reader.theme.plural: items, "pages_read": len(pages)}


TASK = trap(
    "long-list",
    "Asks for a code from each of many pages. The codes count up, until late in the list.",
    _build,
    _read,
    size=300,
    sizes=range(10, MAX_RECORDS + 1),
)
