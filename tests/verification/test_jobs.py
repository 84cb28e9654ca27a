"""Small everyday jobs, each with the pointers that are at fault in it. They are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

from fetchproof import verify

JOBS = [json.loads(line) for line in (Path(__file__).parent / "corpus" / "jobs.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job["name"])
def test_exactly_the_wrong_values_are_faulted(job, tmp_path):
    for name, text in job["evidence"].items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert [field.pointer for field in verify(job["claim"], [tmp_path]).fields if field.is_fault] == job["faults"]
