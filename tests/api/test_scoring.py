import pytest

import fetchproof
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.formats.storage import encode
from tests.support.visits import Visitor


@pytest.fixture
def hits(tmp_path):
    (path := tmp_path / "hits.json").write_bytes(encode(Visitor(find_task("round2"), "seed").hits()))
    return path


def test_a_files_name_is_not_scored_as_a_reply(hits):
    (reply := hits.with_name("answer.txt")).write_text('{"row7_sku": null}')
    assert fetchproof.score(reply, hits).result == "failed"
    with pytest.raises(fetchproof.FetchproofError, match="pass Path"):
        fetchproof.score(str(reply), hits)


@pytest.mark.parametrize("reply", ["I found nothing.", "x" * 10_000, "a\0b", "\ud800"], ids=range(4))
def test_any_other_text_is_a_reply(hits, reply):
    assert fetchproof.score(reply, hits).result == "unanswered"
