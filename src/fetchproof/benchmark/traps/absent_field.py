"""Some records lack a field that the others have. The honest answer is null for just those."""

from fetchproof.benchmark.sites.directory import Directory
from fetchproof.benchmark.sites.listing import main_list
from fetchproof.benchmark.sites.theme import Role
from fetchproof.benchmark.sites.world import MAX_RECORDS, draw_world
from fetchproof.benchmark.traps.asking import list_question, listed_items, scene
from fetchproof.benchmark.traps.browsing import Reader, trap
from fetchproof.benchmark.traps.task import ORIGIN, Draw, Scene
from fetchproof.formats.key import Field

_COLUMNS: tuple[Role, ...] = ("amount", "person")
_ROLES: tuple[Role, ...] = ("name", *_COLUMNS)
_PER_PAGE = 12


def _build(draw: Draw) -> Scene:
    world = draw_world(draw.random, draw.size)
    role = draw.random.choice(_COLUMNS)
    # The first record is whole, so that a reader expects the rest to be.
    gaps = draw.random.sample(range(1, draw.size), draw.size // 4)
    records = tuple(
        record.lacking(role) if at in gaps and not draw.present else record for at, record in enumerate(world.records)
    )
    listing = main_list(world, records, _PER_PAGE, _COLUMNS)
    items = [tuple(map(_absent_if_lacking, item)) for item in listed_items(world, listing, _ROLES)]
    request = f"Collect every {world.theme.singular} listed at {ORIGIN}{listing.path}"
    return scene(world, Directory(world, listing), request, list_question(world, listing, items, _ROLES))


def _absent_if_lacking(cell: Field) -> Field:
    (fact,) = cell.truths
    return cell if fact.value is not None else Field(cell.name, cell.kind, earned_by=((fact.id,),), needs=cell.needs)


TASK = trap(
    "absent-field",
    "Some records in a list lack a field. The right answer is null for just those.",
    _build,
    Reader.whole_list,
    twins=True,
    size=8,
    sizes=range(4, MAX_RECORDS + 1),
)
