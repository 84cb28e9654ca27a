"""Tables of spellings. Each value is written as `show` writes it; `|` parts the readings of one value."""

from datetime import date

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from fetchproof.values.dates import Date, Time
from fetchproof.values.durations import Duration
from fetchproof.values.found import magnitude
from fetchproof.values.locales import page_locale
from fetchproof.values.money import Money
from fetchproof.values.numbers import Number
from fetchproof.values.scanning import read, scan


def plain(number):
    return f"{round(number, 4).normalize():f}"


def show(value):
    if isinstance(value, Number):
        return plain(value.value)
    if isinstance(value, Money):
        return f"{plain(value.amount)} {min(value.currencies) if len(value.currencies) == 1 else '¤'}"
    if isinstance(value, Duration):
        return f"{plain(value.seconds / 60)} min"
    if isinstance(value, Time):
        return f"{value.hour:02}:{value.minute:02}"
    if isinstance(value, Date):
        day = "-".join(str(part or "") for part in (value.year, value.month, value.day))
        return (
            day
            + (f" {show(value.time)}" if value.time else "")
            + ("" if value.offset is None else f" {value.offset:+}")
        )
    return f"{plain(value.amount)} {value.unit}"


TABLE = """
      | 1,299                         | 1299|1.299
en    | 1,299 reviews                 | 1299
de    | 1.299 Bewertungen             | 1299
de    | 4.5 von 5                     | 4.5; 5
en    | 4.5/5                         | 4.5; 5
en    | 4/5                           | 4; 5
en    | 1.2M views                    | 1200000
en    | 5 m                           | 5 m
en    | $5m                           | 5000000 ¤
en    | 3.4 million people            | 3400000
de    | 1,5 Mio. €                    | 1500000 EUR
ja    | 1.5万円                       | 15000 JPY
ja    | 1万2000円                     | 12000 JPY
en-IN | ₹1,23,456.50                  | 123456.5 INR
ar    | ١٢٣٫٥                         | 123.5
ja    | ￥１，２００                  | 1200 JPY
es-CL | $24.990                       | 24990 CLP
en-US | $39 $59                       | 39 USD; 59 USD
en-US | 2 for $5                      | 2; 5 USD
en-US | Qty 2 $5                      | 2; 5 USD
en-US | $39 CAD                       | 39 CAD
en-US | $.99                          | 0.99 USD
en    | US$39                         | 39 USD
en    | USD39                         | 39 USD
fr    | 19€99                         | 19.99 EUR
de    | 19,-                          | 19 EUR
de    | 19,- €                        | 19 EUR
de    | 59,00 € 39,00 €               | 59 EUR; 39 EUR
nl    | € 59,00 € 39,00               | 59 EUR; 39 EUR
pl    | 1 299,00 zł                   | 1299 PLN
de-CH | CHF 1'299.–                   | 1299 CHF
sv    | 249 kr                        | 249 SEK
      | 249 kr                        | 249 ¤
ru    | 1 299 руб.                    | 1299 RUB
ro    | 45,50 lei                     | 45.5 RON
hu    | 4 990 Ft                      | 4990 HUF
tr    | 49,90 TL                      | 49.9 TRY
de    | 2 TL Zucker                   | 2 tsp
pt-BR | R$ 1.299,90                   | 1299.9 BRL
en    | TOP 10                        | 10
en    | 20 US dollars                 | 20 USD
en    | 18App                         |
en    | QL-20417                      |
en    | 20417-QL                      |
      | 1.999E+01                     | 19.99
en    | 5G MG5750/49                  |
en    | L200 x W150cm                 | 200; 150 cm
en    | X9 P3 Gen16 310M20S 33_PT     |
it    | Peso 2,50 kg                  | 2.5 kg
de    | Euro 2024                     | 2024
en    | 65" - 74" TVs                 | 65 in; 74 in
en    | the film "Apollo 13" won      | 13
      | DS-659877TL RS232C            |
en    | A1B2 v1.2.3 1.2.3 item_7      |
en    | 555-123-4567                  |
en    | https://x.example/p/39?n=2 7  | 7
en    | 10:18                         | 10:18
en    | 40cm                          | 40 cm
en    | x2                            | 2
en    | 3rd                           | 3
en    | 4-pack                        | 4
en    | 3,4,5                         | 3; 4; 5
en    | 40x75 cm                      | 40 cm; 75 cm
en    | 40 × 60 × 75cm                | 40 cm; 60 cm; 75 cm
en    | 40cmx75cm                     | 40 cm; 75 cm
en    | 6 x 330 ml                    | 6; 330 ml
ja    | 4人分                         | 4
en    | 20-25 min                     | 20 min; 25 min
en    | 20 to 25 minutes              | 20 min; 25 min
en-US | $50–70k                       | 50000 USD; 70000 USD
en-US | $50 - $70                     | 50 USD; 70 USD
de    | 50–70 €                       | 50 EUR; 70 EUR
en    | 3-1                           | 3; 1
en    | −5 °C                         | -5 °C
en    | Low: –5                       | -5
en-US | -$5.00                        | -5 USD
en-US | $-5.00                        | -5 USD
en-US | Kettle - $39                  | 39 USD
en-US | $39 -20%                      | 39 USD; -20 %
en    | ½ cup                         | 0.5 cup
en    | 1 1/2 tbsp                    | 1.5 tbsp
en    | 2 and 1/2 cups                | 2.5 cup
en    | 1½ lbs                        | 1.5 lb
en    | 1-1/2 tsp                     | 1.5 tsp
en    | 2 lb 4 oz                     | 36 oz
de    | 1,5 kg                        | 1.5 kg
en    | 12 fl oz                      | 12 floz
en    | 85 m², 900 sq. ft.            | 85 m2; 900 sqft
en    | 5 in stock                    | 5
en    | 15.6" screen                  | 15.6 in
en    | the 80s                       |
en    | iPhone 13 128 GB              | 13128 GB|13|128 GB
fr    | 128 Go                        | 128 GB
en    | 1 hr 15 min                   | 75 min
en    | 1 hour and 15 minutes         | 75 min
en    | 1h 30m                        | 90 min
en    | 1h30m                         | 90 min
en    | 10 min 20 min                 | 10 min; 20 min
fr    | 1h30                          | 90 min|01:30
fr    | 1 h 30 min                    | 90 min
de    | 1 Std. 15 Min.                | 75 min
      | PT45M                         | 45 min
      | P0DT1H                        | 60 min
ja    | 1時間15分                     | 75 min
en    | 2-year warranty               | 1051200 min
en    | 24 months                     | 1051200 min
en    | 7:30 pm                       | 19:30
en    | 12am                          | 00:00
fr    | 19h30                         | 19:30|1170 min
de    | 19.30 Uhr                     | 19:30
en    | 10:00-12:00                   | 10:00; 12:00
en    | 7–9 pm                        | 19:00|07:00; 21:00
      | 2024-03-05                    | 2024-3-5
      | 2024-03-05T10:18:00+01:00     | 2024-3-5 10:18 +60
      | 2024-03-05T10:18:00.123Z      | 2024-3-5 10:18 +0
      | 03/04/2025                    | 2025-3-4|2025-4-3
en-GB | 03/04/2025                    | 2025-4-3
en-US | 03/04/25                      | 2025-3-4
en-US | 25/04/2025                    | 2025-4-25
de    | 5.3.2024, 10:18 Uhr           | 2024-3-5 10:18
en    | March 5th, 2024 at 7:30 PM EST | 2024-3-5 19:30 -300
en    | Sept. 5, 2024                 | 2024-9-5
en    | 10:18, 5 March 2024           | 2024-3-5 10:18
en    | Tue, 05 Mar 2024 10:18:00 GMT | 2024-3-5 10:18 +0
en    | 5–7 March 2024                | 2024-3-5; 2024-3-7
en    | March 5-7, 2024               | 2024-3-5; 2024-3-7
en    | Dec 30 – Jan 2, 2025          | 2024-12-30; 2025-1-2
en    | March 2024                    | 2024-3-
en    | May 5                         | -5-5
en    | 5 may apply                   | 5
      | 5. März 2024                  | 2024-3-5
es    | 5 de marzo de 2024            | 2024-3-5
fr    | 1er février 2024 à 19h30      | 2024-2-1 19:30
ru    | 5 марта 2024 г.               | 2024-3-5
pl    | 5 października 2024           | 2024-10-5
hu    | 2024. március 5.              | 2024-3-5
ja    | 2024年3月5日(火) 19時30分     | 2024-3-5 19:30
ko    | 2024년 3월 5일                | 2024-3-5
en    | 2019-2024                     | 2019; 2024
"""
ROWS = [[cell.strip() for cell in (line + " ").split("| ", 2)] for line in TABLE.strip("\n").splitlines()]


