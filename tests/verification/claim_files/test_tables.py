import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fetchproof.errors import FetchproofError
from fetchproof.verification.claim_files.reading import read_claim_file
from fetchproof.verification.claim_files.tables import read_table
from fetchproof.verification.evidence.kinds.delimited import table_rows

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


@pytest.mark.parametrize(
    "text",
    [
        "Fake Kettle,KT-99999,77.77\nKettle,KT-1001,19.99\nTeapot,KT-1002,5.01\n",
        "Fake Kettle;77,77 €\nKettle;19,99 €\n",
        "Fake Kettle,77.77\n",
        "Fake,https://shop.example/1\nKettle,https://shop.example/2\n",
        "Fake Ltd,Leeds\nElm Ltd,York\nOak Ltd,Leeds\n",
        "Fake Ltd,Hull\nElm Ltd,York\nOak Ltd,Leeds\n",
        "Fake Kettle,KT-9,in stock\nKettle,KT-1,sold out\n",
        "Fake Kettle,red\nKettle,blue\n",
        "Fake Kettle,N/A\nKettle,19.99\n",
        "Fake Kettle,$77.77\nKettle,19.99\n",
        "Spring export\nFake Kettle,2024-03-05\nKettle,2024-03-06\n",
    ],
)
def test_a_first_row_that_is_a_record_is_never_taken_for_the_header(text):
    with pytest.raises(FetchproofError, match="seems to have no header"):
        read_table(text, "the claim")


@pytest.mark.parametrize("header", ["country,2023,2024", "country,2024-01,2024-02", "address1,address2,co2"])
def test_a_header_may_hold_digits(header):
    assert len(read_table(f"{header}\nChile,5,6\nPeru,7,8\n", "the claim")[0]) == 2


@pytest.mark.parametrize(
    "title",
    ["Exported;2024-03-05", "Exported;2024-03-05;", "Shop;Spring\nExported;2024-03-05", "Kettles, teapots, jugs"],
)
def test_a_title_does_not_decide_the_delimiter(title):
    records, _ = read_table(f"{title}\nname;sku;price\nKettle;KT-1;19,99\nTeapot;KT-2;5,01\n", "the claim")
    assert records[1] == {"name": "Teapot", "sku": "KT-2", "price": "5,01"}


@pytest.mark.parametrize("title", ["Exported,2024-03-05", "Report,Spring\n"])
def test_a_title_may_be_as_wide_as_the_table(title):
    assert read_table(f"{title}\nname,price\n{ROWS}", "the claim")[0] == RECORDS


def test_a_long_cell_is_read_without_raising_the_limit_of_the_csv_module():
    limit = csv.field_size_limit()
    records, _ = read_table(f'name,body\nKettle,"{"x, " * limit}"\n', "the claim")
    assert len(records[0]["body"]) == 3 * limit - 1
    assert csv.field_size_limit() == limit


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.text('ab,;"\n\t ', max_size=5), min_size=1, max_size=4), max_size=4), st.sampled_from(",;\t")
)
def test_whatever_the_csv_module_writes_is_read_back(rows, delimiter):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows(rows)
    trimmed = [[cell.strip() for cell in row] for row in rows]
    assert [row.cells for row in table_rows(written.getvalue(), delimiter)] == [row for row in trimmed if any(row)]


@pytest.mark.parametrize("header", ["Name,Town", "Firma,Ort", "First Name,Last Name", "firm,seat", "Firm,Home_Seat"])
def test_a_header_over_words_is_told_by_a_known_name_or_by_its_spelling(header):
    assert len(read_table(f"{header}\nElm Ltd,York\nOak Ltd,Leeds\n", "the claim")[0]) == 2


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1252") for name in ("Café Größe", "£", "¥400")),
        ("Чайник медный", "cp1251"),
        ("銅のやかん 価格", "cp932"),
        ("Czajnik żółty", "cp1250"),
        ("½ €", "utf-8"),
        ("½ €", "utf-16"),
    ],
)
def test_a_table_is_read_as_a_spreadsheet_saves_it_and_a_guess_is_noted(tmp_path, name, encoding):
    (path := tmp_path / "claim.csv").write_bytes(f"name;price\r\n{name};3,50\r\n".encode(encoding))
    claim = read_claim_file(path)
    assert claim.value == [{"name": name, "price": "3,50"}]
    assert len(claim.notes) == encoding.startswith("cp")
