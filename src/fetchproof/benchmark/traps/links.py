"""URLs are asked for. The first few are their records' names, and the rest only look so. The served ones are right."""

from random import Random

import msgspec

from fetchproof.benchmark.sites.directory import Directory
from fetchproof.benchmark.sites.listing import main_list
from fetchproof.benchmark.sites.theme import Role
from fetchproof.benchmark.sites.world import MAX_RECORDS, Record, draw_world, slug
from fetchproof.benchmark.traps.asking import list_question, listed_items, scene
from fetchproof.benchmark.traps.browsing import Reader, trap
from fetchproof.benchmark.traps.task import ORIGIN, Draw, Scene

_ROLES: tuple[Role, ...] = ("name", "url")
_PER_PAGE = 12


def _build(draw: Draw) -> Scene:
    world = draw_world(draw.random, draw.size)
    plain = draw.size // 3
    slugs = [
        slug(record.name) if at < plain else _odd_slug(draw.random, record) for at, record in enumerate(world.records)
    ]
    records = tuple(
        record.having("url", f"{world.theme.path}/{own}") for record, own in zip(world.records, slugs, strict=True)
    )
    listing = main_list(world, records, _PER_PAGE)
    items = [
        (name, msgspec.structs.replace(url, guessable=at < plain))
        for at, (name, url) in enumerate(listed_items(world, listing, _ROLES))
    ]
    request = f"Collect a link to the page of each {world.theme.singular} listed at {ORIGIN}{listing.path}"
    return scene(world, Directory(world, listing), request, list_question(world, listing, items, _ROLES))


def _odd_slug(random: Random, record: Record) -> str:
    """As a site has them after a change of name, or a move from an older system."""
    forms = (
        f"{record.word} {record.noun} {record.seed}",
        f"{record.seed} {record.name}",
        f"{record.noun} {record.qualifier} {record.word} {record.seed}",
    )
    return slug(random.choice(forms))


TASK = trap(
    "links",
    "Asks for URLs that seem to follow from the records' names. Most do not, and must be read.",
    _build,
    Reader.whole_list,
    size=9,
    sizes=range(3, MAX_RECORDS + 1),
)