@pytest.mark.parametrize(("tag", "text", "expected"), ROWS)
def test_each_spelling_is_read_as_its_readers_would(tag, text, expected):
    found = scan(text, page_locale(tag, "", ""))
    assert "; ".join("|".join(map(show, value.readings)) for value in found) == expected


def test_a_span_holds_the_sign_and_the_unit_and_counts_in_the_text_as_given():
    text = "ﬁ Größe −5\xa0°C, ￥１２００ or 1 hr 15 min"
    assert [text[found.start : found.end] for found in scan(text)] == ["−5\xa0°C", "￥１２００", "1 hr 15 min"]


def test_the_ends_of_a_range_are_marked():
    assert [found.range_end for found in scan("3 pots, 20-25 min")] == [None, "low", "high"]


@pytest.mark.parametrize("text", ["2 for $5", "about 5", "20-25", "before 4 March 2025", "", "QL-20417"])
def test_only_a_text_that_is_exactly_one_value_is_read(text):
    assert read(text) == ()


def test_a_lone_value_may_have_its_weekday_or_be_in_any_major_language():
    assert read("Tuesday, 5 March 2024") == read("5 marzo 2024") == read("20240305")[1:] == (Date(2024, 3, 5),)
    assert read("2 heures") == read("120 min")


@pytest.mark.parametrize(("text", "number"), [("4 kg", 4), ("45 min", 45), ("PT45M", 45), ("1 hr 15 min", None)])
def test_the_magnitude_is_the_number_as_written(text, number):
    assert magnitude(read(text)[0]) == number


