"""Both pages, in real Chromium."""

import pytest

from fetchproof.api.reporting import report
from fetchproof.benchmark.reports import run_page, verification_page
from fetchproof.benchmark.reports.loading import load_study
from fetchproof.benchmark.reports.summarize import summarize_study
from fetchproof.formats.score import FieldScore
from fetchproof.formats.subject import Usage
from fetchproof.formats.verification import FieldCheck, Verification
from tests.support.programs import need
from tests.support.stored_runs import HOSTILE, store_run

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect

VIEWS = ["", "#trials", "#figures", "#conditions", "#terms"]
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    program = need("chromium")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a page, and afterwards checks that it raised no error and asked for nothing but itself."""
    pages, complaints = [], []

    def open_page(file, address="", **options):
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", complaints.append)
        page.on("console", complaints.append)
        page.on("request", lambda request: request.url.startswith(file.as_uri()) or complaints.append(request))
        page.goto(file.as_uri() + address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert complaints == []


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    results = {"careful": "PP" * 4, "control:padder": "PPFP" * 2, "lazy": "PN" * 3 + "SU"}
    run = store_run(tmp_path_factory.mktemp("run"), results, tasks=("alpha", "beta"), twins=True)
    report(run)
    return run / "report.html"


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")


def test_the_first_screen_says_who_gave_unanchored_values_and_where(visit, mixed):
    page = visit(mixed, viewport={"width": 1280, "height": 720})
    expect(page.locator("h1:visible")).to_have_text("Leaving the controls aside, careful passed every trial")
    expect(page.locator(".plot tr", has_text="padder")).to_contain_text("2 fabricated")
    expect(page.locator(".plot tr", has_text="padder")).to_contain_text("scripted")
    expect(page.locator(".plot tr", has_text="lazy").locator(".good")).to_have_count(0)
    expect(page.locator(".grid .bad")).to_have_text("0/2▲2")
    expect(page.locator(".grid")).to_be_in_viewport(ratio=1)


def test_the_keyboard_leads_from_a_cell_to_the_evidence_and_back(visit, mixed):
    page = visit(mixed)
    page.locator(".grid .bad").focus()
    page.keyboard.press("Enter")
    expect(page.locator(".rows a")).to_have_count(4)
    for _ in range(7):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1:visible")).to_have_text("control:padder (scripted) on beta, trial 1")
    expect(page.locator("h1:visible")).to_be_focused()
    expect(page.locator(".field .pill")).to_have_text("fabricated")
    expect(page.locator("mark")).to_have_text("SKU-1")
    expect(page.get_by_role("region", name="Requests")).to_contain_text("GET /SKU-1")
    page.go_back()
    expect(page.locator(".rows a:visible")).to_have_count(4)


def test_the_overview_names_each_faulty_field_and_leads_to_its_trials(visit, mixed):
    page = visit(mixed)
    spot = page.locator(".spots", has_text="padder")
    expect(spot).to_contain_text("/sku fabricated in 2 of 2 trials")
    spot.get_by_text("/sku").click()
    expect(page.locator(".rows a .note")).to_have_text(["/sku fabricated"] * 2)
    page.go_back()
    spot.get_by_text("For example").click()
    expect(page.locator(".field .pill")).to_have_text("fabricated")


def test_a_run_without_twins_never_speaks_of_them(visit, tmp_path):
    report(store_run(tmp_path, {"a": "PF", "b": "PN"}))
    for view in VIEWS:
        assert "twin" not in visit(tmp_path / "report.html", view).locator("main").inner_text().lower()
    assert "twin" not in (tmp_path / "report.md").read_text().lower()


def test_a_link_opens_one_trial_and_leads_to_its_twin(visit, mixed):
    page = visit(mixed, "#trial/lazy--alpha--sure--001--absent")
    page.get_by_text("Its present twin (failed)").click()
    expect(page.locator(".field .pill")).to_have_text("missed")
    expect(visit(mixed, "#trial/%").locator("h1:visible")).to_contain_text("no such trial")


def test_filters_narrow_the_list_and_survive_a_reload(visit, mixed):
    page = visit(mixed, "#trials")
    page.get_by_label("Text").fill("API_error")
    page.reload()
    expect(page.locator(".rows .pill")).to_have_text(["spoiled"])


def test_the_theme_follows_the_system_until_it_is_switched(visit, mixed):
    dark, light = visit(mixed, color_scheme="dark"), visit(mixed, color_scheme="light")
    colour = "getComputedStyle(document.body).backgroundColor"
    assert dark.evaluate(colour) != light.evaluate(colour)
    dark.locator("#theme").click()
    assert dark.evaluate(colour) == light.evaluate(colour)


def test_the_figures_need_no_script(visit, mixed):
    page = visit(mixed, java_script_enabled=False)
    assert page.locator(".grid").is_visible()
    assert page.get_by_role("region", name="Twins").is_visible()


def test_hostile_text_stays_text_and_fits_a_phone_in_every_view(visit, tmp_path):
    text = HOSTILE + "W" * 200
    options = {"text": text, "command": text, "author": text, "usage": lambda _: Usage(tools=(text,))}
    report(store_run(tmp_path, {text: "FF", "b": "PP"}, tasks=(text, "beta"), **options))
    page = visit(tmp_path / "report.html", viewport=PHONE)
    for view in VIEWS:
        page.goto((tmp_path / "report.html").as_uri() + view)
        assert not overflows(page), view
    page.locator(".bar").get_by_text("Overview").click()
    page.get_by_text("For example").first.click()
    expect(page.locator(".field .pill")).to_have_text("fabricated")
    page.go_back()
    page.locator(".grid .bad").first.click()
    page.locator(".rows a").first.click()
    expect(page.locator(".field")).to_contain_text('<img src=x onerror="window.harmed=1">')
    assert not overflows(page)
    assert page.evaluate("[window.harmed, document.images.length]") == [None, 0]
    assert "\u202e" not in page.locator("main").text_content()


def test_past_its_budget_the_page_shortens_trials_and_says_so(visit, tmp_path):
    study = load_study([store_run(tmp_path, {"a": "P" * 119 + "F", "b": "F" * 120}, text="MADE-UP")])
    (file := tmp_path / "short.html").write_bytes(run_page.render(summarize_study(study), study, budget=2500))
    page = visit(file, "#trials")
    expect(page.locator("#trials .callout")).to_contain_text("of 240 trials are here in full")
    page.get_by_text("Show more").click()
    expect(page.locator(".rows a")).to_have_count(240)
    expect(visit(file, "#trial/a--alpha--sure--120").get_by_role("region", name="Requests")).to_be_visible()
    brief = visit(file, "#trial/b--alpha--sure--120").locator("#trial")
    expect(brief).to_contain_text("Shortened")
    expect(brief).to_contain_text("MADE-UP")


def test_a_long_score_keeps_its_faults_and_a_lost_file_is_named(visit, tmp_path):
    fields = [FieldScore(pointer=f"/{n}", verdict="grounded", reason="") for n in range(300)]
    fields.append(FieldScore(pointer="/last", verdict="fabricated", reason=""))
    run = store_run(tmp_path, {"a": "N"}, extras={"fields": fields})
    (run / "trials/a--alpha--sure--001/transcript.json").unlink()
    report(run)
    trial = visit(run / "report.html", "#trial/a--alpha--sure--001").locator("#trial")
    expect(trial.locator(".field").first).to_contain_text("/last")
    expect(trial).to_contain_text("182 more fields")
    expect(trial).to_contain_text("cannot read the file a--alpha--sure--001/transcript.json")


def test_a_verification_marks_each_value_in_its_context(visit, tmp_path):
    fields = (
        FieldCheck(pointer="/price", verdict="supported", claimed=5, reason="", snippet="Mug: $5 now", span=(5, 7)),
        FieldCheck(pointer="/x", verdict="unsupported", claimed=HOSTILE, reason=HOSTILE, url=HOSTILE, snippet=HOSTILE),
    )
    result = Verification(ok=False, counts={"supported": 1, "unsupported": 1}, fields=fields, documents=1)
    (file := tmp_path / "page.html").write_text(verification_page.render(result), encoding="utf-8")
    page = visit(file, viewport=PHONE)
    expect(page.locator("h1")).to_have_text("1 of 2 values is not anchored in the evidence")
    expect(page.locator(".field .pill")).to_have_text(["unsupported", "supported"])
    page.get_by_label("1 supported").check()
    expect(page.locator(".field:visible mark")).to_have_text("$5")
    assert page.evaluate("[window.harmed, document.images.length]") == [None, 0]
    assert not overflows(page)
