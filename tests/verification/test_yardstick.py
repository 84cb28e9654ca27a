"""No row of `benchmarks/accuracy.py` drops. Raise a floor when its row rises."""

import pytest

from benchmarks.accuracy import tallied, trials
from tests.support.programs import PROJECT

OWN = PROJECT / "tests" / "verification" / "corpus"
REAL = PROJECT.parent / "shared" / "data"
"""Saved public pages, which are not in the repository."""
FLOORS = {
    OWN: {"reports": 51},
    REAL: {
        "supported": 1897,
        "unsupported": 1404,
        "misattributed": 286,
        "extractors wrong": 35,
        "extractors right": 275,
        "typed right": 296,
        "typed wrong": 156,
        "natural values": 2103,
        "natural claims": 124,
        "natural mistakes": 284,
        "natural catches": 284,
        "reports": 7,
    },
}


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    "data", [OWN, *([pytest.param(REAL, marks=pytest.mark.slow)] * REAL.exists())], ids=lambda data: data.name
)
def test_no_row_drops(data):
    met = {row: count for row, (count, _) in tallied(list(trials(data))).items()}
    assert {row: met.get(row) for row, floor in FLOORS[data].items() if met.get(row, 0) < floor} == {}
