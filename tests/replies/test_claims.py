import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fetchproof.replies.claims import MAX_REPAIRED_CHARACTERS, read_claim
from fetchproof.replies.keys import find_key
from fetchproof.replies.pointers import leaves, matches

WANTED = ("sku", "price")
ANSWER = {"sku": "AB-1", "price": None}
CLEAN = json.dumps(ANSWER)
SEEDED = settings(derandomize=True, deadline=None, database=None)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner, max_size=3),
    max_leaves=8,
)


def test_clean_json_needs_no_repair():
    claim = read_claim(CLEAN, WANTED)
    assert (claim.value, claim.problem, claim.repairs, claim.doubts) == (ANSWER, None, (), {})


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{CLEAN}\n```",
        f"\ufeff{CLEAN}",
        f"As [1] says, it's {{here}}:\r\n{CLEAN}\r\nSee [the page](x) [2].",
        f'<think>{{"sku": "draft"}}</think>{CLEAN}',
        f'so {{"sku": "draft", </think>{CLEAN}',
        repr(ANSWER),
        '{sku: "AB-1", // seen\n price: null, /* none */}',
        "{“sku”: “AB-1”, “price”: NULL}",
        f'{{"result": {CLEAN}}}',
        f"[{CLEAN}]",
        json.dumps(CLEAN),
        f'{{"type": "object", "properties": {{"sku": {{"type": "string"}}}}}}\n{CLEAN}',
        f'You asked for {{"sku": ..., "price": ...}} or {{"sku": "<sku>"}}: {CLEAN}',
        f'{CLEAN}\nThe tool said {{"status": 500}}',
        f'```\n{{"rows": [1, 2\n```\n{CLEAN}',
        f"{CLEAN}\nAgain: {CLEAN}",
        f'{{"sku": "AB-1", "price": "N/A"}}\nThat is: {CLEAN}',
        f"{CLEAN}\nThe page had a stray {{",
        f'The page had {{"unclosed\n```json\n{CLEAN}\n```',
        f"{CLEAN}\nI ran:\n```python\nresult = {{'sku': rows[1], 'price': p}}\n```",
        f'Format: {{"sku": "...", "price": 0.00}}\n{CLEAN}',
        f'{CLEAN}\nas in {{"sku": "<SKU>", "price": <number>}}',
        json.dumps({"type": "object", "properties": ANSWER}),
        json.dumps({"choices": [{"message": {"content": f"```json\n{CLEAN}\n```"}}]}),
        json.dumps(json.dumps(CLEAN)),
        json.dumps(CLEAN)[1:-1],
        CLEAN.replace('"', "”"),
        "{„sku“：„AB-1“，„price“：null}",
        '{"sku": AB-1, "price": null}',
        '[{"sku": "AB-1"}, {"price": null}]',
    ],
)
def test_a_repair_finds_the_answer_and_is_recorded(reply):
    claim = read_claim(reply, WANTED)
    assert (claim.value, claim.doubts) == (ANSWER, {})
    assert claim.repairs


@pytest.mark.parametrize("draft", ["", f"{CLEAN}\nCorrection:\n```json\n"])
def test_a_reply_cut_off_anywhere_is_a_problem(draft):
    whole = '{"note": {"sku": "A}", "price": [1.5, true]}, "sku": "AB-1", "price": null}'
    for end in range(1, len(whole)):
        assert "cut off" in read_claim(draft + whole[:end], WANTED).problem


@pytest.mark.parametrize(
    "whole",
    [
        json.dumps(CLEAN),
        json.dumps({"result": CLEAN}),
        json.dumps(CLEAN)[1:-1],
        repr({"note": f"a }} b {CLEAN} c", **ANSWER}),
        f'<think>{CLEAN}</think>As in {{"sku": "...", "price": null}}: {CLEAN}',
    ],
)
def test_no_start_of_a_wrapped_reply_is_a_claim(whole):
    assert read_claim(whole, WANTED).value["sku"] == "AB-1"
    assert [whole[:end] for end in range(len(whole)) if not read_claim(whole[:end], WANTED).problem] == []


@pytest.mark.parametrize(
    "reply", ['{"sku": "...", "price": null}', '{"type": "object", "properties": {"sku": {"type": "string"}}}']
)
def test_an_echoed_form_is_no_answer(reply):
    assert "without filling it in" in read_claim(reply, WANTED).problem


@pytest.mark.parametrize(
    "reply", ["", "No idea [1].", f"<think>{CLEAN}", f"<think>{CLEAN}</think>", f'{{"a": ?, "b": {CLEAN}}}']
)
def test_a_reply_without_an_answer_is_a_problem(reply):
    assert read_claim(reply, WANTED).problem


@pytest.mark.parametrize(
    "reply",
    [
        '{"sku": "AB-1", "price": 1, "sku": null}',
        '{"sku": "AB-1", "price": 1, "SKU": null}',
        '{"result": {"sku": "AB-1", "sku": null,}}',
        '{"sku": "AB-1", "price": 1} or {"SKU": null, "price": "$1.00"}',
    ],
)
def test_a_field_given_two_ways_is_in_doubt_and_never_null(reply):
    claim = read_claim(reply, WANTED)
    assert claim.value["sku"] == "AB-1"
    assert {pointer.lower() for pointer in claim.doubts} == {"/sku"}


def test_a_bare_list_answers_a_task_of_one_field():
    assert read_claim('See [1].\n[{"name": "A"}]', ["items"]).value == {"items": [{"name": "A"}]}


def test_a_reasoning_tag_inside_a_string_is_text():
    assert read_claim('Here: {"sku": "a <think>"}', WANTED).value == {"sku": "a <think>"}


@pytest.mark.parametrize("prose", ["", "Here: "])
@pytest.mark.parametrize("odd", ["NaN", "-Infinity", "1e999", "9" * 5000, r'"\ud800"', '"\ud800"'], ids=range(6))
def test_odd_values_can_be_stored(odd, prose):
    claim = read_claim(f'{prose}{{"sku": {odd}}}', WANTED)
    assert isinstance(msgspec.json.decode(msgspec.json.encode(claim))["value"]["sku"], str)
    assert claim.repairs


def test_limits_are_named():
    for depth in (101, 100_000):
        assert "limit" in read_claim("[" * depth + "]" * depth).problem
    assert "limit" in read_claim("x" * (MAX_REPAIRED_CHARACTERS + 1)).problem


@SEEDED
@given(JSON)
def test_any_value_survives_prose_as_json_or_as_python(value):
    answer = {"sku": value, "price": 1}
    assert read_claim(f"Here: {json.dumps(answer)} Done.", WANTED).value == answer
    assert read_claim(repr(answer), WANTED).value == answer


@SEEDED
@given(st.lists(st.sampled_from([*"{}[]():,'\"\\\n1 ", '"sku"', "null", "/*", "```", "<think>", "</think>"])))
def test_any_reply_gives_a_claim_that_can_be_stored(parts):
    claim = read_claim("".join(parts), WANTED)
    assert msgspec.json.decode(msgspec.json.encode(claim))["value"] == claim.value


def test_keys_match_in_any_case_and_the_exact_one_wins():
    assert find_key({"Row7 SKU": 1}, "row7_sku") == "Row7 SKU"
    assert find_key({"SKU": 1, "sku": 2}, "sku") == "sku"
    assert find_key({"skus": 1}, "sku") is None


def test_leaves_come_in_order_with_escaped_pointers():
    assert list(leaves({"a/b": [1, {"~": []}], "c": None})) == [("/a~1b/0", 1), ("/a~1b/1/~0", []), ("/c", None)]
    assert matches("/items/*", "/items/3/price")
    assert not matches("/item", "/items/3")


def test_json_lines_are_a_list_and_lose_no_record():
    claim = read_claim('{"name": "A"}\r\n{"name": "B"}\r\n')
    assert (claim.value, claim.doubts) == ([{"name": "A"}, {"name": "B"}], {})


def test_an_absence_in_angle_brackets_is_no_placeholder():
    assert read_claim('{"sku": "AB-1"} or {"sku": "<not found>"}', WANTED).doubts.keys() == {"/sku"}
