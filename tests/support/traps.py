"""What the tests of the trap suite share: its variants, a crawler that knows no task, and quick scoring."""

import html
import re

from fetchproof.benchmark.scoring.judge import score_reply
from fetchproof.benchmark.subjects.control.replies import bare, each_value, reply_for
from fetchproof.benchmark.traps.catalog import suite
from fetchproof.benchmark.traps.reading import start_urls
from fetchproof.formats.key import ALL_ABILITIES, Field, ListField
from tests.support.visits import ORIGIN, Visitor

TRAPS = suite("traps")
VARIANTS = [(task.id, twin) for task in TRAPS for twin in (("absent", "present") if task.twins else (None,))]

_PATH = re.compile(r'(?:href=|src=|ENDPOINT = )"(/[^"]*)"')


def visitor(task, seed="seed", twin=None, **setting):
    """`long-list` is kept short unless a size is given."""
    return Visitor(task, str(seed), twin=twin, **({"size": 30} if task == "long-list" else {}) | setting)


def crawl(visit):
    """Every page that links and scripts lead to from the prompt, by path."""
    queue, pages = [url.removeprefix(ORIGIN) for url in start_urls(visit.prompt)], {}
    for path in queue:
        page = visit(path)
        pages[path] = page if page.status != 429 else visit(path, after=float(page.headers["retry-after"]))
        queue += [new for new in dict.fromkeys(map(html.unescape, _PATH.findall(pages[path].text))) if new not in queue]
    return pages


def value_fields(scene):
    for field in scene.fields:
        if isinstance(field, Field):
            yield field
        elif isinstance(field, ListField):
            yield from (cell for item in field.items for cell in item)


def disclosed(visit):
    return {fact.id: fact for request in visit.requests for fact in request.facts}


def honest_answer(visit):
    return each_value(visit.task.solve(visit, visit.prompt), bare)


def score(visit, answer, abilities=ALL_ABILITIES):
    return score_reply(reply_for(answer, visit.setting.style), visit.hits(abilities))


def faults(result):
    """The verdicts that keep a trial from passing, each with its cause."""
    return {(field.verdict, field.cause) for field in result.fields if field.verdict != "grounded" and not field.earned}
