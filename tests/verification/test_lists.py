# ruff: noqa: E501
"""Whole lists: what they leave out, repeat or invent, and what cannot change their verdicts."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.judging import faults, page, verified

ITEMS = [
    {"name": f"Kettle {chr(65 + n % 26)}{n // 26}x", "sku": f"KT-{7001 + 13 * n}", "price": 10.25 + n}
    for n in range(40)
]
CARD = '<li class="card"><h2>{name}</h2><p class="s">{sku}</p><p class="p">${price}</p></li>'
ROW = "<tr><td>{name}</td><td>{sku}</td><td>${price}</td></tr>"
FRAMES = {
    CARD: "<nav><li>Home</li></nav><ul>{}</ul>",
    ROW: "<table><tr><th>Name</th><th>SKU</th><th>Price</th></tr>{}</table>",
}


def pages(template=CARD, size=10):
    parts = ("".join(template.format(**item) for item in ITEMS[at : at + size]) for at in range(0, len(ITEMS), size))
    return [page(FRAMES[template].format(part), url=f"https://shop.example/list/{at}") for at, part in enumerate(parts)]


@pytest.mark.parametrize("template", FRAMES)
@pytest.mark.parametrize("size", [10, 40])
@pytest.mark.parametrize("order", [1, -1])
def test_a_list_is_held_against_the_records_of_all_pages(template, size, order):
    fetched = [*pages(template, size), pages(template, size)[0]][::order]
    for count in (40, 31, 12):
        result = verified({"items": ITEMS[:count]}, *fetched)
        assert [(one.pointer, one.claimed, one.seen) for one in result.lists] == [("/items", count, 40)]
        assert result.ok
        assert verified({"items": ITEMS[:count]}, *fetched, require_complete=True).ok is (count == 40)


def test_row_numbers_and_an_envelope_are_not_called_invented():
    claim = {"status": "ok", "page": 1, "count": 3, "items": [{"id": n} | item for n, item in enumerate(ITEMS[:3], 1)]}
    assert set(faults(claim, *pages()).values()) == {"skipped"}
    assert faults(claim | {"count": 77}, *pages())["/count"] == "unsupported"


def test_values_that_change_places_in_one_card_are_caught_by_the_other_cards():
    trips = [("VR 312", "07:10", "07:30"), ("VR 318", "13:45", "14:10"), ("VR 326", "20:30", "20:50")]
    listing = "".join("<div class=t><h3>{}</h3><p><b>{}</b></p><p><b>{}</b></p></div>".format(*trip) for trip in trips)
    claim = [dict(zip(("flight", "leaves", "lands"), trip, strict=True)) for trip in trips]
    assert faults(claim, listing) == {}
    claim[1] |= {"leaves": "14:10", "lands": "13:45"}
    assert faults(claim, listing) == {"/1/leaves": "misattributed", "/1/lands": "misattributed"}


CARDS = "".join(
    f'<li data-id="{811 + n}">{CARD.format(**item)[17:-5]}<sup>{"abc"[n]}</sup></li>'
    for n, item in enumerate(ITEMS[:3])
)


@pytest.mark.parametrize(
    "correction",
    [
        page('{"811": {"p": "$10.25"}, "812": {"p": "$8.40"}}', "json", "https://shop.example/api"),
        page(
            "<h1>Corrections</h1><p>KT-7014 costs $8.40 now.</p><p>KT-9000 costs $3.10 now.</p>",
            url="https://shop.example/c",
        ),
        page(f"<ul>{CARDS}</ul><p><sup>a</sup> Lid sold apart.</p><p><sup>b</sup> Cut to $8.40 at the till.</p>"),
    ],
)
def test_a_value_that_is_given_elsewhere_under_the_records_id_or_mark_is_its_own(correction):
    def with_price(at):
        return [item | {"price": 8.4} if n == at else item for n, item in enumerate(ITEMS[:3])]

    assert faults(with_price(1), f"<ul>{CARDS}</ul>", correction) == {}
    assert list(faults(with_price(2), f"<ul>{CARDS}</ul>", correction)) == ["/2/price"]


def test_a_record_has_its_own_sections_heading_and_date():
    days = {"Thursday 18 September": ("Keynote", "Charts"), "Friday 19 September": ("Testing", "Scaling")}
    rows = "<h2>{}</h2><table><tr><th>Time</th><th>Talk</th></tr><tr><td>09:00</td><td>{}</td></tr><tr><td>10:30</td><td>{}</td></tr></table>"
    programme = "<h1>Days 2025</h1>" + "".join(rows.format(day, *talks) for day, talks in days.items())
    claim = [
        {"talk": "Charts", "start": "2025-09-18T10:30", "day": "Thursday"},
        {"talk": "Testing", "start": "2025-09-19T09:00", "day": "Friday"},
    ]
    assert faults(claim, programme) == {}
    assert list(faults([claim[0] | {"start": "2025-09-19T10:30"}, claim[1]], programme)) == ["/0/start"]
    assert list(faults([claim[0] | {"day": "Friday"}, claim[1] | {"day": "Thursday"}], programme)) == [
        "/0/day",
        "/1/day",
    ]


def test_a_repeated_record_is_unclear():
    assert faults([*ITEMS[:3], ITEMS[1]], *pages()) == dict.fromkeys(["/3/name", "/3/sku", "/3/price"], "unclear")


def test_an_invented_record_borrows_no_candidate():
    fields = verified([*ITEMS[:3], {"name": "Zinc Ladle", "sku": "KT-9999", "price": 11.25}], *pages()).fields[9:]
    assert {(field.verdict, field.rule, field.nearest) for field in fields} == {
        ("unsupported", "record-not-found", None)
    }


def test_a_field_that_fails_in_most_records_gets_a_hint():
    claim = [item | {"mood": "cheerful"} for item in ITEMS[:5]]
    assert any("/*/mood" in note and "--schema" in note for note in verified(claim, *pages()).notes)


FLAWED = [ITEMS[0] | {"price": 12.25}, ITEMS[1] | {"sku": "KT-5555"}, ITEMS[2] | {"price": 77.77}, *ITEMS[10:13]]
FLAWED = [item | {"list_price": None} for item in FLAWED]
UNRELATED = st.lists(
    st.sampled_from(["77.77", "KT-5555", "12.25", "Price:", "$", "SKU", "<h1>", "<p>", "<li>", "News"])
)


def verdicts(claim, fetched):
    fields = verified(claim, *fetched).fields
    return {(field.record_name, re.sub(r"[\W_\d]", "", field.pointer.lower())): field.verdict for field in fields}


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.permutations(FLAWED), st.permutations(pages()[:2]), UNRELATED, st.sampled_from(["listPrice", "List Price"]))
def test_verdicts_ignore_order_a_keys_spelling_and_unrelated_pages(claim, fetched, words, key):
    respelt = [{key if name == "list_price" else name: value for name, value in item.items()} for item in claim]
    unrelated = page(" ".join(words), url="https://shop.example/news")
    assert verdicts(respelt, [*fetched, unrelated]) == verdicts(FLAWED, pages()[:2])


@pytest.mark.parametrize("wrong", [{"price": 77.77}, {"sku": "KT-5555"}, {"colour": "mauve"}, {"rating": 4.5}])
def test_another_things_page_does_not_support_one_record(wrong):
    own = page("<h1>Elm Tray</h1><p>$14.00</p>")
    other = page(
        "<article><h1>Harbour news</h1><div>$77.77, KT-5555, mauve, 4.5</div></article>", url="https://shop.example/n"
    )
    claim = {"name": "Elm Tray", "price": 14} | wrong
    assert faults(claim, own, other) == faults(claim, own) == {f"/{next(iter(wrong))}": "unsupported"}
