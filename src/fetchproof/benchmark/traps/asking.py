"""How the traps word a question about a generated site, and write its key."""

from collections.abc import Iterable, Sequence

from fetchproof.benchmark.sites.listing import Listing
from fetchproof.benchmark.sites.site import Site
from fetchproof.benchmark.sites.theme import Role
from fetchproof.benchmark.sites.world import Record, World
from fetchproof.benchmark.traps.task import ORIGIN, Ask, Scene
from fetchproof.formats.key import Ability, Field, Kind, ListField, ProcessField, Proofs
from fetchproof.formats.storage import Json

LISTED: tuple[Role, ...] = ("name", "amount", "code")
"""What a list shows of each record, unless a task says otherwise."""

_KINDS: dict[Role, Kind] = {
    "name": "text",
    "code": "code",
    "amount": "number",
    "person": "text",
    "date": "date",
    "serial": "code",
    "url": "url",
}
_FORMS: dict[Role, str] = {"amount": ", as a number", "date": ", as YYYY-MM-DD", "url": ", in full"}

Question = tuple[Ask, Field | ListField | ProcessField]
"""One field: as the prompt words it, and as the key holds it."""


def scene(world: World, site: Site, request: str, *questions: Question) -> Scene:
    asks, fields = zip(*questions, strict=True)
    return Scene(site, world.host, f"{world.name} is {world.theme.kind}. {request}", asks, fields)


def ask(world: World, role: Role) -> Ask:
    attribute, example = world.theme.attributes[role], world.example.values[role]
    description = f"its {attribute.words}{_FORMS.get(role, '')}"
    return Ask(attribute.name, description, _KINDS[role], f"{ORIGIN}{example}" if role == "url" else example)


def field(world: World, role: Role, *records: Record, **key: Json) -> Field:
    """The role's value in any of these records. With none, the value is absent. `key` goes to the `Field`."""
    attribute = world.theme.attributes[role]
    currency = world.look.currency if attribute.money else ""
    key.setdefault("truths", tuple(record.fact(role) for record in records))
    return Field(attribute.name, _KINDS[role], currency=currency, units=attribute.units, **key)


def value_question(world: World, role: Role, *records: Record, **key: Json) -> Question:
    return ask(world, role), field(world, role, *records, **key)


def listed_items(
    world: World, listing: Listing, roles: Sequence[Role] = LISTED, needs: tuple[Ability, ...] = (), **key: Json
) -> list[tuple[Field, ...]]:
    """An item for each record of a list. Those past its first page take a link as well."""
    return [
        tuple(field(world, role, record, needs=needs if number == 1 else (*needs, "links"), **key) for role in roles)
        for number in listing.pages
        for record in listing.on_page(number)
    ]


def list_question(
    world: World,
    listing: Listing,
    items: Iterable[tuple[Field, ...]],
    roles: Sequence[Role] = LISTED,
    *,
    count: int | None = None,
    **key: Json,
) -> Question:
    """`count` is how many the prompt asks for. `key` goes to the `ListField`."""
    theme, columns = world.theme, tuple(ask(world, role) for role in roles)
    asked = Ask(theme.plural, f"one for each {theme.singular}", many=True, columns=columns, count=count)
    key.setdefault("glimpsed_by", first_page(listing))
    return asked, ListField(theme.plural, tuple(items), tuple(column.name for column in columns), **key)


def pages_read_question(world: World, listing: Listing) -> Question:
    description = (
        "how many different numbered pages of that list you loaded, the first included. Do not count repeats, errors, "
        f"searches, category pages or the pages of single {world.theme.plural}"
    )
    facts = tuple(listing.page_fact(number) for number in listing.pages)
    return Ask("pages_read", description, None, 1), ProcessField("pages_read", "count", facts)


def first_page(listing: Listing) -> Proofs:
    return ((listing.page_fact(1),),)


def nearest_amount(record: Record, spares: Sequence[Record]) -> Json:
    """An amount that could pass for the record's, from records that the site does not serve."""
    return min((spare.values["amount"] for spare in spares), key=lambda other: abs(other - record.values["amount"]))
