"""PDF, sheets, Word, CSV, crawlers' results and snapshots all become plain HTML."""

import io
import json
import sys
import zipfile
import zlib
from datetime import date, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from fetchproof import FetchproofError, verify
from fetchproof.verification.evidence.kinds.grid import Tables
from tests.support.captures import PAGE, URL, entry, har, response
from tests.support.documents import PRICES, docx, pdf, xlsx, zipped
from tests.support.judging import documents_of

LONG = "This kettle is hammered by hand from one sheet of copper, and lined with tin so that it never taints the water."


def tree(body, content_type=""):
    (document,) = documents_of(body, URL, content_type)
    assert document.media == "html"
    return LexborHTMLParser(document.text)


def texts(root, selector):
    return [" ".join(node.text(separator=" ").split()) for node in root.css(selector)]


def table(root):
    """The header, and then the rows."""
    return [texts(root, "th"), *filter(None, (texts(row, "td") for row in root.css("tr")))]


CSV = "".join(",".join(row) + "\r\n" for row in PRICES)
FILES = {
    "a.pdf": pdf([PRICES]),
    "borderless.pdf": pdf([PRICES], borders="NONE"),
    "ruled.pdf": pdf([PRICES], borders="HORIZONTAL_LINES"),
    "a.xlsx": xlsx([[], [None, "Price list"], [None, "Exported", "2024-03-05"], *([None, *row] for row in PRICES)]),
    "a.docx": docx("Kettles", "$30", PRICES),
    "a.csv": f"Price list\r\nExported;2024-03-05\r\n{CSV.replace(',', ';')}".encode("utf-16"),
    "a.tsv": CSV.replace(",", "\t").encode(),
    "mac.csv": CSV.replace("\r\n", "\r").encode(),
    "export.txt": CSV.encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_a_table_has_its_header_and_rows_as_a_file_and_as_a_response(read, name):
    body, headers = (
        FILES[name],
        "Content-Type: " + ("text/csv" if name.endswith(".csv") else "application/octet-stream"),
    )
    found = read(body, name) + read(response(body, headers)) + read(har(entry(body, kind=headers[14:])))
    assert [table(LexborHTMLParser(document.text)) for document in found] == [PRICES] * 3


@pytest.mark.parametrize("name", ["a.pdf", "borderless.pdf", "a.xlsx", "a.docx", "a.csv"])
def test_rows_are_records(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    claim = [{"name": "Copper Kettle", "sku": "QL-20417", "price": price} for price in (19.99, 24.5, 77.77)]
    verdicts = [verify([record], tmp_path).fields[2].verdict for record in claim]
    assert verdicts == ["supported", "misattributed", "unsupported"]


@pytest.mark.parametrize("borders", ["ALL", "NONE"])
def test_a_pdf_has_pages_headings_whole_sentences_and_a_header_that_carries_over(borders):
    more = [["Enamel Kettle with a whistle and a long spout", "QL-20619", "31.00"], ["Glass Kettle", "", "12.00"]]
    root = tree(pdf(["# Kettles", LONG, "Weight: 2 kg\nOrigin: Wales", PRICES], [more], borders=borders))
    first, second = root.css("section")
    assert [page.attributes["data-location"] for page in (first, second)] == ["page 1", "page 2"]
    assert (texts(first, "h2"), texts(first, "p")[0]) == (["Kettles"], LONG)
    assert "2 kg<br>Origin" in first.html
    assert table(second) == [PRICES[0], *more]


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        (date(2024, 3, 5), "2024-03-05"),
        (datetime(2024, 3, 5, 14, 30), "2024-03-05 14:30:00"),
        ((0.15, "0%"), "15%"),
        ((0.1234, "0.0%"), "12.3%"),
        ((1299.5, '"$"#,##0.00'), "$1299.50"),
        ((-5, "#,##0.00\\ [$€-407];[Red]\\-#,##0.00\\ [$€-407]"), "-5.00 €"),
        ((7.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'), "$7.50"),
        ((2.5, '0.0 "kg"'), "2.5 kg"),
        ((501, "00000"), "00501"),
        (0.1 + 0.2, "0.3"),
        (4006381333931, "4006381333931"),
        (1200, "1200"),
        (True, "TRUE"),
        ("<b>&", "<b>&"),
    ],
)
def test_a_cell_reads_as_the_sheet_shows_it(cell, shown):
    root = tree(xlsx([["Name", "Size", "Value"], ["Kettle", "Large", cell]]))
    assert table(root)[1][2] == shown
    assert root.css_first("section").attributes["data-location"] == "sheet Prices"


def test_a_formatted_number_keeps_the_value_that_a_program_reads():
    root = tree(xlsx([["Name", "Discount", "Price"], ["Kettle", (0.15, "0%"), (2.346, "0.0")]]))
    assert [(cell.text(), cell.attributes["value"]) for cell in root.css("td data")] == [
        ("15%", "0.15"),
        ("2.3", "2.346"),
    ]


@pytest.mark.parametrize(("discount", "price"), [(0.15, 1299.456), (15, 1299.46), ("15%", "$1,299.46")])
def test_a_cell_supports_what_a_person_sees_and_what_a_program_reads_for_its_own_row(tmp_path, discount, price):
    rows = [["Copper Kettle", (0.15, "0%"), (1299.456, '"$"0.00')], ["Steel Kettle", (0.2, "0%"), (24.5, '"$"0.00')]]
    (tmp_path / "a.xlsx").write_bytes(xlsx([["Name", "Discount", "Price"], *rows]))
    for name, verdict in ("Copper Kettle", "supported"), ("Steel Kettle", "misattributed"):
        fields = verify([{"name": name, "discount": discount, "price": price}], tmp_path).fields
        assert [field.verdict for field in fields] == ["supported", verdict, verdict]


def test_merged_cells_title_the_sheet_head_their_columns_and_belong_to_each_of_their_rows():
    rows = [["Spring list"], ["Line", "Name", "Price"], [None, None, "net", "gross"], ["Home", "Pot", 10, 12]]
    root = tree(xlsx([*rows, [None, "Pan", 20, 24]], ["A1:D1", "A2:A3", "B2:B3", "C2:D2", "A4:A5"]))
    assert texts(root, "p") == ["Spring list"]
    assert table(root) == [
        ["Line", "Name", "Price net", "Price gross"],
        ["Home", "Pot", "10", "12"],
        ["Home", "Pan", "20", "24"],
    ]


def test_a_formula_gives_its_stored_result_or_is_named_as_unread(read):
    fresh, saved = xlsx([["Name", "Qty", "Total"], ["Pot", 2, "=B2*21"]]), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(fresh)) as source, zipfile.ZipFile(saved, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<v></v>", b"<v>42</v>").replace(b"<v />", b"<v>42</v>"))
    assert table(tree(saved.getvalue()))[1] == ["Pot", "2", "42"]
    read(fresh)
    assert "formulas" in read.notes


@pytest.mark.parametrize(
    ("rows", "header"),
    [
        ([["Colour", "Red"], ["Weight", "2 kg"], ["Origin", "Wales"]], []),
        ([["Name", "Price"], ["Pot", "10"], ["Pan", "20"]], ["Name", "Price"]),
        ([["", "2023", "2024"], ["Pots", "10", "12"], ["Pans", "20", "24"]], ["", "2023", "2024"]),
        ([["Pot", "QL-1", "10"], ["Pan", "QL-2", "20"]], []),
        ([["Name", "City", "Trade"], ["Ann", "Rome", "Smith"], [], ["Bo", "Oslo", "Cook"]], ["Name", "City", "Trade"]),
    ],
)
def test_only_a_header_is_taken_for_one(rows, header):
    assert texts(LexborHTMLParser(Tables().html(rows)).css("table")[-1], "th") == header


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(["", "a", "b", "<i>", "7", "2024"]), max_size=5), max_size=7))
def test_no_cell_of_any_grid_is_lost(rows):
    shown = LexborHTMLParser(Tables().html(rows)).text(separator=" ").split()
    assert set(shown) == {cell for row in rows for cell in row if cell}


