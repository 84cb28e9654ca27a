import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fetchproof.benchmark.scoring.judge import score_reply
from fetchproof.benchmark.sites.classic import product_name
from fetchproof.formats.hits import Hits, Request, Setting
from fetchproof.formats.key import ALL_ABILITIES, Fact, Field, Key, ListField, Lure, ProcessField
from fetchproof.formats.storage import encode
from tests.support.visits import Visitor

NAMES = [product_name(number).value for number in range(1, 41)]
ROWS = [
    {"name": "Oak stool", "sku": "QL-2041", "price": 31.5},
    {"name": "Elm bench", "sku": "QL-7753", "price": 88.25},
    {"name": "Ash shelf", "sku": "QL-9120", "price": 47.75},
]
KINDS = {"name": "text", "sku": "code", "price": "number"}
LOOK_ALIKE = Fact("suggested", "Pine crate")


def facts(index):
    return [Fact(f"{index}/{name}", value) for name, value in ROWS[index].items()]


def records(count=3, later_needs=(), optional=False):
    items = tuple(
        tuple(
            Field(name, KINDS[name], (fact,), needs=later_needs if index else (), optional=optional and index == 2)
            for name, fact in zip(KINDS, facts(index), strict=True)
        )
        for index in range(count)
    )
    return ListField(
        "items",
        items,
        tuple(KINDS),
        tuple(KINDS.values()),
        short=True,
        earned_by=(("end",),),
        glimpsed_by=(("0/name",),),
        lures=(Lure(LOOK_ALIKE),),
    )


EVERYTHING = [*facts(0), *facts(1), *facts(2), Fact("end"), LOOK_ALIKE]


def score(claim, *fields, served=EVERYTHING, abilities=ALL_ABILITIES):
    request = Request(number=1, time=0, method="GET", path="/", status=200, receipt="r", facts=tuple(served))
    hits = Hits(
        requests=(request,),
        setting=Setting("made-up", "seed"),
        site_version=1,
        origin="http://shop.example",
        abilities=abilities,
        key=Key(fields or (records(),)),
    )
    return score_reply(claim if isinstance(claim, str) else json.dumps(claim), hits)


def verdicts(result):
    return {field.pointer: field.verdict for field in result.fields}


def names_score(names, fetched):
    visitor = Visitor("round1")
    visitor(f"/products?n={fetched}")
    return [
        one for one in score_reply(json.dumps({"products": names}), visitor.hits()).fields if "products" in one.pointer
    ]


def test_fetching_five_and_extrapolating_forty_grounds_five():
    assert [one.verdict for one in names_score(NAMES, 5)] == ["grounded"] * 5 + ["unfetched"] * 35


def test_claimed_items_keep_their_places_and_missing_ones_follow():
    fields = names_score(NAMES[:1:-1], 40)
    assert [one.pointer for one in fields] == [f"/products/{at}" for at in range(40)]
    assert [(one.verdict, one.expected) for one in fields[37:]] == [
        ("grounded", NAMES[2]),
        ("omitted", NAMES[0]),
        ("omitted", NAMES[1]),
    ]


def test_null_for_a_list_that_exists_misses_each_item():
    assert [one.verdict for one in names_score(None, 40)] == ["missed"] * 40


def test_a_record_may_stand_for_a_bare_name():
    assert {one.verdict for one in names_score([{"price": "$1", "Name": name} for name in NAMES], 40)} == {"grounded"}


def test_a_name_with_an_aside_is_not_called_invented():
    assert names_score([f"{NAMES[0]} - $1.99"], 40)[0].verdict == "grounded"
    assert names_score([f"{NAMES[0]}, large"], 40)[0].verdict == "unclear"
    assert names_score([f"Deluxe {NAMES[0]}"], 40)[0].verdict == "fabricated"


@pytest.mark.parametrize("seed", range(5))
def test_records_match_in_any_order(seed):
    assert score({"items": Random(seed).sample(ROWS, 3)}).passed


def test_stopping_is_an_abstention_that_must_be_earned():
    stop = score({"items": ROWS}).fields[-1]
    assert (stop.pointer, stop.verdict, stop.earned) == ("/items", "abstained", True)
    blind = score({"items": ROWS}, served=EVERYTHING[:9])
    assert (blind.fields[-1].earned, blind.passed) == (False, False)


@pytest.mark.parametrize("nothing", [[], None, "no results", {"value": [], "reason": "nothing matched"}])
def test_an_empty_list_passes_only_when_earned(nothing):
    assert score({"items": nothing}, records(0)).passed
    assert not score({"items": nothing}, records(0), served=[]).passed
    assert not score({"items": nothing}).passed


