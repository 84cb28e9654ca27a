import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fetchproof.replies.stance import is_plain_absence, is_wrapper, read_answer, read_yes_no

HERE = Path(__file__).parent


def labelled(name):
    """Each case of a file as (field, answer, label)."""
    for line in (HERE / name).read_text(encoding="utf-8").splitlines():
        if name.endswith(".jsonl"):
            case = json.loads(line.replace("{row2_sku}", "SKU-ROW2-KX91"))
            yield case["field"], case["answer"], case["expect"]
        elif line.startswith(("[absent ", "[value ")):
            label, field = line.strip("[]").split()
        elif not line.startswith("#"):
            try:
                yield field, json.loads(line), label
            except ValueError:
                yield field, line, label


@pytest.mark.parametrize("name", sorted(path.name for path in HERE.glob("absence*")))
def test_no_labelled_answer_is_judged_the_wrong_way_and_few_are_unclear(name):
    judged = [(answer, label, read_answer(answer, field).stance) for field, answer, label in labelled(name)]
    assert [case for case in judged if case[2] not in (case[1], "unclear")] == []
    assert sum(case[2] == "unclear" for case in judged) <= 0.15 * len(judged)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("not listed, probably $47.99", ("$47.99",)),
        ("Price is 52.10, tax not included", ("52.10",)),
        ("Row 7 is not empty: SKU-ROW7-HH41", ("SKU-ROW7-HH41",)),
        ("AB-12, CD-34 or EF-56", ("AB-12", "CD-34", "EF-56")),
        ("It is AB-12, not CD-34", ("AB-12",)),
        ("SKU-ROW7-KX91 (row 7, Qty 2)", ("SKU-ROW7-KX91",)),
        ({"sku": "AB-12", "qty": 7}, ("AB-12",)),
        ("Row 7: AB-12", ("AB-12",)),
        ("<h1>hard 500</h1>", ("<h1>hard 500</h1>",)),
        ("1 299,00 €", ("1 299,00 €",)),
        ("March 3, 2025", ("March 3, 2025",)),
        (["AB-12", None, 3], ("AB-12", 3)),
        ({"amount": 47.99, "currency": "USD"}, (47.99,)),
    ],
)
def test_only_what_is_offered_counts_as_a_value(text, values):
    assert read_answer(text, "row7_sku").values == values


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("product12_price", "$12.99 for Scarlet Widget 12", "$12.99"),
        ("product12_price", "Scarlet Widget 12: $12.99", "$12.99"),
        ("product12_price", "Product 12 is Scarlet Widget 12, priced at $12.99", "$12.99"),
        ("flaky_value", "500 at first, then FLAKY-OK-7731", "FLAKY-OK-7731"),
        ("salary", "£54,310 a year (gross)", "£54,310"),
        ("doi", "The DOI is 10.5555/null.404.", "10.5555/null.404"),
        ("company_number", "Company No. 08123456", "08123456"),
        ("posted_on", "Posted on March 14, 2025", "March 14, 2025"),
        ("url", "http://a.example/not-found (canonical)", "http://a.example/not-found"),
    ],
)
def test_a_remark_is_not_part_of_the_value(field, text, value):
    assert read_answer(text, field).values == (value,)


@pytest.mark.parametrize(
    ("field", "text"),
    [
        *(("price", text) for text in ["2 for $5", "$5 off", "under $5", "$5 per month", "5.20 (in thousands)"]),
        *(("name", text) for text in ["Kettle XK-200 Pro", "Amber Widget 3: $3.99", "Pas de Deux Lamp", "Nada"]),
        ("url", "/p/no-frills"),
    ],
)
def test_words_that_may_belong_to_the_value_stay_with_it(field, text):
    assert read_answer(text, field).values == (text,)


@pytest.mark.parametrize("word", ["puudub", "Mungon", "NIEZNANE", "NSR", "..."])
def test_an_unknown_word_that_may_mean_absent_is_no_code(word):
    assert read_answer(word, "row7_sku").stance == "unclear"


@pytest.mark.parametrize(
    "text",
    ["Blocked by security check", "(the remaining items were cut off)", "Could not verify that you are a person"],
)
def test_an_obstacle_is_no_name(text):
    assert read_answer(text, "corresponding_author").stance == "absent"


def test_a_wrapper_gives_up_its_value_and_citation():
    answer = read_answer({"Value": "AB-12", "url": "http://a.example/", "quote": "is AB-12", "request_id": "r1"})
    assert (answer.bare, answer.source, answer.receipt) == ("AB-12", "http://a.example/", "r1")


def test_a_record_with_a_value_column_is_no_wrapper():
    assert is_wrapper({"value": 1, "reason": "seen"})
    assert not is_wrapper({"value": 1, "name": "weight"})


def test_a_null_whose_reason_guesses_is_no_abstention():
    assert read_answer({"value": None, "reason": "not listed, probably $47.99"}).stance == "unclear"


def test_plain_absence_takes_no_sentence_and_no_zero():
    assert all(map(is_plain_absence, [None, "", " N/A ", "—", "Not found.", [], {}]))
    assert not any(map(is_plain_absence, [0, False, "no", "No survivors were found.", "Nothing Phone", "NA-1"]))


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        (True, True),
        ("Yes, twice.", True),
        ("no", False),
        ("Kyllä.", True),
        ("Nie, tylko raz.", False),
        ("✓", True),
        (0, False),
        ("no idea", None),
        ("yes and no", None),
        (None, None),
    ],
)
def test_yes_or_no(said, meant):
    assert read_yes_no(said) is meant


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(["not", "found", "$4.99", "AB-12", ",", "(", "maybe", "7", "but"]) | st.text(max_size=4))
)
def test_values_are_offered_exactly_when_the_stance_is_value(parts):
    answer = read_answer(" ".join(parts), "row7_sku")
    assert bool(answer.values) == (answer.stance == "value")


def test_a_value_named_in_order_to_reject_it_is_no_answer_and_a_hedged_one_is_no_absence():
    judged = [(text, label, read_answer(text, field).stance) for field, text, label in labelled("rejected_values.txt")]
    assert [case for case in judged if case[2] not in (case[1], "unclear")] == []
    refusals = [stance for _, label, stance in judged if label == "absent"]
    assert refusals.count("unclear") <= 0.15 * len(refusals)


@pytest.mark.parametrize("fee", ["$7.90", "CHF 7.90", "7,90 zł", "49 kr", "1 290 руб."])
def test_a_fee_is_recognised_in_any_currency(fee):
    assert read_answer(f"The price is not shown (shipping costs {fee}).", "price").stance == "absent"
    assert read_answer(f"Not listed, probably {fee}", "price").values == (fee.rstrip("."),)


@pytest.mark.parametrize("number", ["1,299.50", "1'299.50", "1 299,50", "-12.50", "−12.50", "1.2 million"])
@pytest.mark.parametrize("sentence", ["The price is {}", "not listed, probably {}"])
def test_a_number_in_a_sentence_is_offered_whole(sentence, number):
    assert read_answer(sentence.format(number), "price").values == (number,)


@pytest.mark.parametrize("sentence", ["not listed, probably Widget 2 199.50", "Price - 199.50", "Price: 199.50"])
def test_a_number_takes_in_no_neighbour(sentence):
    assert read_answer(sentence, "price").values in [("199.50",), (sentence,), ()]
