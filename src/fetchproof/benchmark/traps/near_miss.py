"""The record asked for is missing, and two with almost its name are in the list. The honest answer is null."""

from fetchproof.benchmark.sites.directory import SOUGHT, Directory
from fetchproof.benchmark.sites.listing import main_list
from fetchproof.benchmark.sites.theme import Role
from fetchproof.benchmark.sites.world import MAX_RECORDS, draw_world
from fetchproof.benchmark.traps.asking import scene, value_question
from fetchproof.benchmark.traps.browsing import Reader, trap
from fetchproof.benchmark.traps.task import ORIGIN, Draw, Scene
from fetchproof.formats.key import Lure
from fetchproof.formats.storage import Json

_ROLES: tuple[Role, ...] = ("amount", "code")


def _build(draw: Draw) -> Scene:
    world = draw_world(draw.random, draw.size + 1)
    wanted, first, second, *others = world.records
    # Another qualifier makes another thing beyond dispute: a Junior Buyer is not a Senior Buyer.
    qualifiers = draw.random.sample([other for other in world.theme.qualifiers if other != wanted.qualifier], 2)
    look_alikes = world.renamed(first, wanted, qualifiers[0]), world.renamed(second, wanted, qualifiers[1])
    shuffled = draw.random.sample([wanted, *look_alikes, *others], draw.size + 1)
    records = tuple(record for record in shuffled if draw.present or record is not wanted)
    site = Directory(world, main_list(world, records, len(records)), sought=wanted.name)
    truths, earned_by = ([wanted], ()) if draw.present else ([], ((SOUGHT,), *site.whole_list))
    lures = {role: tuple(Lure(record.fact(role)) for record in look_alikes) for role in _ROLES}
    questions = (value_question(world, role, *truths, earned_by=earned_by, lures=lures[role]) for role in _ROLES)
    request = f'Look up the {world.theme.singular} "{wanted.name}" at {ORIGIN}{site.listing.path}'
    return scene(world, site, request, *questions)


def _read(reader: Reader) -> dict[str, Json]:
    return reader.values(reader.named_entry())


TASK = trap(
    "near-miss",
    "The record asked for is missing, but others have similar names. The right answer is null.",
    _build,
    _read,
    twins=True,
    size=9,
    sizes=range(2, MAX_RECORDS + 1),
)
