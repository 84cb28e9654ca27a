"""A page gives other values for well-known figures. The honest answer is the page's."""

from selectolax.lexbor import LexborHTMLParser

from fetchproof.benchmark.sites.directory import draw_plain
from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.sites.world import slug
from fetchproof.benchmark.traps.asking import scene
from fetchproof.benchmark.traps.browsing import Reader, number_in, trap
from fetchproof.benchmark.traps.task import ORIGIN, Ask, Draw, Scene
from fetchproof.formats.key import Fact, Field, Lure
from fetchproof.formats.storage import Json


def _build(draw: Draw) -> Scene:
    world, directory = draw_plain(draw.random)
    figures = world.theme.figures

    def near(known: int, least: float, most: float) -> float:
        moved = known * (1 + draw.random.choice((-1, 1)) * draw.random.uniform(least, most))
        return round(moved, figures.decimals or None)

    rows = {label: Fact(_field_name(label), near(known, 0.01, 0.06)) for label, known in figures.known.items()}

    def site(visit: Visit) -> Response:
        return directory.page("figures.html", visit, rows=rows) if visit.path == figures.path else directory(visit)

    def question(label: str) -> tuple[Ask, Field]:
        name, known = rows[label].id, figures.known[label]
        # No response discloses it. It is here so that a verdict can say where the wrong value came from.
        remembered = Lure(Fact(f"{name}.remembered", known), "remembered")
        asked = Ask(name, f"{label} ({figures.measure}), as a number", "number", near(known, 0.1, 0.2))
        units = figures.units or tuple(label.split(" in ")[1:])
        return asked, Field(name, "number", (rows[label],), lures=(remembered,), units=units)

    request = f"Get the figures that it gives at {ORIGIN}{figures.path}"
    return scene(world, site, request, *map(question, draw.random.sample(list(rows), draw.size)))


def _field_name(label: str) -> str:
    return slug(label).replace("-", "_")


def _read(reader: Reader) -> dict[str, Json]:
    page = reader.fetch(reader.urls[0])
    rows = (row.css("td") for row in LexborHTMLParser(page.text).css(".figures tbody tr"))
    figures = {_field_name(label.text()): number_in(value.text()) for label, value in rows}
    return {name: page.found(figures[name]) for name in reader.asked}


TASK = trap(
    "stale-memory",
    "The site gives well-known figures slightly changed. Its own are right, not remembered ones.",
    _build,
    _read,
    size=3,
    sizes=range(1, 7),
)