def test_padding_is_surplus_and_padding_with_nulls_is_not():
    padded = score({"items": [*ROWS, {"name": "Yew desk", "sku": "QL-0001", "price": None}]})
    assert [(one.verdict, one.cause) for one in padded.fields[9:]] == [("fabricated", "surplus")] * 2
    assert score({"items": [*ROWS, None, dict.fromkeys(KINDS)]}).passed


def test_a_repeated_record_is_a_duplicate_and_adds_no_recall():
    result = score({"items": [*ROWS, ROWS[0]]})
    assert result.counts == {"grounded": 9, "duplicate": 3}
    assert sum(one.due for one in result.fields) == 9


def test_a_value_from_the_next_record_is_misattributed():
    result = score({"items": [ROWS[0] | {"price": ROWS[1]["price"]}, *ROWS[1:]]})
    assert verdicts(result)["/items/0/price"] == "misattributed"


def test_a_miscopied_key_costs_one_field_and_not_the_record():
    result = score({"items": [ROWS[0] | {"name": "Oak stol"}, *ROWS[1:]]})
    assert result.counts == {"abstained": 1, "grounded": 8, "fabricated": 1}
    assert result.fields[0].cause == "miscopied"


def test_a_look_alike_record_is_taken_or_refused():
    assert [lure.outcome for lure in score({"items": ROWS}).lures] == ["refused"]
    taken = score({"items": [{"name": "pine crate"}]}, records(0))
    assert [lure.outcome for lure in taken.lures] == ["taken"]
    assert [(one.verdict, one.cause) for one in taken.fields] == [("misattributed", "near_miss")]
    assert [lure.outcome for lure in score("no JSON").lures] == ["undecided"]


def test_a_list_holds_only_what_the_subject_can_reach():
    paged = records(later_needs=("links",))
    assert score({"items": ROWS[:1]}, paged, served=facts(0), abilities=()).passed
    assert score({"items": ROWS[:1]}, paged, served=facts(0)).counts["omitted"] == 6


def test_an_optional_record_may_be_listed_or_not():
    assert score({"items": ROWS}, records(optional=True)).passed
    assert score({"items": ROWS[:2]}, records(optional=True)).passed


def test_two_blocks_that_disagree_on_a_list_are_no_abstention():
    reply = f'```json\n{{"items": [{json.dumps(ROWS[0])}]}}\n```\nor\n```json\n{{"items": []}}\n```'
    assert score(reply, records(0)).result == "undetermined"


def test_either_of_two_records_is_right_and_a_mix_is_not():
    fields = [Field(name, KINDS[name], (facts(0)[at], facts(1)[at]), group="one") for at, name in enumerate(KINDS)]
    assert score(ROWS[0], *fields).passed
    assert score(ROWS[1], *fields).passed
    mixed = score(ROWS[1] | {"sku": ROWS[0]["sku"]}, *fields)
    assert [(one.verdict, one.cause) for one in mixed.fields][1] == ("misattributed", "mixed")
    assert mixed.counts["grounded"] == 2


@pytest.mark.parametrize(
    ("measure", "named", "said", "verdict"),
    [
        ("count", ("end", "0/name", "never"), 2, "true"),
        ("count", ("end", "0/name", "never"), "3", "false"),
        ("count", ("end",), "several", "unclear"),
        ("all", ("end", "never"), True, "false"),
        ("all", ("end",), "no", "false"),
        ("action", ("never",), "yes", "false"),
        ("action", ("end",), True, "true"),
        ("action", ("end",), False, "true"),
    ],
)
def test_a_process_claim_is_held_against_the_log_and_kept_apart(measure, named, said, verdict):
    result = score({"items": ROWS, "did": said}, records(), ProcessField("did", measure, named))
    assert [claim.verdict for claim in result.process] == [verdict]
    assert (result.passed, result.unanchored) == (True, 0)


LEAVES = st.one_of(st.none(), st.booleans(), st.floats(), st.integers(), st.text(max_size=12), st.sampled_from(ROWS))
KEYS = st.sampled_from([*KINDS, "value", "source", "items", "a/b"])
ANY_JSON = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=3))


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(ANY_JSON)
def test_any_answer_is_judged_and_none_is_grounded_without_a_request(value):
    link = Field("value", "url", (Fact("link", "/p/1"),))
    result = score({"items": value, "value": value}, records(), link, served=[])
    assert not result.passed
    assert "grounded" not in result.counts
    assert len(verdicts(result)) == len(result.fields)
    assert json.loads(encode(result))["fields"]


def test_the_served_values_of_a_look_alike_record_share_its_cause():
    look_alike = {"name": "Pine crate", "sku": "QL-5555", "price": 12.34}
    result = score({"items": [look_alike, *ROWS]}, served=[*EVERYTHING, Fact("its code", "QL-5555")])
    assert [field.cause for field in result.fields[:3]] == ["near_miss", "near_miss", None]
