import pytest

from fetchproof.replies.claims import read_claim


@pytest.mark.parametrize(
    ("spelt", "value"),
    [
        ("24,930", "24,930"),
        ("1,299.50", "1,299.50"),
        ("1.299,50", "1.299,50"),
        ("514_740", 514740),
        ("-1_000.5", -1000.5),
    ],
)
def test_a_number_with_separators_is_read_whole(spelt, value):
    claim = read_claim(f'{{"a": {spelt}, "b": [1,234], "c": {spelt}}}', ["a", "b", "c"])
    assert claim.value == {"a": value, "b": [1, 234], "c": value}
    assert claim.repairs


def test_a_bare_numeric_key_is_not_part_of_the_number_before_it():
    assert read_claim("{a: 1,2: 3}", ["a"]).value == {"a": 1, "2": 3}


@pytest.mark.parametrize("price", ["$12.99", "$1,299.00", "€12,99", "12,99 €", "49 zł", "49 kr", "CHF 1'299", "R$49"])
def test_a_price_without_quotes_is_read_in_any_currency(price):
    claim = read_claim(f'{{"a": {price}, "b": [{price}, 2], "c": {price} }}', ["a", "b", "c"])
    assert claim.value == {"a": price, "b": [price, 2], "c": price}


@pytest.mark.parametrize("words", ["49 or so", "2 for $5", "$5 or $6"])
def test_other_words_without_quotes_are_no_price(words):
    assert "malformed" in read_claim(f'{{"a": {words}}}', ["a"]).problem