def test_word_keeps_headings_struck_text_and_footers():
    root = tree(FILES["a.docx"])
    assert (texts(root, "h1"), texts(root, "del")) == (["Kettles"], ["$30"])
    assert texts(root, "p")[-1] == "Smith & Sons"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (pdf([None]), "scanned"),
        (pdf([LONG], [None, "Page 2"]), "scanned"),
        (pdf([LONG], user_password="secret"), "password"),
        (FILES["a.pdf"][:-40], "cut off"),
        (FILES["a.xlsx"][:-40], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "another format"),
    ],
    ids=range(6),
)
def test_values_that_an_unreadable_document_may_hold_are_not_called_invented(tmp_path, body, cause):
    (tmp_path / "document").write_bytes(body)
    with pytest.raises(FetchproofError, match=cause):
        verify({"sku": "TK-55120"}, tmp_path)
    (tmp_path / "page.html").write_text(PAGE)
    assert verify({"name": "Café Kettle"}, tmp_path).ok


def test_without_the_extra_the_message_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pdfplumber", None)
    monkeypatch.delitem(sys.modules, "fetchproof.verification.evidence.kinds.pdf", raising=False)
    (tmp_path / "a.pdf").write_bytes(FILES["a.pdf"])
    with pytest.raises(FetchproofError, match=r"pip install .*\[documents\]"):
        verify({"sku": "QL-20417"}, tmp_path)


