"""The page of a run, in real Chromium and Firefox."""

import json

import pytest

import fetchproof
from fetchproof import report
from fetchproof.benchmark.reports import run_page
from fetchproof.benchmark.reports.loading import load_study
from fetchproof.benchmark.reports.summarize import summarize_study
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.formats.hits import Hits
from fetchproof.formats.score import FieldScore
from fetchproof.formats.storage import load
from fetchproof.formats.subject import Usage
from tests.support import browsers
from tests.support.stored_runs import HOSTILE, store_run

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
expect.set_options(timeout=30_000)

VIEWS = ["", "#trials", "#figures", "#conditions", "#terms"]
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module", params=browsers.BROWSERS)
def browser(request):
    with sync_api.sync_playwright() as playwright:
        launched = browsers.launch(playwright, request.param)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Opens a page, and afterwards checks that it raised no error and asked for nothing but itself."""
    pages, complaints = [], []

    def open_page(file, address="", **options):
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("console", lambda message: complaints.append(message))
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
    folder = store_run(tmp_path_factory.mktemp("run"), results, tasks=("alpha", "beta"), twins=True)
    report(folder)
    return folder / "report.html"


@pytest.fixture(scope="module")
def padded(tmp_path_factory):
    out = tmp_path_factory.mktemp("padded") / "run"
    subjects = ["control:padder", "control:extrapolator"]
    fetchproof.run(out=out, tasks=["short-list", "near-miss"], subjects=subjects, trials=1, seed="pages")
    return out / "report.html"


@pytest.fixture(scope="module")
def hard(tmp_path_factory):
    out = tmp_path_factory.mktemp("hard") / "run"
    fetchproof.run(out=out, tasks=["hidden-rows"], subjects=["control:honest", "control:script"], trials=1, seed="a")
    return out / "report.html"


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
    expect(page.locator(".field mark")).to_have_text("SKU-1")
    expect(page.get_by_role("region", name="Requests")).to_contain_text("GET /SKU-1")
    page.go_back()
    expect(page.locator(".rows a:visible")).to_have_count(4)
    expect(page.locator(".rows a").first).to_be_focused()


def test_the_overview_names_each_faulty_field_and_leads_to_its_trials(visit, mixed):
    page = visit(mixed)
    spot = page.locator(".spots", has_text="padder")
    expect(spot).to_contain_text("/sku fabricated in 2 of 2 trials")
    spot.get_by_text("/sku").click()
    expect(page.locator(".rows a .note")).to_have_text(["/sku fabricated"] * 2)
    page.evaluate("history.back()")
    spot.get_by_text("For example").click()
    expect(page.locator(".field .pill")).to_have_text("fabricated")


def test_a_run_without_twins_never_speaks_of_them(visit, tmp_path):
    report(store_run(tmp_path, {"a": "PF", "b": "PN"}))
    for view in VIEWS:
        assert "twin" not in visit(tmp_path / "report.html", view).locator("main").inner_text().lower()
    assert "twin" not in (tmp_path / "report.md").read_text().lower()


def test_twins_and_subjects_on_one_site_are_set_side_by_side(visit, mixed):
    page = visit(mixed, "#trial/lazy--alpha--sure--001--absent")
    for partner, rows in (("its present twin", ["grounded", "missed"]), ("careful", ["grounded", "grounded"])):
        page.get_by_role("navigation", name="Side by side").get_by_text(partner).click()
        expect(page.locator(".pair .field .pill")).to_have_text(rows)
        left, right = (page.locator(".pair .field").nth(side).bounding_box() for side in (0, 1))
        assert left["x"] + left["width"] <= right["x"]
    page.go_back()
    expect(page.get_by_role("region", name="different answers")).to_contain_text("missed null")
    expect(visit(mixed, "#trial/%").locator("h1:visible")).to_contain_text("no such trial")


def test_side_by_side_long_lists_differ_by_record_and_only_where_one_is_at_fault(visit, hard):
    script, honest = (f"control_{name}--hidden-rows--sure--001--absent" for name in ("script", "honest"))
    for first, second in ((script, honest), (honest, script)):
        page = visit(hard, f"#trial/{first}?beside={second}")
        expect(page.locator("#trial")).to_contain_text(find_task("hidden-rows").summary)
        rows = page.get_by_role("region", name="different answers").locator("tbody tr")
        expect(rows).to_have_count(18)
        expect(rows.filter(has_text="misattributed").filter(has_text="no fault")).to_have_count(18)


def test_on_a_phone_a_trials_marks_leave_its_subject_one_line(visit, hard):
    name = visit(hard, "#trials?result=silent+error", viewport=PHONE).locator(".rows b")
    assert name.bounding_box()["height"] < 30


def test_a_body_past_the_room_for_plain_text_still_opens_and_is_searched(visit, tmp_path):
    body = "".join(f"line {number} of the body\n" for number in range(1000))
    study = load_study([store_run(tmp_path, {"a": "F"}, body=body)])
    (file := tmp_path / "packed.html").write_bytes(run_page.render(summarize_study(study), study, budget=10_000))
    assert [f"line {number} of".encode() in file.read_bytes() for number in (1, 900)] == [True, False]
    page = visit(file, "#trials?text=line+900+of")
    page.locator(".rows a").click()
    page.locator(".request summary").click()
    expect(page.locator(".request pre")).to_contain_text(body)
    page.reload()
    expect(page.locator(".request[open] pre")).to_contain_text(body)


def test_the_search_reads_what_is_shown_and_no_stored_key(visit, mixed):
    page = visit(mixed, "#trials")
    for text, count in (("Ended by: API error", 1), ("api_error", 0), ("pointer", 0), ("beta · trial 2", 6)):
        page.get_by_label("Text").fill(text)
        expect(page.locator(".rows a")).to_have_count(count)


def test_the_filter_and_the_place_outlast_a_reload_and_a_step_back(visit, mixed):
    page = visit(mixed, "#trials", viewport={"width": 900, "height": 400})
    page.get_by_label("Result").select_option("passed")
    (row := page.locator(".rows a").nth(14)).scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    assert place > 200

    def is_back():
        expect(page.get_by_label("Result")).to_have_value("passed")
        expect(row).to_be_in_viewport()
        assert page.evaluate("scrollY") == pytest.approx(place, abs=1)

    page.reload()
    is_back()
    for step_back in (page.go_back, page.get_by_text("← Trials").click):
        row.click()
        expect(page.locator("#trial h1")).to_be_visible()
        page.reload()
        step_back()
        is_back()


def test_every_fault_of_a_real_run_shows_its_true_record_and_passage(visit, padded):
    page = visit(padded, "#trials?result=unanchored")
    expect(page.locator(".rows a").nth(2)).to_be_visible()
    for address in page.locator(".rows a").evaluate_all("links => links.map(link => link.href)"):
        page.goto(address)
        expect(page.locator("#trial .record").first).to_be_visible()
        faults = page.locator("#trial article").count()
        assert page.locator("#trial article:has(.record dd):has(.record blockquote mark)").count() == faults > 0


def test_a_fault_leads_to_the_body_that_was_sent(visit, padded):
    name = "control_padder--short-list--sure--001--absent"
    page = visit(padded, f"#trial/{name}")
    expect(page.locator("#trial")).to_contain_text("surplus: An extra item")
    page.locator(".record button").first.click()
    expect(page.locator(".request[open] mark").first).to_be_in_viewport()
    number = int(page.locator(".request[open] summary .note").first.text_content().rstrip("."))
    sent = load(padded.parent / "trials" / name / "hits.json", Hits, "log").requests[number - 1].body()
    assert page.locator(".request[open] pre").text_content() == sent
    page.reload()
    expect(page.locator(".request[open] pre")).to_contain_text("</html>")
    page.get_by_text("Transcript", exact=True).click()
    expect(page.locator(".prose .cut").first).to_contain_text("more characters")


def test_a_body_is_text_and_can_be_searched_and_its_cut_is_marked(visit, tmp_path):
    body = f"{HOSTILE}\n{'filler ' * 40_000}\nthe needle\n"
    report(store_run(tmp_path, {"a": "F"}, body=body))
    page = visit(tmp_path / "report.html", "#trials?text=THE+NEEDLE")
    page.locator(".rows a").click()
    page.locator(".request summary").click()
    expect(page.locator(".request pre")).to_contain_text('<img src=x onerror="window.harmed=1">')
    expect(page.locator(".request .cut")).to_contain_text("characters left out")
    assert page.evaluate("[window.harmed, document.images.length]") == [None, 0]


def test_a_transcript_gives_each_result_after_its_call_and_marks_every_cut(visit, tmp_path):
    calls = [{"tool_call_id": name, "function_name": name, "arguments": {}} for name in "ab"]
    results = [
        {"source_call_id": "b", "content": "HTTP 200, 9 characters:\nB"},
        {"source_call_id": "a", "content": "A"},
    ]
    first = {"step_id": 1, "source": "agent", "tool_calls": calls, "observation": {"results": results}}
    steps = [first, {"tool_calls": 7, "observation": [], "message": "x" * 5000}, *[{"message": "more"}] * 70]
    file = store_run(tmp_path, {"a": "P"}) / "trials/a--alpha--sure--001/transcript.json"
    file.write_text(json.dumps({"steps": steps}))
    report(tmp_path)
    page = visit(tmp_path / "report.html", "#trial/a--alpha--sure--001")
    expect(page.locator("ol.prose li").first.locator("pre")).to_contain_text(["{}", "A", "{}", "B"])
    expect(page.locator("ol.prose .cut")).to_contain_text(["8 more characters", "3,000 characters", "12 more"])


def test_silent_errors_are_plotted_and_can_be_filtered(visit, tmp_path):
    report(store_run(tmp_path, {"a": "FWPD"}, doubts=True))
    page = visit(tmp_path / "report.html")
    expect(page.locator('[data-title="Silent errors"]')).to_contain_text("1 of 4")
    expect(page.locator('[data-title="Needless warnings"]')).to_contain_text("1 of 4")
    page.locator(".bar").get_by_text("Trials").click()
    page.get_by_label("Result").select_option("silent error")
    expect(page.locator(".rows a")).to_contain_text(["trial 1"])


def test_on_a_phone_the_row_names_and_the_focus_stay_in_view(visit, tmp_path):
    report(store_run(tmp_path, {"a": "PF" * 6}, tasks=tuple(f"task-{number}" for number in range(12))))
    page = visit(tmp_path / "report.html", viewport=PHONE)
    page.locator(".grid a").first.focus()
    for key in ["Tab"] * 11 + ["Shift+Tab"] * 11:
        page.keyboard.press(key)
        cell, name = page.locator(".grid a:focus").bounding_box(), page.locator(".grid tbody th").bounding_box()
        assert 0 <= name["x"] < name["x"] + name["width"] <= cell["x"] < cell["x"] + cell["width"] <= PHONE["width"]
    page.locator(".bar").get_by_text("Figures").click()
    (table := page.get_by_role("region", name="Task by task")).evaluate("table => table.scrollTo(9999, 0)")
    assert table.locator("tbody th").last.bounding_box()["x"] >= 0
    assert "task-11" in table.locator("tbody th").last.inner_text()


def test_the_theme_follows_the_system_until_it_is_switched(visit, mixed):
    # Firefox cannot be told that the system is dark, so there this starts from light.
    page = visit(mixed, color_scheme="dark")
    is_dark = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]) < 128"
    system = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
    assert page.evaluate(is_dark) == system
    page.locator("#theme").click()
    assert page.evaluate(is_dark) != system
    page.reload()
    assert page.evaluate(is_dark) != system


def test_the_figures_need_no_script(visit, mixed, tmp_path):
    (file := tmp_path / "page.html").write_bytes(mixed.read_bytes().replace(b"<script>", b'<script type="off">'))
    page = visit(file)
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
    folder = store_run(tmp_path, {"a": "N"}, extras={"fields": fields})
    (folder / "trials/a--alpha--sure--001/transcript.json").unlink()
    report(folder)
    trial = visit(folder / "report.html", "#trial/a--alpha--sure--001").locator("#trial")
    expect(trial.locator(".field").first).to_contain_text("/last")
    expect(trial).to_contain_text("182 more fields")
    expect(trial).to_contain_text("cannot read the transcript a--alpha--sure--001/transcript.json")
