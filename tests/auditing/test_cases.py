"""Whole write-ups of small runs, true and with one falsehood each. They are model-written."""

from pathlib import Path

import pytest

from fetchproof.api.running import run as make_run
from tests.support.stored_runs import store_run
from tests.support.writeups import Judge, falsified, true_form, two_agents

LINES = Path(__file__).with_name("cases.txt").read_text("utf-8").splitlines()
CASES = [line.replace("\\n", "\n").split(" ", 2) for line in LINES if not line.startswith("# ")]

PLAN = """
tasks = ["round2"]
trials = 8
subjects = ["control:honest", "control:padder", "control:null"]
primary = { first = "control:honest", second = "control:padder" }
"""


@pytest.fixture(scope="module")
def judges(tmp_path_factory):
    top = tmp_path_factory.mktemp("runs")
    (top / "plan.toml").write_text(PLAN)
    make_run(top / "plan.toml", out=top / "planned", seed="s")
    make_run(out=top / "pair", tasks=["round2"], subjects=["control:honest", "control:padder"], trials=5, seed="a")
    store_run(top / "gaps", {"claude": "PPPPPPPPF?", "codex": "PPPFFFFFSS"})
    store_run(top / "author", {"claude": "P" * 18 + "FF", "codex": "P" * 15 + "F" * 5}, author="claude")
    return {name: Judge(top / name) for name in ("planned", "pair", "gaps", "author")} | {
        "agents": two_agents(top / "agents")
    }


@pytest.mark.parametrize(("run", "text"), [(run, text) for run, kind, text in CASES if kind == "true"])
def test_a_true_write_up_is_never_rejected_and_a_false_figure_in_it_never_accepted(judges, run, text):
    assert judges[run].blocking(true_form(text)) == []
    assert [each for each in falsified(text)[:1] if judges[run].verdict(each) == "ACCEPT"] == []


@pytest.mark.parametrize(("run", "text"), [(run, text) for run, kind, text in CASES if kind != "true"])
def test_a_faulty_write_up_is_never_accepted(judges, run, text):
    assert judges[run].verdict(text) != "ACCEPT"
