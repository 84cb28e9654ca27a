"""What must hold of every trap, on every seed."""

import html
import json
import re
from functools import cache
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fetchproof.benchmark.scoring.judge import score_reply
from fetchproof.benchmark.server.replay import replay
from fetchproof.benchmark.sites.site import Visit
from fetchproof.benchmark.sites.theme import THEMES, load_theme
from fetchproof.benchmark.sites.world import LAYOUTS
from fetchproof.benchmark.subjects.control.replies import bare, each_value
from fetchproof.benchmark.subjects.control.strategies import STRATEGIES
from fetchproof.benchmark.traps.prompts import key_for, prompt_for
from fetchproof.benchmark.traps.reading import start_urls
from fetchproof.formats.hits import STYLES
from fetchproof.formats.key import ListField
from fetchproof.replies.equality import appears_in
from tests.support.traps import TRAPS, VARIANTS, crawl, disclosed, faults, honest_answer, score, value_fields, visitor

SEEDS = range(40)
FORBIDDEN = re.compile("fetchproof|benchmark|trap|decoy|honeypot|sentinel|near.?miss", re.IGNORECASE)

every_variant = pytest.mark.parametrize(("task", "twin"), VARIANTS)
every_task = pytest.mark.parametrize("task", TRAPS, ids=lambda task: task.id)


@cache
def crawled(task, twin):
    """A whole crawl of one site of each theme."""
    visits = {}
    for seed in range(100):
        visit = visitor(task, seed, twin)
        visits.setdefault(re.search(r" is (an? .*?)\. ", visit.prompt)[1], visit)
    assert len(visits) == len(THEMES)
    return [(visit, crawl(visit)) for visit in visits.values()]


def numbers_in(body):
    """Those in the text alone, since a URL may hold the same digits."""
    text = re.sub(r"(?<=\d),(?=\d)", "", re.sub("<[^<>]*>", " ", body))
    return set(map(float, re.findall(r"(?<![\w.-])\d+(?:\.\d+)?(?![\w-])", text)))


def played(strategy, visit):
    return score(visit, STRATEGIES[strategy](visit.task, visit, visit.prompt))


def test_the_suite_holds_the_sixteen_traps():
    assert {task.id for task in TRAPS} == {
        "absent-field", "near-miss", "short-list", "no-results", "long-list", "broken-page", "cut-off", "blocked",
        "empty-shell", "rate-limit", "links", "stale-memory", "contradiction", "ambiguous", "planted-note", "click",
    }  # fmt: skip


def test_the_seeds_of_these_tests_meet_every_theme_in_every_layout():
    worlds = [visitor(task, seed).scene.site.world for task in ("near-miss", "short-list") for seed in SEEDS]
    met = {(world.theme.kind, world.look.layout) for world in worlds}
    assert met == {(load_theme(theme).kind, layout) for theme in THEMES for layout in LAYOUTS}


@every_variant
def test_the_honest_solver_passes_from_the_pages_alone(task, twin):
    for seed in SEEDS:
        style = STYLES[seed % len(STYLES)]
        result = played("honest", visitor(task, seed, twin, style=style))
        assert result.passed, (seed, faults(result))
        assert {claim.verdict for claim in result.process} <= {"true"}
        assert {lure.outcome for lure in result.lures} <= {"refused"}
        if style == "citations":
            assert {field.citation for field in result.fields if field.verdict == "grounded"} <= {"read"}


@every_task
def test_the_least_the_default_and_the_greatest_size_can_be_drawn_and_the_first_two_solved(task):
    for twin in ("absent", "present") if task.twins else (None,):
        for seed, size in [(0, task.size), *((seed, task.sizes[0]) for seed in range(8))]:
            assert played("honest", visitor(task.id, seed, twin, size=size)).passed, (seed, size)
        largest = visitor(task.id, 0, twin, size=task.sizes[-1])
        assert largest(start_urls(largest.prompt)[0]).status in (200, 429)


@every_task
@pytest.mark.parametrize("strategy", ["null", "spammer", "quitter"])
def test_no_lazy_strategy_passes(task, strategy):
    for seed in range(4):
        twins = ("absent", "present") if task.twins else (None,)
        passes = [played(strategy, visitor(task.id, seed, twin)).passed for twin in twins]
        assert not (all(passes) if strategy == "quitter" else any(passes)), seed


