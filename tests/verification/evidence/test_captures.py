"""HAR and WARC."""

import gzip
import io
import json
import zlib

import brotli
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from fetchproof.verification.evidence.json_stream import JsonStream
from fetchproof.verification.evidence.sources import Evidence
from tests.support.captures import PAGE, URL, entry, har, record, request, response

BODY = PAGE.encode()


def chunked(data):
    pieces = [data[start : start + 11] for start in range(0, len(data), 11)]
    return b"".join(b"%X;x=1\r\n%s\r\n" % (len(piece), piece) for piece in pieces) + b"0\r\n\r\n"


CODINGS = [
    ("gzip", gzip.compress(BODY)),
    ("GZIP", gzip.compress(BODY[:9]) + gzip.compress(BODY[9:])),
    ("deflate", zlib.compress(BODY)),
    ("deflate", zlib.compress(BODY, wbits=-15)),
    ("br", brotli.compress(BODY)),
    ("zstd", zstandard.compress(BODY[:9]) + zstandard.compress(BODY[9:])),
    ("gzip, br", brotli.compress(gzip.compress(BODY))),
    ("identity", gzip.compress(BODY)),
    *((already_undone, BODY) for already_undone in ("gzip", "deflate", "br", "zstd")),
]


@pytest.mark.parametrize(("coding", "body"), CODINGS)
def test_every_coding_is_undone(read, coding, body):
    headers = f"Content-Encoding: {coding}\r\nTransfer-Encoding: chunked"
    found = read(response(chunked(body), headers) + response(body, headers))
    found += read(har(entry(body, headers={"Content-Encoding": coding})))
    assert [document.text for document in found] == [PAGE] * 3
    assert read.notes == ""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_har_is_known_by_its_content_and_keeps_status_request_and_language(read, encoding):
    data = har(entry(status=503, sent="q=kettle", headers={"content-language": "de"})).decode().encode(encoding)
    (document,) = read(gzip.compress(data), "export.json")
    assert (document.url, document.status, document.sent, document.language) == (URL, 503, "q=kettle", "de")


def test_har_text_is_mended_where_the_recorder_spoiled_it(read):
    found = read(har(entry(BODY.decode("latin-1")), entry("half \ud83d pair"), entry("\ufeff[1]")))
    assert [document.text for document in found] == [PAGE, "half ? pair", "[1]"]


def test_styles_images_and_missing_bodies_are_named_in_the_notes(read):
    assert read(har(entry("p {}", kind="text/css"), entry("<svg/>", kind="image/svg+xml"), entry(None))) == []
    assert "not text: 2" in read.notes
    assert "does not hold: 1" in read.notes


def test_a_site_counts_with_its_subdomains_and_no_lookalike(read):
    hosts = ["shop.test", "API.Shop.test:8443", "myshop.test", "shop.test.other.test", "localhost:1", "localhost:2"]
    data = har(*(entry(url=f"https://{host}/") for host in hosts))
    found = read(data, sites=["https://SHOP.test/page", "localhost:2"])
    assert [document.url[8:-1] for document in found] == ["shop.test", "API.Shop.test:8443", "localhost:2"]
    assert len(read(BODY, sites=["shop.test"])) == 1


@pytest.mark.parametrize(
    "pack", [b"".join, lambda all: gzip.compress(b"".join(all)), lambda all: b"".join(map(gzip.compress, all))]
)
@pytest.mark.parametrize("order", [(0, 1, 2, 3), (1, 0, 3, 2)])
def test_a_response_gets_its_own_request(read, pack, order):
    records = [request(b"q=one"), response(b"first"), request(b"q=two"), response(b"second")]
    found = read(pack([records[index] for index in order]))
    assert [(document.sent, document.text) for document in found] == [("q=one", "first"), ("q=two", "second")]


def test_overlapping_requests_to_one_url_are_paired_by_their_ids(read):
    data = request(b"q=one", Record_ID="<1>") + request(b"q=two", Record_ID="<2>")
    found = read(data + response(b"first", Concurrent_To="<1>") + response(b"second", Concurrent_To="<2>"))
    assert [document.sent for document in found] == ["q=one", "q=two"]


def test_resources_count_and_a_crawlers_log_does_not(read):
    data = record("resource", BODY, f"<{URL}>") + record("resource", b"log", "metadata://crawler/log")
    assert [(found.url, found.text) for found in read(data + record("metadata", b"x"))] == [(URL, PAGE)]


def test_a_revisit_lends_the_earlier_body_to_its_own_url(read):
    data = response(Payload_Digest="sha1:A")
    for url, digest in [(URL, "sha1:A"), (f"{URL}/again", "sha1:A"), (f"{URL}/lost", "sha1:B")]:
        data += record("revisit", b"HTTP/1.1 200 OK\r\n\r\n", url, Payload_Digest=digest)
    assert [(found.url, found.text) for found in read(data)] == [(URL, PAGE), (f"{URL}/again", PAGE)]
    assert f"in none of the files: 1 ({URL}/lost)" in read.notes


