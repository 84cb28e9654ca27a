import pytest

from fetchproof.verification.grounding.claims.tables import read_table

ROWS = "Kettle,19.99\nTeapot,5.01\n"
RECORDS = [{"name": "Kettle", "price": "19.99"}, {"name": "Teapot", "price": "5.01"}]


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        (f"name,price\n{ROWS}", 0),
        (f"Spring export,\n,\nname,price\n{ROWS}", 1),
        (f"name,price\n,USD\n{ROWS}", 1),
        (f"name,price\n{ROWS}Total,25.00\n", 1),
        (f"Spring export\nname,price\n,[USD]\n{ROWS}Total:,25\n", 3),
    ],
)
def test_title_unit_and_total_rows_are_left_out_and_noted(text, notes):
    records, noted = read_table(text, "the claim")
    assert records == RECORDS
    assert len(noted) == notes


@pytest.mark.parametrize("rows", [f"{ROWS}Total,7.50\n", f"{ROWS}Jug,25.00\n", f"Jug,free\n{ROWS}", f",N/A\n{ROWS}"])
def test_a_row_that_may_be_a_record_is_kept(rows):
    records, notes = read_table(f"name,price\n{rows}", "the claim")
    assert (len(records), notes) == (3, ())


@pytest.mark.parametrize("header", ["Item,Details,\nname,sku,price", "name,Details,\n,sku,price"])
def test_a_header_may_take_two_rows(header):
    records, _ = read_table(f"{header}\nKettle,KT-1,5\n", "the claim")
    assert records == [{"name": "Kettle", "sku": "KT-1", "price": "5"}]
