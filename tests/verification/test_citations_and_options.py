import pytest
from jsonschema import validate

from fetchproof.errors import FetchproofError
from fetchproof.verification.claim.sentinel import add_sentinel
from fetchproof.verification.claim_files.reading import parse_claim
from tests.support.judging import faults, page, verified

TRAY, ABOUT = "https://shop.example/tray", "https://shop.example/about"
PAGES = page("<h1>Elm Tray</h1><p>Now only $14.00</p><p>Made of elm</p>", url=TRAY), page("<p>About us</p>", url=ABOUT)


@pytest.mark.parametrize(
    ("citation", "expected"),
    [
        ({"source": TRAY, "quote": "Now only $14.00"}, "holds"),
        ({"source": "/tray"}, "holds"),
        ({"source": ABOUT}, "wrong_source"),
        ({"source": "https://shop.example/never"}, "wrong_source"),
        ({"quote": "Reduced to $14.00"}, "wrong_quote"),
        ({"quote": "Made of elm"}, "wrong_quote"),
    ],
)
@pytest.mark.parametrize("wrapped", [True, False])
def test_a_citation_is_checked(citation, expected, wrapped):
    beside = {"price": 14} | {f"price_{key}": text for key, text in citation.items()}
    result = verified({"price": {"value": 14} | citation} if wrapped else beside, *PAGES, require_citations=True)
    assert (result.fields[0].citation, result.ok) == (expected, expected == "holds")


def test_a_missing_citation_is_a_fault_only_when_required():
    assert verified({"price": 14}, *PAGES).ok
    result = verified({"price": 14}, *PAGES, require_citations=True)
    assert (result.ok, result.fields[0].citation) == (False, "missing")


def test_a_source_may_be_given_for_a_whole_record():
    assert verified({"name": "Elm Tray", "price": 14, "source_url": TRAY}, *PAGES, require_citations=True).ok
    assert not verified({"name": "Elm Tray", "price": 14, "source_url": ABOUT}, *PAGES).ok


def test_a_citation_alone_is_not_a_supported_value():
    assert not verified({"price": {"value": None, "source": TRAY}}, *PAGES).ok


@pytest.mark.parametrize(
    ("value", "ok"), [(None, True), ("N/A", True), ("B-1", False), ("Elm Tray", False), (0, False)]
)
def test_any_value_in_a_sentinel_is_a_fault_whatever_the_threshold(value, ok):
    result = verified([{"price": 14, "batch": value}], *PAGES, sentinels=("/*/batch",), max_unsupported=1)
    assert result.ok is ok
    assert any("proves nothing" in note for note in result.notes)


def test_booleans_and_derived_fields_are_skipped_and_nulls_abstain():
    claim = {"price": 14, "new": True, "total": {"net": 99}, "sku": None}
    assert faults(claim, *PAGES, derived=("/total",)) == {
        "/new": "skipped",
        "/total/net": "skipped",
        "/sku": "abstained",
    }


def test_the_thresholds_decide_ok():
    claim = ["Elm Tray", "About us", "Made of elm", "Oak Tray"]
    assert [verified(claim, *PAGES, max_unsupported=rate).ok for rate in (0, 0.24, 0.25)] == [False, False, True]
    assert [verified(claim[:2], *PAGES, min_supported=count).ok for count in (2, 3)] == [True, False]
    assert not verified([], *PAGES).ok


def test_the_sample_follows_its_seed():
    claim = [f"value {number}" for number in range(50)]
    first, again, other = (verified(claim, *PAGES, sample=5, seed=seed).sample for seed in "aab")
    assert len(first) == 5
    assert first == again != other


@pytest.mark.parametrize(
    "text",
    [
        '[{"name": "Tray, elm", "price": "14"}, {"name": "Jug", "price": null}]',
        '{"name": "Tray, elm", "price": "14"}\r\n\r\n{"name": "Jug", "price": null}\r\n',
        'Here it is:\n```json\n[{"name": "Tray, elm", "price": "14"}, {"name": "Jug", "price": null},]\n```',
        '\ufeffname,price\r\n"Tray, elm",14\r\nJug,\r\n,\r\n',
        'Sure:\n```csv\nname,price\n"Tray, elm",14\nJug,\n```',
        "sep=;\nname;price\nTray, elm;14\nJug;\n",
        "name\tprice\nTray, elm\t14\nJug\n",
    ],
)
def test_each_spelling_of_a_claim_reads_the_same(text):
    assert parse_claim(text, "it").value == [{"name": "Tray, elm", "price": "14"}, {"name": "Jug", "price": None}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a": 1}\n{"a": 2}\n{"a":', "line 3"),
        ("a,b\n1,2\n1,2,3", "line 3"),
        ("a,a\n1,2", "two columns"),
        ("", "empty"),
    ],
)
def test_an_unusable_claim_is_refused_with_its_place(text, message):
    with pytest.raises(FetchproofError, match=message):
        parse_claim(text, "it")


def test_a_sentinel_goes_into_the_record_of_a_schema_and_may_be_null():
    item = {"type": "object", "properties": {"name": {}, "unitPrice": {}}, "additionalProperties": False}
    schema = {"properties": {"items": {"type": "array", "items": {"$ref": "#/$defs/Item"}}}, "$defs": {"Item": item}}
    changed, pointer = add_sentinel(schema)
    place, _, name = pointer.rpartition("/")
    assert (place, "_" in name, name in item["properties"]) == ("/items/*", False, False)
    assert changed["$defs"]["Item"]["required"] == [name]
    validate({"items": [{"name": "Tray", name: None}]}, changed)


def test_half_a_surrogate_pair_does_not_spoil_the_result():
    assert verified({"name": "Elm Tray \ud83d"}, *PAGES).to_dict()["fields"][0]["verdict"] == "supported"


def test_a_url_cannot_be_checked_against_a_saved_page_that_does_not_state_its_address():
    saved = page("<p>$14.00</p>", url="file:///pages/tray.html")
    assert faults({"value": 14, "source": "https://shop.example/tray.html"}, saved) == {}
    assert faults({"value": 14, "source": "https://shop.example/p/7"}, saved) == {"/source": "skipped"}
