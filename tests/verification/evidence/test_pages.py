"""Saved pages and folders."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import threading
import zipfile

import pytest

from fetchproof.api.verifying import verify
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import encode
from fetchproof.text import decode_text
from fetchproof.verification.evidence.sources import Evidence
from fetchproof.verification.report.page import render
from tests.support.captures import PAGE, entry, har, record

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


@pytest.mark.parametrize(
    ("name", "text", "media"),
    [
        ("page.txt", PAGE, "html"),
        ("page.har", PAGE, "html"),
        ("page", "<div><p>Kettle</p></div>", "html"),
        ("page.xml", '<?xml version="1.0"?><!-- x --><html xmlns="x"><p>Kettle</p></html>', "html"),
        ("icon-first.html", "<svg><path/></svg><p>Kettle</p>", "html"),
        ("feed.html", '<?xml version="1.0"?><rss><item>Kettle</item></rss>', "xml"),
        ("feed", "<items><item>Kettle</item></items>", "xml"),
        ("api.html", ' {"name": "Kettle"}\n', "json"),
        ("app.json", '{"log": {"version": 3, "entries": ["started"]}}', "json"),
        ("NOTES.MD", "<div align=center>Shop</div>\n\nKettle", "html"),
        ("notes", "# Shop\n\n[Kettle](/kettle)", "html"),
        ("app.js", 'callback({"name": "Kettle"})', "script"),
        ("items.csv", "# name,price\nKettle,3", "html"),
    ],
)
def test_content_decides_the_kind_before_the_name(read, name, text, media):
    assert [document.media for document in read(text.encode(), name)] == [media]


@pytest.mark.parametrize("text", ['{"a": 1}\r\n\r\n{"a": 2}\r\n', ')]}\',\n[{"a": 1}, {"a": 2}]'])
def test_json_lines_and_guarded_json_arrive_as_plain_json(read, text):
    assert json.loads(read(text.encode())[0].text) == [{"a": 1}, {"a": 2}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: gzip.compress(gzip.compress(data))])
def test_a_page_reads_alike_however_it_was_saved(read, encoding, pack):
    assert [document.text for document in read(pack(PAGE.encode(encoding)))] == [PAGE]


@pytest.mark.parametrize(
    ("text", "encoding", "content_type"),
    [
        ("<meta charset=iso-8859-1>“5 €”", "cp1252", ""),
        ("<meta http-equiv='Content-Type' content='text/html; CHARSET=Windows-1251'>Чайник", "cp1251", ""),
        ("<meta charset=koi8-r>Чайник", "cp1251", 'text/html; charset="windows-1251"'),
        ("<!-- <meta charset=koi8-r> --><meta charset=cp1251>Чайник", "cp1251", ""),
        (f"<script>{'x' * 5000}</script><meta charset=x-sjis>①やかん", "cp932", ""),
        ("<meta charset=gb2312>水壶镕", "gbk", ""),
        ("<meta charset=ks_c_5601-1987>똠 주전자", "cp949", ""),
        ("<meta charset=iso-2022-jp>やかん", "iso2022_jp", ""),
        ("<?xml version='1.0' encoding='ISO-8859-2'?><a>Łódź</a>", "iso8859-2", ""),
        ("<meta charset=iso-8859-1>Café Чайник", "utf-8", "text/html; charset=shift_jis"),
        ("<meta charset=utf-16>Café", "utf-8", ""),
        ("<meta charset=nonsense>Café", "cp1252", ""),
        ("<meta charset=koi8-r>Чайник", "utf-16", "text/html; charset=koi8-r"),
    ],
)
def test_labels_are_read_as_browsers_do_unless_the_bytes_are_unicode(text, encoding, content_type):
    assert decode_text(text.encode(encoding), content_type) == text


@pytest.mark.parametrize(
    ("label", "data", "shown"),
    [
        ("euc-jp", b"\xfc\xe2", "髙"),
        ("gbk", b"\x80", "€"),
        ("big5", b"\xa3\xe1", "€"),
        ("iso-2022-jp", b"\x1b$B-!\x1b(B", "①"),
    ],
)
def test_a_labelled_page_keeps_each_character_that_a_browser_shows(label, data, shown):
    assert decode_text(b"<p>" + data + b"</p>", f"text/html; charset={label}") == f"<p>{shown}</p>"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Чайник медный, 1990 руб.", "cp1251"),
        ("銅のやかん 価格 1980円", "shift_jis"),
        ("銅のやかん 価格 1980円", "euc_jp"),
        ("구리 주전자 가격은 만원입니다", "euc_kr"),
        ("Czajnik żółty, Łódź, świeży, 19 zł", "cp1250"),
        ("Kettle £19.99", "cp1252"),
        ("Price (¥): 400", "cp1252"),
        ("Crème brûlée, 5 €", "cp1252"),
    ],
)
def test_a_page_with_no_label_is_recognised(read, text, encoding):
    page = f"<html><p>{text}</p>"
    assert [document.text for document in read(page.encode(encoding))] == [page]


def test_json_that_does_not_parse_is_read_as_text_and_said_to_be(read):
    assert [document.media for document in read(b'{"name": "Kettle",}', "items.json")] == ["text"]
    assert "JSON that does not parse" in read.notes


def test_one_stray_byte_does_not_spoil_a_utf8_page():
    assert decode_text("Чайник ".encode() + b"\xa0 x") == "Чайник \ufffd x"


def test_a_folder_gives_each_page_once_and_names_what_it_left_out(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    files = {
        "deep/page.html": PAGE.encode(),
        "logo.html": PNG,
        "film": b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 9,
        "style.css": b"p { width: 19.99px }",
        "logo.svg": b'<?xml version="1.0"?><svg><path d="M19.99 3"/></svg>\n',
        ".hidden": b"x",
        "claim.json": b'{"price": 5}',
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    evidence = Evidence([tmp_path, tmp_path / "deep" / "page.html"], exclude=[tmp_path / "claim.json"])
    assert [document.url for document in evidence] == [(tmp_path / "deep" / "page.html").as_uri()]
    assert list(evidence) == list(evidence)
    assert "the claim's own file: 1" in evidence.notes[0]
    assert "not text: 4" in evidence.notes[1]


@pytest.mark.parametrize("mark", [".fetchproof-guard", "traffic.warc.gz"])
def test_the_claims_in_a_folder_of_guards_are_not_evidence_also_in_a_copy(tmp_path, mark):
    out = tmp_path / "out"
    (out / "earlier").mkdir(parents=True)
    (out / mark).write_bytes(gzip.compress(record("warcinfo", b"")))
    for name in ("claim.txt", "earlier/old.html", "mine.html"):
        (out / name).write_text(name)
    archive = shutil.make_archive(tmp_path / "artifact", "zip", tmp_path, "out")
    (out / "items.json").write_text("claim.txt")
    assert [document.text for document in Evidence([out, archive])] == ["mine.html", "mine.html"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_earlier_result_among_the_pages_does_not_support_the_claim(tmp_path, encoding):
    claim = {"sku": "ZZ-99881"}
    (tmp_path / "page.html").write_text(PAGE)
    first = verify(claim, tmp_path)
    (tmp_path / "checked.json").write_text(encode(first).decode(), encoding)
    (tmp_path / "checked.html").write_text(render(first), "utf-8")
    again = verify(claim, tmp_path)
    assert (again.fields[0].verdict, again.documents) == ("unsupported", 1)
    assert "own results, which repeat a claim: 2" in " ".join(again.notes)


@pytest.mark.parametrize("zipped", [False, True])
def test_a_side_file_is_read_as_its_response_and_not_again_as_a_page(tmp_path, zipped):
    files = {"0a.html": PAGE.encode(), "har.har": har(entry(None, status=404, _file="0a.html"))}
    if zipped:
        with zipfile.ZipFile(tmp_path / "capture", "w") as archive:
            for name, data in files.items():
                archive.writestr(name, data)
    else:
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
    assert [(document.status, document.text) for document in Evidence(tmp_path)] == [(404, PAGE)]


def test_a_side_file_cannot_lie_outside_the_hars_folder(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.har").write_bytes(har(entry(None, _file="../private.txt")))
    evidence = Evidence(tmp_path / "in")
    assert list(evidence) == []
    assert "side file" in evidence.notes[0]


def test_a_pipe_reads_like_a_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=(har(entry()),), daemon=True).start()
    evidence = Evidence(tmp_path / "pipe")
    assert [document.text for document in evidence] == [PAGE]


def test_evidence_that_is_missing_or_holds_no_text_is_refused(read, tmp_path):
    with pytest.raises(FetchproofError, match="does not exist"):
        Evidence(tmp_path / "missing")
    with pytest.raises(FetchproofError, match="holds no text"):
        read(PNG)


def test_a_saved_page_loads_none_of_the_readers_of_captures(tmp_path):
    (page := tmp_path / "page.html.gz").write_bytes(gzip.compress(b"<html><h1>Kettle</h1></html>"))
    code = f"import sys, {Evidence.__module__} as m; assert list(m.Evidence(sys.argv[1])); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, page], text=True)
    assert not [name for name in ("agent_logs", "brotli", "selectolax", "warcio", "zstandard") if name in loaded]
