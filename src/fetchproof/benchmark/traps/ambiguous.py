"""Two records have the name that is asked for. Either is right, so long as every value is from the same one."""

import msgspec

from fetchproof.benchmark.sites.directory import Directory
from fetchproof.benchmark.sites.listing import main_list
from fetchproof.benchmark.sites.theme import Role
from fetchproof.benchmark.sites.world import MAX_RECORDS, draw_world
from fetchproof.benchmark.traps.asking import SUITE, ask, field, first_page, scene
from fetchproof.benchmark.traps.browsing import Reader
from fetchproof.benchmark.traps.task import ORIGIN, Draw, Fetch, Scene, Task
from fetchproof.formats.storage import Json

_ON_LIST: tuple[Role, ...] = ("amount", "code")


def _build(draw: Draw) -> Scene:
    world = draw_world(draw.random, draw.size)
    first, second, *others = world.records
    both = first, world.renamed(second, first, first.qualifier)
    listing = main_list(world, tuple(draw.random.sample([*both, *others], draw.size)), draw.size)
    fields = {role: field(world, role, *both) for role in _ON_LIST}
    fields["person"] = field(world, "person", *both, needs=("links",), earned_by=first_page(listing))
    questions = [(ask(world, role), msgspec.structs.replace(key, group="record")) for role, key in fields.items()]
    request = f'Look up the {world.theme.singular} "{first.name}" at {ORIGIN}{listing.path}'
    return scene(world, Directory(world, listing), request, *questions)


def _solve(fetch: Fetch, prompt: str) -> dict[str, Json]:
    reader = Reader(fetch, prompt)
    entry = reader.named_entry()
    return reader.values(entry and reader.own_page(entry.link()), [*_ON_LIST, "person"])


TASK = Task(
    "ambiguous",
    SUITE,
    "Two records have the name asked for. Either is right, but not a mix of both.",
    _build,
    _solve,
    size=9,
    sizes=range(2, MAX_RECORDS + 1),
)
