import pytest

from fetchproof.replies.equality import appears_in, canonical, same_value

EQUAL = [
    ("number", [12.99, "12.99", "$12.99", "12,99 $", "USD 12.99", "12.990", "US$ 12.99"]),
    ("number", [1299, "1,299.00", "1.299,00 €", "1.299 €", "1 299", "1'299.00", "1.299,- €", "１２９９"]),
    ("number", [-5, "-$5.00", "$-5", "−5"]),
    ("date", ["2025-03-14", "March 14th, 2025", "14. März 2025", "14/03/2025", "3/14/25", "2025年3月14日", "20250314"]),
    ("date", ["2025-03-04", "4.3.2025", "Tue, 04 Mar 2025 10:00:00 GMT", "2025-03-04T10:00:00Z", "4 de marzo de 2025"]),
    ("date", ["2025-03-14", "the 14th of March, 2025", "le 14 mars 2025"]),
    ("text", ["Café “Noir” – Tom's", 'CAFE\u0301  "noir" - Tom’s']),
    ("code", ["AB-12", "ab‑12", " AB – 12", "`AB-12`"]),
    ("url", ["http://a.example/x?a=1&b=2", "HTTP://A.example:80/x/?b=2&a=1#top"]),
]


@pytest.mark.parametrize(("kind", "spellings"), EQUAL)
def test_equal_values_are_equal_however_spelt(kind, spellings):
    assert [one for one in spellings if not same_value(one, spellings[0], kind)] == []
    assert len({canonical(one, kind) for one in spellings}) == 1


@pytest.mark.parametrize(
    ("kind", "first", "second"),
    [
        *[("number", wrong, 12.99) for wrong in (12.9, "-12.99", "1299", "12.99%", "12.99-13.99", None)],
        ("number", "2 for $5", 2),
        ("number", "2 for $5", 5),
        ("number", "€5", "$5"),
        ("number", True, 1),
        ("date", "2025-03-04", "2025-04-03"),
        ("date", "before 4 March 2025", "2025-03-04"),
        ("code", "AB-12", "AB-123"),
        ("code", "007", "7"),
        ("text", "resume", "résumé"),
        ("url", "http://a.example/X", "http://a.example/x"),
    ],
)
def test_different_values_never_are(kind, first, second):
    assert not same_value(first, second, kind)


@pytest.mark.parametrize(
    ("kind", "value", "holds", "lacks"),
    [
        ("number", 9.99, "<b>9,99 €</b>", "19.99 9.991 -9.99"),
        ("number", 20417, "20,417 sold", "QL-20417 20417App https://a.example/20417"),
        ("number", 18, "18 €", "18App 10:18 2024-03-18"),
        ("code", "AB-1", "is ab-1.", "AB-12 AB-1-X X-AB-1"),
        ("text", "Tom & Widget 4", "Tom &amp; Widget 4.", "Tom & Widget 47"),
        ("date", "2025-03-14", "on 14 mars 2025,", "14 mars 2024"),
        ("url", "/p/1", 'href="/p/1"', "/p/12 /p/1/x"),
    ],
)
def test_only_a_whole_value_appears_in_a_text(kind, value, holds, lacks):
    assert appears_in(value, holds, kind)
    assert not appears_in(value, lacks, kind)
