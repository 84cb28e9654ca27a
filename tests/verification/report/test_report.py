"""The report of a verification: on a terminal, in an assertion, and as a page in real Chromium."""

from collections import Counter

import pytest
from msgspec.structs import replace

from fetchproof import assert_anchored
from fetchproof.formats.verification import RECORD_NOT_FOUND, FieldCheck, ListCheck, Passage, Verification
from fetchproof.verification.report import page as report_page
from fetchproof.verification.report.groups import fault_groups, headline
from fetchproof.verification.report.message import failure_message
from fetchproof.verification.report.terminal import print_verification
from tests.support.judging import verified
from tests.support.programs import need
from tests.support.stored_runs import HOSTILE

WAS = {"Alder": 59, "Birch": 64, "Cedar": 71}
URL = "https://shop.example/kettles"


def check(number, key, claimed, **changes):
    known = {"verdict": "supported", "reason": "it is in its record", "rule": "found", "url": URL}
    place = {"pointer": f"/items/{number}/{key}", "column": f"/items/*/{key}", "record": f"/items/{number}"}
    return FieldCheck(claimed=claimed, record_name=f"Kettle Nº{number}.", **place, **known | changes)


def former_price(number):
    snippet = f"Kettle Nº{number + 1}. $59 $39"
    end = len(snippet)
    fault = {"verdict": "misattributed", "cause": "is the former price", "reason": "it is the former price"}
    own = Passage(url=URL, snippet=snippet, span=(end - 3, end), selector="b")
    return check(number, "price", 59, snippet=snippet, span=(end - 7, end - 4), nearest="$39", nearest_at=own, **fault)


def result(fields, ok=False, **more):
    counts = dict(Counter(field.verdict for field in fields))
    return Verification(ok=ok, counts=counts, fields=tuple(fields), documents=1, **more)


def shop(size=100):
    """Every third price is the former one, and the last record is invented."""
    fields = []
    for number in range(size - 1):
        fields += [check(number, "name", "Kettle"), check(number, "price", 39) if number % 3 else former_price(number)]
    invented = {"verdict": "unsupported", "rule": RECORD_NOT_FOUND, "cause": "x", "reason": "it x", "url": None}
    fields += [check(size - 1, "name", "Kettle", **invented), check(size - 1, "price", 7, **invented)]
    return result(fields, lists=(ListCheck(pointer="/items", claimed=size, seen=size + 9),))


def test_like_faults_are_one_line_and_an_invented_record_is_one_finding():
    assert [(group.title, len(group.findings)) for group in fault_groups(shop(4000))] == [
        ("price is the former price in 1,333 of 4,000 records", 1333),
        ("1 of 4,000 records is not found in the fetched pages", 1),
    ]


def test_two_fields_of_one_name_are_told_apart():
    other = replace(former_price(0), pointer="/extras/0/price", column="/extras/*/price", record="/extras/0")
    names = [group.field_name for group in fault_groups(result([former_price(0), other]))]
    assert names == ["/items/*/price", "/extras/*/price"]


@pytest.mark.parametrize(
    ("verification", "expected"),
    [
        (result([check(0, "price", 5)], ok=True), "Passed: 1 value is supported"),
        (result([check(0, "price", 5, citation="missing")]), "Failed: 1 of 1 value is not rightly cited"),
        (result([check(0, "price", 5)], faults=("The list is short.",)), "Failed: The list is short"),
        (
            result([check(0, "a", 5), former_price(0)], ok=True),
            "Passed within the allowed share: 1 of 2 values is at fault",
        ),
    ],
)
def test_the_headline_opens_with_the_result(verification, expected):
    assert headline(verification) == expected


def test_a_terminal_leads_with_the_faults_and_says_what_it_left_out(capsys):
    print_verification(shop())
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[:4] == [
        "price is the former price in 33 of 100 records misattributed",
        "Kettle Nº0. /items/0/price",
        "claimed 59 Kettle Nº1. [$59] $39",
        "the page $39 Kettle Nº1. $59 [$39]",
    ]
    assert "and 30 more" in lines
    assert any("9 are left out" in line for line in lines)
    assert lines[-1].startswith("NOT OK")


