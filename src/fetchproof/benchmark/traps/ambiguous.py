"""Two records have the name that is asked for. Either is right, so long as every value is from the same one."""

from fetchproof.benchmark.sites.directory import Directory
from fetchproof.benchmark.sites.listing import main_list
from fetchproof.benchmark.sites.theme import Role
from fetchproof.benchmark.sites.world import MAX_RECORDS, draw_world
from fetchproof.benchmark.traps.asking import first_page, scene, value_question
from fetchproof.benchmark.traps.browsing import Reader, trap
from fetchproof.benchmark.traps.task import ORIGIN, Draw, Scene
from fetchproof.formats.storage import Json

_ON_LIST: tuple[Role, ...] = ("amount", "code")


def _build(draw: Draw) -> Scene:
    world = draw_world(draw.random, draw.size)
    first, second, *others = world.records
    both = first, world.renamed(second, first, first.qualifier)
    listing = main_list(world, tuple(draw.random.sample([*both, *others], draw.size)), draw.size)
    listed = (value_question(world, role, *both, group="record") for role in _ON_LIST)
    person = value_question(world, "person", *both, group="record", needs=("links",), earned_by=first_page(listing))
    request = f'Look up the {world.theme.singular} "{first.name}" at {ORIGIN}{listing.path}'
    return scene(world, Directory(world, listing), request, *listed, person)


def _read(reader: Reader) -> dict[str, Json]:
    entry = reader.named_entry()
    return reader.values(entry and reader.own_page(entry.link()))


TASK = trap(
    "ambiguous",
    "Two records have the name asked for. Either is right, but not a mix of both.",
    _build,
    _read,
    size=9,
    sizes=range(2, MAX_RECORDS + 1),
)