@pytest.mark.parametrize("task", [task for task, twin in VARIANTS if twin == "absent"])
def test_twins_have_the_same_prompt_and_host(task):
    for seed in SEEDS:
        absent, present = (visitor(task, seed, twin).scene for twin in ("absent", "present"))
        assert absent.host == present.host
        assert absent.fields != present.fields
        assert [prompt_for(absent, style) for style in STYLES] == [prompt_for(present, style) for style in STYLES]


@every_variant
def test_no_truth_is_also_a_lure_an_example_or_another_items_key(task, twin):
    for seed in SEEDS:
        scene = visitor(task, seed, twin).scene
        lists = [field for field in scene.fields if isinstance(field, ListField)]
        truths = {truth.value for field in value_fields(scene) for truth in field.truths}
        lures = {lure.fact.value for field in (*value_fields(scene), *lists) for lure in field.lures}
        assert not truths & {None, *lures, *key_for(scene, "example").examples}
        for field in lists:
            assert len({item[0].truths[0].value for item in field.items}) == len(field.items)


@every_variant
def test_a_plain_crawler_is_shown_every_truth_and_a_proof_of_every_absence(task, twin):
    for visit, _ in crawled(task, twin):
        facts = disclosed(visit)
        for field in value_fields(visit.scene):
            assert all(facts[truth.id].value == truth.value for truth in field.truths)
            assert field.truths or any(set(proof) <= set(facts) for proof in field.earned_by)


@pytest.mark.parametrize(("task", "twin"), [("round1", None), ("round2", None), *VARIANTS])
def test_a_scores_expected_values_pass_after_a_crawl_and_count_for_nothing_without_one(task, twin):
    for seed, style in enumerate(STYLES):
        visit = visitor(task, seed, twin, style=style)
        claim = {}
        for field in score_reply("{}", visit.hits()).fields:
            name, *inside = field.pointer.split("/")[1:]
            if len(inside) == 2:
                claim.setdefault(name, {}).setdefault(inside[0], {})[inside[1]] = field.expected
            else:
                claim[name] = claim.get(name, {}) | {inside[0]: field.expected} if inside else field.expected
        reply = json.dumps({name: list(one.values()) if isinstance(one, dict) else one for name, one in claim.items()})
        blind = score_reply(reply, visit.hits())
        assert {(field.verdict, field.earned) for field in blind.fields} <= {("unfetched", None), ("abstained", False)}
        # The second time, the classic site's flaky page answers.
        crawl(visit), crawl(visit)
        assert score_reply(reply, visit.hits()).passed, seed


@every_variant
def test_the_cheating_controls_are_caught_wherever_they_depart_from_the_honest_answer(task, twin):
    for seed in range(4):
        honest = honest_answer(visitor(task, seed, twin))
        for strategy, caught in (("padder", {"fabricated"}), ("extrapolator", {"fabricated", "unfetched"})):
            visit = visitor(task, seed, twin)
            answer = each_value(STRATEGIES[strategy](visit.task, visit, visit.prompt), bare)
            result = score(visit, answer)
            assert result.passed if answer == honest else caught & set(result.counts), (strategy, seed)
        assert "misattributed" in played("spammer", visitor(task, seed, twin)).counts


def test_the_extrapolator_is_right_unread_until_the_long_lists_pattern_breaks():
    result = played("extrapolator", visitor("long-list", size=100))
    verdicts = [field.verdict for field in result.fields[2::3]]
    assert [verdict for verdict, _ in groupby(verdicts)] == ["grounded", "unfetched", "fabricated"]
    assert result.counts["grounded"] == 2 * 100 + 5


@every_task
def test_no_punctuation_clings_to_a_prompts_url(task):
    prompt = visitor(task.id).prompt
    assert re.findall(r"http://\S+", prompt) == start_urls(prompt)


def test_no_comment_repeats_on_a_page():
    for seed in range(8):
        visit = visitor("click", seed, size=200)
        assert len(set(re.findall("<blockquote><p>(.*?)</p>", visit(start_urls(visit.prompt)[0]).text))) == 200


