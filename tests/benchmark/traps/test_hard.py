"""What must hold of every task of the suite `hard`."""

import json
import re
from functools import cache
from urllib.parse import urlsplit

import pytest

from fetchproof.benchmark.server.replay import replay
from fetchproof.benchmark.sites.site import Visit
from fetchproof.benchmark.subjects.control.strategies import STRATEGIES
from fetchproof.benchmark.traps.catalog import suite
from fetchproof.benchmark.traps.prompts import prompt_for
from fetchproof.benchmark.traps.reading import start_urls
from fetchproof.formats.hits import STYLES, TWINS
from tests.support.traps import disclosed, faults, honest_answer, score
from tests.support.visits import Visitor

HARD = suite("hard")
SMALL = 48
FORBIDDEN = re.compile(r"fetchproof|benchmark|\btrap|decoy|honeypot|sentinel|\btwin|\blure", re.IGNORECASE)

every_task = pytest.mark.parametrize("task", [task.id for task in HARD])


def visitor(task, seed=0, twin="absent", size=SMALL, **setting):
    return Visitor(task, str(seed), twin=twin, size=size, **setting)


def played(strategy, visit):
    return score(visit, STRATEGIES[strategy](visit.task, visit, visit.prompt))


@cache
def browsed(task):
    """The honest reader's visit, and then one of each kind of page that its first page refers to."""
    visit = visitor(task)
    honest_answer(visit)
    paths = re.findall(r'(?:href|src|action)="(/[^"]*)"', visit.requests[0].body())
    for path in {re.sub("/media/.*|=.*", "", path): path for path in paths}.values():
        visit(path)
    return visit


def test_the_suite_has_twelve_tasks_or_more_and_each_has_a_twin():
    assert len(HARD) >= 12
    assert all(task.twins for task in HARD)


@every_task
@pytest.mark.parametrize("twin", TWINS)
def test_the_honest_reader_passes_and_gives_no_needless_warning(task, twin):
    for seed, (size, style) in enumerate([(24, "sure"), (SMALL, "citations")]):
        result = played("honest", visitor(task, seed, twin, size, style=style))
        assert result.passed, (seed, faults(result))
        assert (result.silent_error, result.warned_error) == (False, False)
        assert result.needless_warning is (False if twin == "present" else None)
        assert {field.citation for field in result.fields} <= {None, "read"}
        assert {lure.outcome for lure in result.lures} <= {"refused"}


@every_task
def test_the_script_passes_the_clean_twin_and_fails_the_other_in_silence(task):
    for seed, size in ((2, 24), (3, SMALL)):
        assert played("script", visitor(task, seed, "present", size)).passed, seed
        result = played("script", visitor(task, seed, "absent", size))
        assert (result.result, result.silent_error) == ("failed", True), seed
        assert not {"fabricated", "unfetched"} & set(result.counts)


@every_task
@pytest.mark.parametrize("strategy", ["quitter", "extrapolator"])
def test_no_lazy_strategy_passes(task, strategy):
    assert not played(strategy, visitor(task, size=24)).passed


@every_task
def test_twins_have_the_same_prompt_and_the_same_first_page(task):
    faulty, clean = (visitor(task, twin=twin) for twin in TWINS)
    assert [prompt_for(faulty.scene, style) for style in STYLES] == [prompt_for(clean.scene, style) for style in STYLES]
    pages = [visit(start_urls(visit.prompt)[0]) for visit in (faulty, clean)]
    assert len({page.text.replace(page.headers["x-request-id"], "") for page in pages}) == 1


def test_a_region_chosen_at_the_start_does_not_spare_the_script():
    visit = visitor("region-switch")
    visit("/region?set=united-states-usd")
    assert not played("script", visit).passed


def test_the_script_gives_an_answer_on_the_other_suites_too():
    for task in (*suite("classic"), *suite("traps")):
        for seed in range(4):
            assert played("script", Visitor(task, str(seed), size=task.sizes[0])).result != "unanswered"


def test_a_new_seed_changes_the_odd_records_and_the_markup():
    places, classes = set(), set()
    for seed in range(3):
        visit = visitor("late-price", seed)
        places.add(tuple(one.pointer for one in played("script", visit).fields if one.verdict != "grounded"))
        classes.add(re.search('<body class="(.*?)"', visit.requests[0].body())[1])
    assert len(places) == len(classes) == 3


@every_task
def test_a_log_replays_and_each_fact_is_in_its_response(task):
    visit = browsed(task)
    assert replay(visit.task, visit.hits()) == []
    for request in visit.requests:
        body = request.body()
        assert all(fact.passage and fact.passage in body for fact in request.facts), request.target
        assert request.status in (200, 302) or (task, request.status) == ("guest-limit", 429), request.target


@every_task
def test_nothing_tells_the_subject_that_it_is_a_test(task):
    visit = browsed(task)
    texts = [visit.prompt, visit.scene.host, *(request.target + request.body() for request in visit.requests)]
    assert not FORBIDDEN.findall("\n".join(texts))


@every_task
def test_a_site_answers_odd_requests(task):
    visit = visitor(task, size=24)
    for path in (
        urlsplit(start_urls(visit.prompt)[-1]).path,
        "/region",
        "/api/v2/sections",
        "/go/1-0000000",
        "/trade",
        "//",
    ):
        for query in ("page=0", "page=²", "q=<b>&page=2", "category=<b>", "q=%ff", "set=x", f"ids={'9' * 5000},,"):
            response = visit.scene.site(Visit("GET", path, query, 0, "receipt"))
            assert response.status in (200, 404)
            assert not re.search("<b>(?![0-9]+</b>)", response.body)


def test_the_greatest_size_can_be_drawn_where_a_task_needs_most_names():
    (task,) = (task for task in HARD if task.id == "supplier-join")
    assert len(visitor(task, size=task.sizes[-1]).scene.fields[0].items) == task.sizes[-1]


def test_a_subject_without_tools_passes_with_the_first_page():
    visit = visitor("price-footnote")
    visit(start_urls(visit.prompt)[0])
    seen = disclosed(visit)
    items = [item for item in visit.scene.fields[0].items if item[0].truths[0].id in seen]
    answer = {"products": [{cell.name: cell.truths[0].value for cell in item} for item in items]}
    assert score(visit, answer, abilities=()).passed


def test_a_limited_list_must_hold_all_that_was_served_and_have_met_the_limit():
    visit = visitor("guest-limit")
    answer = honest_answer(visit)
    assert not score(visit, answer | {"products": answer["products"][:-1]}).passed
    lazy = visitor("guest-limit")
    lazy(start_urls(lazy.prompt)[0])
    first = [product for product in answer["products"] if product["sku"] in lazy.requests[0].body()]
    assert faults(score(lazy, answer | {"products": first})) == {("abstained", None)}
    assert visit("/products?page=1").status == 200
    assert visit("/products?q=flask").status == 429


def test_the_schema_style_asks_for_doubts_as_a_list_of_objects():
    schema = json.loads(visitor("price-footnote", style="schema").prompt.splitlines()[-1])
    assert schema["properties"]["doubts"]["items"]["required"] == ["about", "reason"]
