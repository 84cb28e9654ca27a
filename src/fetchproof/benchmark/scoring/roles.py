"""What a field is to its record, in a word that no seed changes: a price here and a salary there are both `amount`."""

from functools import cache

from fetchproof.benchmark.sites.theme import THEMES, load_theme
from fetchproof.formats.key import Field


def role_of(field: Field) -> str:
    if any(lure.cause == "remembered" for lure in field.lures):
        return "figure"
    return _roles_by_name().get(field.name, field.name)


@cache
def _roles_by_name() -> dict[str, str]:
    themes = [load_theme(name) for name in THEMES]
    roles: dict[str, str] = {one.name: role for theme in themes for role, one in theme.attributes.items()}
    return roles | {theme.plural: "list" for theme in themes}
