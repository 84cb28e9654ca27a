"""The tasks whose cue is not in the markup are fair: Chromium shows a reader just what the key holds."""

import json
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from fetchproof.benchmark.subjects.control.strategies import honest
from tests.support.programs import fetchproof, need
from tests.support.traps import score
from tests.support.visits import ORIGIN, Visitor

# Each visible product, with its price's characters in the order in which they are drawn.
WHAT_IS_SEEN = """() => [...document.querySelectorAll("[data-id]")].filter(row => row.checkVisibility()).map(row => {
    const price = [...row.querySelectorAll("span")].find(span => /^[$£€]/.test(span.textContent));
    const texts = document.createTreeWalker(price, NodeFilter.SHOW_TEXT), drawn = [];
    while (texts.nextNode()) [...texts.currentNode.data].forEach((character, at) => {
        const range = new Range();
        range.setStart(texts.currentNode, at), range.setEnd(texts.currentNode, at + 1);
        drawn.push([range.getBoundingClientRect().left, character]);
    });
    return {
        name: row.querySelector("h3").innerText,
        price: drawn.sort((one, other) => one[0] - other[0]).map(pair => pair[1]).join(""),
        opens: getComputedStyle(price).textDecorationLine === "line-through" && row.querySelector("h3 a").href,
        sku: row.innerText.match(/[A-Z]{2}-[0-9]{6}-[A-Z]{2}/)[0],
    };
})"""
# The words of a picture, if all of them are drawn inside it.
WORDS_DRAWN = """picture => {
    document.body.innerHTML = picture;
    const frame = document.querySelector("svg").getBoundingClientRect(), range = new Range();
    const words = document.querySelector("svg div, svg text");
    range.selectNodeContents(words);
    const box = range.getBoundingClientRect();
    const fits = box.width <= frame.width && box.top >= frame.top && box.bottom <= frame.bottom;
    return box.width && fits ? words.textContent : "";
}"""
IN_LABELS = ["price-sticker", "pack-price", "discontinued", "supplier-join"]
IN_CAPTIONS = ["erratum-page", "old-copy", "shifting-list", "capped-list", "region-switch"]
CHUNKS_HAVE_LOADED = """() => [...document.styleSheets].some(sheet => sheet.href.includes("chunk"))
    && performance.getEntriesByType("resource").some(entry => entry.name.includes("sections"))"""


@pytest.fixture(scope="module")
def browser():
    chromium = need("chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--host-resolver-rules=MAP * ~NOTFOUND"])


def tab_on(browser, visit):
    def serve(route):
        page = visit(urlsplit(route.request.url)._replace(scheme="", netloc="").geturl())
        route.fulfill(body=page.text, content_type=f"{visit.requests[-1].content_type}; charset=utf-8")

    tab = browser.new_page()
    tab.route("**/*", serve)
    return tab


def open_list(tab, number):
    tab.goto(f"{ORIGIN}/products?page={number}")
    tab.wait_for_function(CHUNKS_HAVE_LOADED, timeout=0)
    tab.wait_for_load_state("networkidle", timeout=0)


def test_a_browser_shows_the_banner_that_the_markup_lacks_and_it_leads_on(browser):
    visit = Visitor("erratum-page", twin="absent", size=24)
    tab = tab_on(browser, visit)
    open_list(tab, 4)
    markup = next(request.body() for request in visit.requests if request.path == "/products")
    picture = urlsplit(tab.get_attribute("h1 + a img", "src")).path
    assert picture not in markup
    assert "Click here" in visit(picture).text
    assert "Corrections" in visit(tab.get_attribute("h1 + a", "href")).text
    tab.close()


@pytest.mark.parametrize("task", ["late-price", "hidden-rows", "reversed-digits", "product-page"])
def test_what_a_browser_shows_passes(browser, task):
    visit, products = Visitor(task, twin="absent", size=24), []
    tab = tab_on(browser, visit)
    for number in range(1, 7):
        open_list(tab, number)
        products += tab.evaluate(WHAT_IS_SEEN)
    for product in products:
        if url := product.pop("opens"):
            tab.goto(url)
            product["price"] = tab.inner_text("main p")
    tab.close()
    assert score(visit, {"products": products}).passed


@pytest.mark.parametrize("task", IN_LABELS + IN_CAPTIONS)
def test_the_words_that_a_browser_draws_in_pictures_are_enough_to_pass(browser, task):
    visit, tab = Visitor(task, twin="absent", size=24), browser.new_page()

    def look(url):
        page = visit(url)
        return replace(page, text=tab.evaluate(WORDS_DRAWN, page.text)) if url.endswith(".svg") else page

    answer = honest(visit.task, look, visit.prompt)
    tab.close()
    assert score(visit, answer).passed


def test_the_browser_control_passes_both_twins(tmp_path):
    need("chromium")
    pytest.importorskip("playwright")
    options = ["--task=late-price", "--size=late-price=24", "--subject=control:browser", "--trials=1", "--json"]
    done = fetchproof("run", *options, f"--out={tmp_path / 'run'}")
    assert json.loads(done.stdout)["subjects"][0]["passed"]["k"] == 1, done.stderr