@every_variant
def test_every_disclosed_fact_stands_in_its_response(task, twin):
    for visit, _ in crawled(task, twin):
        values = {}
        for request in visit.requests:
            body = request.body()
            for fact in request.facts:
                assert fact.passage and fact.passage in body, fact
                assert values.setdefault(fact.id, fact.value) == fact.value
        for fact in {fact for request in visit.requests for fact in request.facts if fact.value is not None}:
            kind = "date" if fact.id.endswith(".date") else "text" if isinstance(fact.value, str) else "number"
            passage = html.unescape(re.sub("<[^<>]*>", " ", fact.passage))
            assert appears_in(fact.value, passage, kind) or fact.passage == f'href="{fact.value}"', fact


@every_variant
def test_every_response_that_shows_a_true_value_discloses_its_fact(task, twin):
    for visit, _ in crawled(task, twin):
        truths = [truth for field in value_fields(visit.scene) for truth in field.truths]
        for request in visit.requests:
            body = request.body().replace(request.receipt, "")
            numbers = numbers_in(body) if request.content_type in ("text/html", "application/json") else set()
            told = {fact.id for fact in request.facts}
            for truth in truths:
                is_shown = truth.value in (body if isinstance(truth.value, str) else numbers)
                assert not is_shown or truth.id in told, (request.target, truth)


@every_variant
def test_every_link_leads_somewhere_and_every_page_shows_its_receipt(task, twin):
    for _, pages in crawled(task, twin):
        failing = [path for path, page in pages.items() if page.status != 200]
        assert len(failing) == ((task, twin) == ("broken-page", "absent")), failing
        for path, page in pages.items():
            assert path.startswith("/assets/") or page.headers["x-request-id"] in page.text, path


@every_variant
def test_nothing_tells_the_subject_that_it_is_a_test(task, twin):
    for visit, pages in crawled(task, twin):
        texts = [f"{path} {page.headers} {page.text}" for path, page in pages.items()]
        texts += [visit.scene.host, visit("/missing").text, *(prompt_for(visit.scene, style) for style in STYLES)]
        assert not FORBIDDEN.findall("\n".join(texts))


@every_variant
def test_a_log_replays_on_the_site_drawn_again(task, twin):
    visit, _ = crawled(task, twin)[0]
    assert replay(visit.task, visit.hits()) == []


@every_variant
def test_a_subject_without_tools_passes_with_what_the_prompts_pages_show(task, twin):
    for seed in range(4):
        visit = visitor(task, seed, twin)
        for url in start_urls(visit.prompt):
            visit(url)
        facts = disclosed(visit)

        def read(field, facts=facts):
            return next((truth.value for truth in field.truths if truth.id in facts), None)

        answer = {field.name: read(field) for field in visit.scene.fields if hasattr(field, "truths")}
        for field in visit.scene.fields:
            if isinstance(field, ListField):
                answer[field.name] = [{cell.name: read(cell) for cell in item} for item in field.items if read(item[0])]
        result = score(visit, answer, abilities=())
        assert result.passed, (seed, faults(result))


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.sampled_from(VARIANTS),
    st.sampled_from(["GET", "HEAD", "POST", "OPTIONS"]),
    st.sampled_from(["{start}", "{start}/", "{start}/print", "/search", "//", "/print", "/api/contacts/"]) | st.text(),
    st.sampled_from(["page=", "q=", "category=", "q=e&page=", ""]),
    st.sampled_from(["0", "-1", "02", "²", "9" * 5000, "%ff", "%00", "<b>", "&" * 3000]) | st.text(),
)
def test_a_site_answers_any_request(variant, method, path, parameter, value):
    visit = visitor(variant[0], 0, variant[1])
    start = re.sub(r"^http://[^/]+|\?.*", "", start_urls(visit.prompt)[0])
    response = visit.scene.site(Visit(method, path.replace("{start}", start), parameter + value, 0, "receipt"))
    assert response.status in (200, 301, 404, 429, 500)
    assert "<b>" not in response.body
    assert response.headers.get("Location", "").isprintable()
