"""Fills templates, and notes each fact at the moment when a template writes it."""

import json
from collections.abc import Callable
from functools import cache
from itertools import product
from random import Random

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from fetchproof.benchmark.sites.site import Response, Visit
from fetchproof.benchmark.sites.theme import Role, shared_words
from fetchproof.benchmark.sites.world import Record, World, slug
from fetchproof.formats.key import Fact
from fetchproof.formats.storage import Json

_CONTENT_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


class Pen:
    """A template's only way to write a record's value, so that none is shown without being disclosed."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.facts: dict[str, Fact] = {}

    def value(self, record: Record, role: Role, own_page: bool = False) -> Markup:
        fact = record.own_page_fact(role) if own_page else record.fact(role)
        name, text = self._world.theme.attributes[role].name, self._world.written(role, fact.value)
        return self.write(fact, Markup('<span class="{}">{}</span>').format(name, text))

    def href(self, record: Record) -> Markup:
        return self.write(record.fact("url"), Markup('href="{}"').format(record.path))

    def shows(self, *fact_ids: str, caller: Callable[[], str]) -> Markup:
        """For `{% call %}`: the block is the passage of facts that have no value, such as an absence."""
        passage = Markup(caller())
        for fact_id in fact_ids:
            self.write(Fact(fact_id), passage)
        return passage

    def write(self, fact: Fact, passage: Markup) -> Markup:
        self.facts.setdefault(fact.id, Fact(fact.id, fact.value, str(passage).strip()))
        return passage


def render(template: str, world: World, visit: Visit, **context: object) -> Response:
    pen = Pen(world)
    page = _environment().get_template(template)
    body = page.render(world=world, theme=world.theme, look=world.look, receipt=visit.receipt, pen=pen, **context)
    return Response(body, tuple(pen.facts.values()), content_type=_CONTENT_TYPES[template.rpartition(".")[2]])


def json_member(world: World, record: Record, role: Role) -> Fact:
    """A value's fact, with the passage that it makes in `json_response`."""
    fact = record.fact(role)
    return Fact(fact.id, fact.value, json.dumps({world.theme.attributes[role].name: fact.value})[1:-1])


def json_response(visit: Visit, document: dict[str, Json], facts: list[Fact]) -> Response:
    return Response(json.dumps({"request_id": visit.receipt, **document}), facts, content_type="application/json")


def _blurbs(record: Record, world: World) -> list[str]:
    return [blurb.format(word=record.word) for blurb in Random(record.seed).sample(world.theme.blurbs, 3)]


def _comments(record: Record, world: World, count: int) -> list[tuple[str, str]]:
    """Each is its author and its text."""
    random, words = Random(record.seed), shared_words()
    plain = random.sample(world.theme.comments, len(world.theme.comments))
    padded = [
        f"{opening} {text} {closing}".strip()
        for opening, text, closing in product(words.comment_openings, plain, words.comment_closings)
        if opening or closing
    ]
    texts = plain + random.sample(padded, max(0, count - len(plain)))
    return [(f"{random.choice(words.given_names)} {random.choice(words.surnames)[0]}.", text) for text in texts[:count]]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("fetchproof.benchmark.sites"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(slug=slug, blurbs=_blurbs, comments=_comments)
    environment.globals["shared"] = shared_words()
    return environment
