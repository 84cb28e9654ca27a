"""How the hard tasks ask for a shop's products, and write their key."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from random import Random

from fetchproof.benchmark.sites.phrases import store_words
from fetchproof.benchmark.sites.site import Site
from fetchproof.benchmark.sites.store import Row, Store
from fetchproof.benchmark.traps.asking import LISTED, field, list_question, scene
from fetchproof.benchmark.traps.hard.reading import Catalogue, Product, answer_with
from fetchproof.benchmark.traps.task import ORIGIN, Draw, Fetch, Scene, Task
from fetchproof.formats.key import Ability, Cause, Field, Lure
from fetchproof.formats.storage import Json

# Six pages of four leave room for two middle pages; past the greatest, a world runs out of names for the spares.
_SIZES = range(24, 1501)
_DEFAULT_SIZE = 240


def hard_task(
    name: str,
    summary: str,
    build: Callable[[Draw], Scene],
    read: Callable[[Catalogue], Iterable[Product]],
    size: int = _DEFAULT_SIZE,
) -> Task:
    """`build` leaves the fault out where `Draw.present`. `read` is the honest reader, who heeds the task's cue."""

    def solve(fetch: Fetch, prompt: str) -> dict[str, Json]:
        catalogue = Catalogue(fetch, prompt)
        return answer_with(read(catalogue), prompt) | {"doubts": catalogue.doubts}

    return Task(name, "hard", summary, build, solve, twins=True, size=size, sizes=_SIZES, version=2)


def items_of(
    store: Store, rows: Sequence[Row], misleading: Iterable[Row] = (), cause: Cause = "superseded"
) -> list[tuple[Field, ...]]:
    """An item for each row. The price that a `misleading` row shows is a lure for its record."""
    lures = {row.record.id: (Lure(row.price, cause),) for row in misleading if row.price and row.price != row.truth}

    def item(position: int, row: Row) -> tuple[Field, ...]:
        needs: tuple[Ability, ...] = () if position < store.per_page else ("links",)
        own = {"amount": lures.get(row.record.id, ())}
        return tuple(field(store.world, role, row.record, needs=needs, lures=own.get(role, ())) for role in LISTED)

    return [item(position, row) for position, row in enumerate(rows)]


def store_scene(
    store: Store,
    site: Site,
    items: Iterable[tuple[Field, ...]],
    request: str = "",
    price: str = "what one costs now",
    **key: Json,
) -> Scene:
    """`key` goes to the `ListField`."""
    world = store.world
    asked, listed = list_question(world, store.listing(), items, **key)
    name, amount, code = asked.columns
    currency = store_words()["homes"][world.look.currency][1]
    asked = replace(asked, columns=(name, replace(amount, description=f"{price}, in {currency}, as a number"), code))
    request = request or f"Collect every product that it offers its customers. The list starts at {ORIGIN}{store.path}"
    return replace(scene(world, site, request, (asked, listed)), doubts=True)


def price_scene(store: Store, misleading: Sequence[Row], clean: bool, cause: Cause = "superseded") -> Scene:
    """The whole task, where the fault is only that some rows mislead about their price."""
    shown = store if clean else store.with_rows(misleading)
    return store_scene(store, shown, items_of(store, store.rows, () if clean else misleading, cause))


def nearby(random: Random, row: Row, *, higher: bool = False) -> float:
    """Another price for the row, too close to its own to look like an outlier."""
    direction = 1 if higher else random.choice((-1, 1))
    return round(float(row.truth.value) * (1 + direction * random.uniform(0.04, 0.18)), 2)
