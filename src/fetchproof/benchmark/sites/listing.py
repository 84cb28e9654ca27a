"""A list of records, as a site spreads it over pages."""

from dataclasses import dataclass
from math import ceil
from urllib.parse import parse_qsl, urlencode

from fetchproof.benchmark.sites.theme import Role
from fetchproof.benchmark.sites.world import Record, World

COLUMNS: tuple[Role, ...] = ("amount", "code")


@dataclass(frozen=True)
class Listing:
    id: str
    """Begins the ids of its facts."""
    path: str
    title: str
    records: tuple[Record, ...]
    per_page: int
    columns: tuple[Role, ...] = COLUMNS
    """What it shows of each record, after the name."""
    linked: bool = True
    """Its records have pages of their own."""
    filters: tuple[tuple[str, str], ...] = ()
    """Parameters that its page links keep."""

    @property
    def pages(self) -> range:
        return range(1, max(1, ceil(len(self.records) / self.per_page)) + 1)

    @property
    def total_fact(self) -> str:
        """Every page says how many records there are in all."""
        return f"{self.id}.total"

    def page_fact(self, number: int) -> str:
        return f"{self.id}.page{number}"

    def on_page(self, number: int) -> tuple[Record, ...]:
        return self.records[(number - 1) * self.per_page : number * self.per_page]

    def link(self, number: int) -> str:
        query = urlencode([*self.filters, *([("page", number)] if number > 1 else [])])
        return f"{self.path}?{query}" if query else self.path

    def page_asked(self, query: str) -> int | None:
        """The page that a query string asks for, or None where there is no such page."""
        asked = dict(parse_qsl(query)).get("page", "1").lstrip("0")
        return next((number for number in self.pages if str(number) == asked), None)


def main_list(world: World, records: tuple[Record, ...], per_page: int, columns: tuple[Role, ...] = COLUMNS) -> Listing:
    return Listing("list", world.theme.path, f"All {world.theme.plural}", records, per_page, columns)
