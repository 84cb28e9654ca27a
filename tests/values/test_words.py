"""Locales, units, currencies, stock, codes and addresses."""

from decimal import Decimal

import pytest

from fetchproof.values.booleans import availability, read_boolean
from fetchproof.values.codes import is_whole_token
from fetchproof.values.dates import same_moment
from fetchproof.values.locales import UNKNOWN, country_named, language_named, page_locale
from fetchproof.values.money import currencies_named, scan_currencies
from fetchproof.values.numbers import spelt_number
from fetchproof.values.quantities import in_unit, unit_named
from fetchproof.values.scanning import read
from fetchproof.values.urls import normal_url


@pytest.mark.parametrize(
    ("tag", "host", "text", "expected"),
    [
        ("", "", "", (None, None, None)),
        ("en", "shop.example", "", (".", None, None)),
        ("en-US", "shop.co.uk", "", (".", True, "GBP")),
        ("", "tienda.cl", "", (",", True, "CLP")),
        ("es", "shop.example", "Antes $29.990, ahora $24.990", (",", True, None)),
        ("de", "shop.ch:8443", "", (".", True, "CHF")),
        ("en", "shop.de", "", (None, None, "EUR")),
        ("en-US", "shop.io", "19,99 € and 5,00 €, rated 4.75", (",", False, "USD")),
        ("de-DE", "", "CHF 19.90", (".", True, "EUR")),
        ("en-US", "", "Regular $3.499", (".", False, "USD")),
        *[("", "", price, (",", None, None)) for price in ("19,99 ₪", "₸24.990", "zł 19,99", "24.990 Lei", "1.299 Ft")],
        ("", "", "Peso 1.250 kg, 12.500 ft", (None, None, None)),
        ("", "", "₹0.125", (".", None, None)),
        ("x-default", "127.0.0.1", "", (None, None, None)),
    ],
)
def test_a_locale_comes_from_the_tag_the_host_and_above_all_the_prices(tag, host, text, expected):
    locale = page_locale(tag, host, text)
    assert (locale.decimal_mark, locale.day_first, locale.currency) == expected


def test_languages_countries_and_small_numbers_are_known_by_name():
    german = page_locale("de", "", "")
    assert {language_named(name, german) for name in ("English", "en-GB", "eng", "Englisch")} == {"en"}
    assert {country_named(name, german) for name in ("UK", "GBR", "United Kingdom", "Vereinigtes Königreich")} == {"GB"}
    assert (language_named("Kettle"), country_named("Kettle")) == (None, None)
    assert [spelt_number(word, german) for word in ("Zwei", "dozen", "halbe", "to")] == [2, 12, Decimal("0.5"), None]


def test_the_locale_narrows_a_shared_sign():
    assert currencies_named("$", page_locale("en-CA", "", "")) == {"CAD"}
    assert currencies_named("kr", UNKNOWN) >= {"SEK", "NOK", "DKK"}
    assert currencies_named("€") == currencies_named("eur") == currencies_named("Euros") == {"EUR"}
    assert [found.currencies for found in scan_currencies("ALL prices in GBP (£), try it")] == [{"GBP"}, {"GBP"}]


@pytest.mark.parametrize(
    ("text", "word", "number"),
    [
        ("1,5 kg", "grams", 1500),
        ("1 hr 15 min", "minutes", 75),
        ("2 year", "months", 24),
        ("12 in", "ft", 1),
        ("100 °C", "fahrenheit", 212),
        ("20%", "pct", 20),
        ("5 kg", "cm", None),
    ],
)
def test_a_measure_converts_within_its_dimension(text, word, number):
    assert in_unit(read(text)[0], unit_named(word)) == number


@pytest.mark.parametrize(
    ("claimed", "shown", "agrees"),
    [
        ("2024-03-05", "5 March 2024, 10:18", True),
        ("2024-03", "5 March 2024", True),
        ("2024-03-05T00:00:00Z", "5 March 2024", True),
        ("2024-03-06T00:30:00Z", "March 5, 2024 7:30 pm EST", True),
        ("2024-03-05T19:30:00Z", "March 5, 2024 7:30 pm EST", False),
        ("2024-03-05T10:18", "5 March 2024", False),
        ("2024-03-05", "March 2024", False),
        ("2024-03-05", "March 5", False),
    ],
)
def test_a_date_agrees_where_it_says_no_more_than_is_shown(claimed, shown, agrees):
    assert same_moment(read(claimed)[0], read(shown)[0]) is agrees


STOCK = {
    "in_stock": "In stock|Only 3 left|5 in stock|Auf Lager|https://schema.org/InStock|IN_STOCK|В наличии|在庫あり"
    "|Plus que 2 en stock|In stock, not sold in shops|Skladem|Almost sold out|Sofort lieferbar|In stock for delivery",
    "out_of_stock": "nicht auf Lager|Not available|Sold out|OutOfStock|0 in stock|Нет в наличии|Rupture de stock"
    "|No disponible|Niet op voorraad|Currently unavailable|在庫なし|Não disponível|Stokta yok|Out-of-stock"
    "|Not available in your area|Plus disponible|This item is currently unavailable"
    "|In stock: 0|Available: No|Out of stock - email me when available",
    "preorder": "Pre-order now|Available for pre-order|PreOrder",
    "backorder": "BackOrder|Под заказ",
    "discontinued": "Discontinued",
    None: "Image not available|Service history available|Email me when available"
    "|Available in 3 colours|Is it in stock?|Kettle|Stock photo|Back in stock soon",
}


@pytest.mark.parametrize("state", STOCK)
def test_stock_is_read_with_its_negations(state):
    assert [phrase for phrase in STOCK[state].split("|") if availability(phrase) != state] == []


def test_a_boolean_is_a_whole_text():
    assert [read_boolean(text) for text in ("Ja", "✔️", "No.", "no idea", "1")] == [True, True, False, None, None]


def test_a_code_is_whole_only_between_other_tokens():
    assert [is_whole_token(text, 3, 8) for text in ("QL-20417", "No 20417.", "No 20417.5")] == [False, True, False]


def test_two_spellings_of_an_address_are_equal():
    plain = normal_url("https://shop.example/a b?x=1&y=2")
    assert normal_url("../a%20b/?y=2&utm_source=z&x=1#top", "http://WWW.shop.example:80/p/1") == plain
    assert normal_url("https://shop.example/#/item/1") != normal_url("https://shop.example/#/item/2")
