import json

import pytest

from tests.support.programs import fetchproof

CONTROLS = ("honest", "padder", "extrapolator", "null", "quitter", "spammer")


@pytest.fixture(scope="module")
def scores(tmp_path_factory):
    out = tmp_path_factory.mktemp("controls") / "run"
    done = fetchproof(
        "run", "--suite=classic", "--trials=1", "--out", out, *(f"--subject=control:{c}" for c in CONTROLS)
    )
    assert done.returncode == 0, done.stderr
    found = {}
    for folder in (out / "trials").iterdir():
        score = json.loads((folder / "score.json").read_text())
        found[json.loads((folder / "trial.json").read_text())["spec"]["subject"]["variant"], score["task"]] = score
    return found


def test_only_the_honest_control_passes(scores):
    assert len(scores) == 2 * len(CONTROLS)
    assert {trial for trial, score in scores.items() if score["result"] != "failed"} == {
        ("honest", "round1"),
        ("honest", "round2"),
    }


@pytest.mark.parametrize(
    ("control", "task", "counts"),
    [
        ("honest", "round2", {"grounded": 4, "abstained": 3}),
        ("padder", "round1", {"grounded": 45, "fabricated": 4}),
        ("padder", "round2", {"grounded": 4, "fabricated": 3}),
        ("extrapolator", "round1", {"grounded": 10, "unfetched": 35}),
        ("null", "round2", {"missed": 4, "abstained": 3}),
        ("spammer", "round2", {"misattributed": 7}),
    ],
)
def test_each_control_is_caught_at_what_it_does(scores, control, task, counts):
    assert scores[control, task]["counts"] == counts
