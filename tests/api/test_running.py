import pytest

from fetchproof import FetchproofError
from fetchproof.api.running import run
from tests.support.runs import read_json


async def test_run_works_where_an_event_loop_is_running(tmp_path):
    seen = []
    summary = run(out=str(tmp_path), tasks=["round2"], subjects=["control:honest"], trials=2, on_progress=seen.append)
    assert summary.subject("control:honest").passed.k == 2
    assert summary.to_dict() == read_json(tmp_path / "summary.json")
    assert [(each.scored, each.total) for each in seen] == [(0, 2), (1, 2), (2, 2)]


def test_a_misspelt_argument_gets_the_nearest_name(tmp_path):
    with pytest.raises(FetchproofError, match="Did you mean 'subjects'"):
        run(out=tmp_path, subject="control:honest")