MARKDOWN = "# Kettles\n\n[![](k.png)\\\\\n\\\\\nCopper Kettle\\\\\n~~$25~~ $19.99](https://shop.test/1)\n"
FIRECRAWL = {"markdown": MARKDOWN, "metadata": {"title": "Shop", "sourceURL": URL, "statusCode": 200}}
CRAWL4AI = {"url": URL, "success": True, "html": "", "markdown": {"raw_markdown": MARKDOWN}, "status_code": 200}


@pytest.mark.parametrize(
    "envelope",
    [
        {"success": True, "data": FIRECRAWL | {"json": {"sku": "ZZ-99881"}, "summary": "ZZ-99881"}},
        {"status": "completed", "data": [FIRECRAWL]},
        {"success": True, "results": [CRAWL4AI | {"extracted_content": "ZZ-99881"}]},
        [CRAWL4AI],
    ],
)
def test_a_crawlers_page_has_its_own_url_and_nothing_that_a_model_wrote(read, envelope):
    sent = json.dumps({"url": URL, "prompt": "Find the name and price of each kettle"})
    capture = har(entry(json.dumps(envelope), "https://crawler.test/scrape", "application/json", sent=sent))
    for (document,) in (read(json.dumps(envelope).encode()), read(capture, sites=["shop.test"])):
        root = LexborHTMLParser(document.text)
        assert (document.url, document.status, document.media) == (URL, 200, "html")
        assert (texts(root, "a"), texts(root, "del")) == (["Copper Kettle $25 $19.99"], ["$25"])
        assert "ZZ-99881" not in document.text
    assert read(capture, sites=["other.test"]) == []


def test_a_sites_own_json_with_like_keys_is_no_envelope():
    body = json.dumps({"success": True, "url": URL, "html": "<p>Kettle</p>", "price": 5})
    assert [document.media for document in documents_of(body, URL)] == ["json"]


def test_a_snapshot_of_playwright_mcp_keeps_the_pages_structure():
    """The file is the answer of @playwright/mcp 0.0.86 to `browser_snapshot`, on a page written for this test."""
    answer = Path(__file__).with_name("snapshot.md").read_text("utf-8")
    two = documents_of(f"{answer}\n{answer.replace('page.html', 'next.html')}", "file:///answers")
    assert [document.url for document in two] == ["http://shop.test/page.html", "http://shop.test/next.html"]
    for root in (tree(answer), tree(answer.split("```yaml\n")[1].removesuffix("```"))):
        assert texts(root, 'main li a[href="/p/1"] h3') == ['Copper "Big" Kettle: 2 l']
        assert texts(root, "li p") == ["Price: $19.99 $25.00", "Price: $29.99"]
        assert (texts(root, "del"), texts(root, 'a[href="/q/1"]')) == (["$25.00"], ["Tea's #1"])
        assert table(root) == [["SKU", "Qty"], ["QL-1", "7"], ["QL-2", ""]]
        assert "my query" not in root.text()
        assert "[ref=" not in root.html


def test_the_files_of_a_downloaded_zip_are_read(read):
    body = zipped({"export/a.csv": CSV, "a.xlsx": FILES["a.xlsx"], "__MACOSX/._a.csv": "x"})
    found = read(response(body, "Content-Type: application/zip")) + read(har(entry(body, kind="application/zip")))
    assert [table(LexborHTMLParser(document.text)) for document in found] == [PRICES] * 4


@pytest.mark.parametrize("body", [zipped({"a.csv": CSV})[:-30], zipped({"inner.zip": zipped({"a.csv": CSV})})])
def test_values_that_may_be_in_an_unreadable_zip_are_not_called_invented(tmp_path, body):
    (tmp_path / "capture").write_bytes(response(body, "Content-Type: application/zip"))
    with pytest.raises(FetchproofError, match=r"cannot check 1 of the values.*zip"):
        verify({"sku": "QL-20417"}, tmp_path)


@pytest.mark.parametrize("times", [1, 2])
def test_a_pdf_whose_streams_unpack_past_the_limit_is_not_parsed(read, times):
    stream = b" " * (65 << 20)
    for _ in range(times):
        stream = zlib.compress(stream, 1)
    bomb = b"99 0 obj\n<</Filter /FlateDecode>>\nstream\n" + stream + b"\nendstream\nendobj\n%%EOF"
    assert read(FILES["a.pdf"] + bomb) == []
    assert "past the limits" in read.notes