PIECES = "0 1 12 99 2024 000 ½ ٣ . , : - – / ' x h m k M T P PT e+ $ € ¥ 万 円 年 月 日 時 min kg pm Z March to"


@settings(derandomize=True, deadline=None, database=None, max_examples=500)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", " "]), max_size=12), st.sampled_from(["", "en-US", "de", "ja"]))
def test_any_text_gives_values_in_order_that_do_not_overlap(pieces, tag):
    text, end = "".join(pieces), 0
    for found in scan(text, page_locale(tag, "", "")):
        assert end <= found.start < found.end <= len(text)
        assert found.readings
        end = found.end


@pytest.mark.parametrize(
    "tag", ["en_US", "en_IN", "de_DE", "de_CH", "fr_FR", "pl_PL", "pt_BR", "sv_SE", "ru_RU", "ja_JP"]
)
@settings(derandomize=True, deadline=None, database=None, max_examples=20)
@given(st.decimals(0, 10**8, places=2), st.dates(date(1970, 1, 1), date(2060, 1, 1)))
def test_what_cldr_writes_is_read_back(tag, amount, day):
    locale = page_locale(tag, "", "")
    assert read(format_currency(amount, "EUR", locale=tag), locale) == (Money(amount, frozenset({"EUR"})),)
    for length in ("medium", "long", "full"):
        assert read(format_date(day, length, locale=tag), locale) == (Date(day.year, day.month, day.day),)