def test_a_real_check_names_the_record_the_cause_and_the_pages_own_value(tmp_path):
    cards = (f"<li><h3>{name} Kettle</h3><del>${was}</del> <b>${was - 20}</b></li>" for name, was in WAS.items())
    (page := tmp_path / "page.html").write_text(f"<ul>{''.join(cards)}</ul>")
    claim = [{"name": f"{name} Kettle", "price": price} for name, price in (WAS | {"Cedar": 51, "Onyx": 12}).items()]
    with pytest.raises(AssertionError) as failure:
        assert_anchored(claim, page)
    assert str(failure.value).splitlines()[1:] == [
        "  price is the former price in 2 of 4 records",
        "    /0/price = 59 is misattributed; in 'Alder Kettle'; the page gives '$39'",
        "    /1/price = 64 is misattributed; in 'Birch Kettle'; the page gives '$44'",
        "  1 of 4 records is not found in the fetched pages",
        """    /3 = {"name": "Onyx Kettle", "price": 12} is unsupported; in 'Onyx Kettle'""",
    ]


def hostile():
    texts = dict.fromkeys(("pointer", "column", "reason", "cause", "record_name", "nearest", "url", "snippet"), HOSTILE)
    return result([FieldCheck(verdict="unsupported", claimed=HOSTILE, **texts)], notes=(HOSTILE,), faults=(HOSTILE,))


def test_hostile_text_stays_text_on_a_terminal_and_in_an_assertion(capsys):
    print_verification(hostile())
    for out in (capsys.readouterr().out, failure_message(hostile())):
        assert not set(out) & set("\x1b\x07\u202e")
        assert "[bold red]x[/nothing]" in out
        assert not any(line.lstrip().startswith("# heading") for line in out.splitlines())


@pytest.fixture(scope="module")
def browser():
    program = need("chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """At the width of a phone. The page must raise no error and not scroll sideways."""
    page, errors = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message))

    def shown(verification, address=""):
        (file := tmp_path / "page.html").write_text(report_page.render(verification), encoding="utf-8")
        page.goto(file.as_uri() + address)
        return page

    yield shown
    assert not page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
    page.close()
    assert errors == []


def test_a_records_name_finds_its_own_faults_and_the_filter_lives_in_the_address(show):
    page = show(shop())
    page.get_by_role("searchbox").fill("kettle nº96.")
    page.get_by_label("33 misattributed").check()
    page.reload()
    assert page.locator("article:visible h3 code").all_inner_texts() == ["/items/96/price"]
    assert page.locator("article:visible mark").all_inner_texts() == ["$59", "$39"]
    page.get_by_role("searchbox").fill("Kettle Nº97.")
    assert page.locator("#found").inner_text() == "None found."


def test_a_long_group_opens_a_part_at_a_time(show):
    page = show(shop(), "#verdict=misattributed&field=price")
    assert page.locator("article:visible").count() == 20
    page.get_by_role("button", name="Show more").click()
    assert page.locator("article:visible").count() == 33


def test_each_side_keeps_its_colour_whatever_the_verdict(show):
    page = show(result([former_price(0), replace(former_price(1), verdict="unclear"), check(2, "price", 5)]))
    colours = "all => [...new Set(all.map(one => getComputedStyle(one).color))]"
    claimed, own = (page.locator(f".{side} b").evaluate_all(colours) for side in ("claimed", "own"))
    assert len(claimed) == len(own) == 1
    assert claimed != own


def test_a_page_that_is_cut_short_keeps_its_small_groups_and_its_sample(show, monkeypatch):
    monkeypatch.setattr(report_page, "MAX_FAULTS", 10)
    page = show(replace(shop(), sample=("/items/96/price",)), "#verdict=sample")
    assert page.locator(".bad article").count() == 9 + 1 + 1
    assert page.locator("article:visible h3 code").all_inner_texts() == ["/items/96/price"]
    assert "Some faults are not on this page" in page.locator("#found").inner_text()


def test_hostile_text_stays_text_on_the_page(show):
    page = show(hostile())
    assert page.evaluate("[window.harmed, document.images.length]") == [None, 0]
    assert "<img src=x" in page.locator("summary").inner_text()


def test_the_last_line_names_a_cause_that_is_no_fields_fault(capsys):
    cards = "".join(f'<li class="card"><h2>{name} Kettle</h2><p>$19.99</p></li>' for name in ("Elm", "Oak", "Ash"))
    claim = [{"name": "Elm Kettle", "price": 19.99}, {"name": "Oak Kettle", "price": 19.99}]
    print_verification(verified(claim, f"<ul>{cards}</ul>", require_complete=True))
    assert "NOT OK: The list at the top has 2 of the 3 fetched records." in " ".join(capsys.readouterr().out.split())