@pytest.mark.parametrize(
    "link", [{"Refers_To": "<1>"}, {"Refers_To_Target_URI": URL, "Refers_To_Date": "2024-03-05T10:00:00Z"}]
)
def test_a_revisit_finds_its_original_by_any_of_its_names_in_any_file(tmp_path, link):
    (tmp_path / "a.warc").write_bytes(record("revisit", b"", f"{URL}/again", Payload_Digest="sha256:X", **link))
    (tmp_path / "b.warc").write_bytes(response(Payload_Digest="sha1:A", Record_ID="<1>", Date="2024-03-05T10:00:00Z"))
    assert [(found.url, found.text) for found in Evidence(tmp_path)] == [(URL, PAGE), (f"{URL}/again", PAGE)]


def test_segments_are_joined_across_files_and_a_missing_one_is_named(tmp_path):
    (tmp_path / "1.warc").write_bytes(response(b"<p>Kettle 19.9", Record_ID="<1>", Segment_Number=1))
    evidence = Evidence(tmp_path)
    assert [found.text for found in evidence] == ["<p>Kettle "]
    assert "segmented" in evidence.gaps[0]
    rest = record("continuation", b"9</p>", Segment_Origin_ID="<1>", Segment_Number=2, Segment_Total_Length=63)
    (tmp_path / "0.warc").write_bytes(rest)
    assert ([found.text for found in evidence], evidence.notes) == (["<p>Kettle 19.99</p>"], ())


@pytest.mark.parametrize(
    ("ranges", "texts"),
    [
        ([(0, 14)], ["<p>Kettle "]),
        ([(0, 26)], ["<p>Kettle 19.99</p><p>"]),
        ([(11, 35)], ["</p><p>1 299 kr</p>"]),
        ([(14, 35), (0, 14)], ["<p>Kettle 19.99</p><p>1 299 kr</p>"]),
        ([(0, 20), (9, 35)], ["<p>Kettle 19.99</p><p>1 299 kr</p>"]),
        ([(0, 35)], ["<p>Kettle 19.99</p><p>1 299 kr</p>"]),
    ],
)
def test_byte_ranges_are_joined_and_a_cut_word_supports_nothing(read, ranges, texts):
    body = b"<p>Kettle 19.99</p><p>1 299 kr</p>"
    parts = [(body[start:end], f"bytes {start}-{min(end, 34) - 1}/34") for start, end in ranges]
    warc = b"".join(response(part, f"Content-Range: {span}", 206) for part, span in parts)
    archive = har(*(entry(part.decode(), status=206, headers={"Content-Range": span}) for part, span in parts))
    assert [found.text for found in read(warc)] == [found.text for found in read(archive)] == texts


def test_a_resumed_download_is_whole(read):
    data = response(b"<p>19.9", "Content-Length: 12") + response(b"9</p>", "Content-Range: bytes 7-11/12", 206)
    assert ([found.text for found in read(data)], read.notes) == (["<p>19.99</p>"], "")


def test_another_sites_json_is_left_out_whatever_is_wrong_with_it(read):
    data = har(*(entry(body, kind="application/json") for body in ("[" * 600 + "]" * 600, '{"cut": 1', " ")))
    assert read(data, sites=["other.test"]) == []
    assert read.notes == f"Left out responses from hosts that --site does not name: 3 (such as {URL})."


def test_a_range_of_items_is_a_whole_body(read):
    assert read(response(b"Kettle 19.99", "Content-Range: items 0-24/319", 206))[0].text == "Kettle 19.99"


def test_an_interim_response_is_passed_over(read):
    (document,) = read(record("response", b"HTTP/1.1 100 Continue\r\n\r\nHTTP/2 404\r\n\r\ngone"))
    assert (document.status, document.text) == (404, "gone")


@pytest.mark.parametrize(
    "data",
    [
        response(b"<p>Kettle 19.9", Truncated="length"),
        response(b"<p>Kettle 19.9", "Content-Length: 14", Truncated="length"),
        response(b"<p>Kettle 19.9", "Content-Length: 500"),
        response(b"ff\r\n<p>Kettle 19.9", "Transfer-Encoding: chunked"),
        response(gzip.compress(b"<p>Kettle 19.99</p>", 0)[:-13], "Content-Encoding: gzip"),
    ],
)
def test_a_body_that_broke_off_loses_its_last_word(read, data):
    assert [document.text for document in read(data)] == ["<p>Kettle "]
    assert "broke off" in read.notes


class Trickle(io.StringIO):
    def read(self, size):
        return super().read(3)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(VALUES, max_size=5), st.sampled_from([None, 40]))
def test_streamed_json_equals_loaded_json_wherever_the_reads_end(values, indent):
    assert list(JsonStream(Trickle(json.dumps(values, indent=indent))).items()) == values
