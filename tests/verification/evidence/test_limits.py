"""Damaged and outsized evidence is refused by name."""

import gzip
import io
import zipfile
from contextlib import suppress

import brotli
import pytest
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fetchproof.errors import FetchproofError
from fetchproof.verification.evidence.limits import MAX_DOCUMENT_BYTES
from fetchproof.verification.evidence.sources import Evidence
from tests.support.captures import URL, entry, har, record, request, response

WARC = request(b"q=1") + response() + response(b"\x89PNG" * 9, "Content-Type: image/png")
HAR = har(entry(), entry(b"bytes", sent="q=1"))
TOO_MUCH = MAX_DOCUMENT_BYTES + (8 << 20)


def zipped(data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("har.har"), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.har", HAR), ("a.warc", response()[:-4]), ("a.warc.gz", gzip.compress(WARC)), ("a.zip", zipped(HAR))],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_capture_cut_off_anywhere_is_refused(read, name, data):
    for length in range(4, len(data)):
        with pytest.raises(FetchproofError, match=rf"{name} is (a )?cut.off"):
            read(data[:length], name)


def test_a_cut_in_a_skipped_record_is_noticed_too(read):
    with pytest.raises(FetchproofError, match="cut off in record 3"):
        read(WARC[:-10])


@pytest.mark.parametrize(
    ("coding", "pack"),
    [("gzip", gzip.compress), ("br", lambda data: brotli.compress(data, quality=1)), ("zstd", zstandard.compress)],
)
def test_a_bomb_in_a_body_is_refused(read, coding, pack):
    with pytest.raises(FetchproofError, match=f"holds {URL}, which unpacks to more than"):
        read(response(pack(b" " * TOO_MUCH), f"Content-Encoding: {coding}"))


@pytest.mark.parametrize(
    ("start", "filler"),
    [
        (b"<html>", b" "),
        (b"", b"\0"),
        (b'{"log": {"creator": {}, "entries": [[', b"[],"),
        (b'{"log": {"creator": {}, "entries": ["', b"a"),
        (b'{"log": {"creator": {}, "entries": [[', b'"ab",'),
        (b"WARC/1.0\r\nWARC-Type: metadata\r\nContent-Length: 99999999999\r\n\r\n", b"\0"),
    ],
)
def test_a_gzipped_bomb_is_refused(read, start, filler):
    with pytest.raises(FetchproofError, match="compression bomb"):
        read(gzip.compress(start) + gzip.compress(filler * (1 << 20)) * 4000)


@pytest.mark.parametrize(("start", "part"), [(b"<html>", b"<br>"), (b"[", b"{},"), (b"[", b'"ab",')])
def test_a_small_document_of_countless_parts_is_refused(read, start, part):
    with pytest.raises(FetchproofError, match="tags or values"):
        read(start + part * 4_000_000)


@pytest.mark.parametrize(
    "data",
    [
        b"<div>" * 50_000,
        b"<p>short</p>" * 1000 + b"<div>" * 2100 + b"</div>" * 2100,
        b"<div></x>" * 50_000,
        b"<html>" + b"<table><tr><td>" * 5000,
        b"<html>" + b"<div/>" * 50_000,
        b"<?xml version='1.0'?>" + b"<a>" * 5000 + b"</a>" * 5000,
        b"# Shop\n" + b"> " * 5000,
        b"[" * 100_000,
        b"[" * 600 + b"]" * 600,
        b'{"log": {"creator": {}, "pages": ' + b"[" * 100_000,
        har(entry("[" * 100_000)),
    ],
    ids=range(11),
)
def test_absurd_nesting_is_refused(read, data):
    with pytest.raises(FetchproofError, match="levels deep"):
        read(data)


@pytest.mark.parametrize(
    "row", ["<tr><td><font><b>x", "<li><span>x<br>", "<p><a href=x>x", "<div><i>x</div>", "<svg><path/></svg>"]
)
def test_a_long_page_that_leaves_tags_open_is_not_deep(read, row):
    assert len(read(f"<html><table>{row * 5000}".encode())) == 1


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b'{"entries": []}', "no log.entries"),
        (har({"request": 5}), "entry 1"),
        (HAR + HAR, "goes on after"),
        (HAR.replace(b'"status"', b"status"), "not valid JSON"),
        (record("response", b"x\r\n" * 9).replace(b"Length: 27", b"Length: 3"), "Content-Length says"),
        (b"WARC/1.0\r\nWARC-Type: response\r\n\r\n", "no valid Content-Length"),
    ],
    ids=range(6),
)
def test_a_malformed_capture_is_refused_with_its_fault(read, data, said):
    with pytest.raises(FetchproofError, match=said):
        read(data, "a.har")


@settings(derandomize=True, max_examples=300, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from([WARC, HAR, gzip.compress(WARC, mtime=0), zipped(HAR)]), st.integers(0, 999), st.binary(max_size=4)
)
def test_damage_gives_documents_or_a_refusal_and_never_a_crash(read, data, position, noise):
    position %= len(data)
    with suppress(FetchproofError):
        assert len(read(data[:position] + noise + data[position + len(noise) :])) <= 3


@pytest.fixture
def small_limits(monkeypatch):
    for module in ("limits", "nesting"):
        monkeypatch.setattr(f"fetchproof.verification.evidence.{module}.MAX_PARTS", 1000)


def test_a_long_video_may_stand_between_pages_of_wide_characters(read, small_limits):
    documents = read(har(entry("before 😀"), entry(bytes(5 << 20), kind="video/mp4"), entry("after 😀")))
    assert [document.text for document in documents] == ["before 😀", "after 😀"]


def test_commas_and_brackets_inside_strings_are_no_parts(read, small_limits):
    assert len(read(har(entry('say "{[,]}", \\' * 2000)))) == 1


def test_a_saved_json_file_that_is_cut_off_loses_its_last_word(read):
    assert read(b'{"name": "Kettle", "price": 19.9', "a.json")[0].text == '{"name": "Kettle", "price": '
    assert read(b"{name: 'Kettle', price: 19.99}", "a.json")[0].text.endswith("19.99}")


def test_an_endless_device_is_refused():
    with pytest.raises(FetchproofError, match="is a device"):
        list(Evidence("/dev/zero"))


def test_a_har_may_end_in_a_number(read):
    assert len(read(HAR[:-2] + b', "_pages": 12}}')) == 2
