import json
import random

import pytest

import fetchproof
from fetchproof.benchmark.reports.observations import Site
from fetchproof.benchmark.reports.regressions import judged, rows_of
from fetchproof.formats.subject import Limits
from tests.formats.test_stored_earlier import STORED
from tests.support import programs
from tests.support.stored_runs import store_run

TASKS = tuple("abcdefghijkl")


@pytest.fixture
def runs(tmp_path):
    def store(old, new, tasks=("x",), doubts=False, **changes):
        was = store_run(tmp_path / "old", {"s": old}, tasks=tasks, doubts=doubts)
        return was, store_run(tmp_path / "new", {"s": new}, **{"tasks": tasks, "doubts": doubts} | changes)

    return store


def regressions(*folders):
    return {(each.task, each.measure) for each in fetchproof.compare(*folders).changes if each.regression}


@pytest.mark.parametrize("seed", ["seed", "other"])
@pytest.mark.parametrize("trials", [3, 5])
def test_one_broken_task_among_many_is_caught(runs, seed, trials):
    folders = runs("P" * 12 * trials, ("F" + "P" * 11) * trials, TASKS, seed=seed)
    assert {task for task, _ in regressions(*folders)} - {None} == {"a"}
    assert fetchproof.compare(*reversed(folders)).ok


@pytest.mark.parametrize("seed", ["seed", "other"])
def test_one_trial_of_each_task_is_enough_where_many_break(runs, seed):
    assert (None, "passed") in regressions(*runs("P" * 12, "F" * 6 + "P" * 6, TASKS, seed=seed))


def test_a_gain_elsewhere_does_not_hide_a_loss(runs):
    assert ("x", "passed") in regressions(*runs("PF" * 6, "FP" * 6, ("x", "y")))


def test_shared_sites_show_what_the_rates_alone_would_not(runs):
    (change, *_) = fetchproof.compare(*runs("F" * 20 + "P" * 20, "F" * 26 + "P" * 14)).changes
    assert (change.paired, change.regression, change.difference.value) == ("site", True, -0.15)
    assert change.difference.high < 0


def test_one_more_failure_may_be_chance(runs):
    assert fetchproof.compare(*runs("P" * 10, "P" * 9 + "F", seed="other")).ok


def test_styles_of_one_site_do_not_multiply_the_evidence(tmp_path):
    styles = ("sure", "schema", "example")
    folders = (store_run(tmp_path / letter, {"s": letter * 6}, styles=styles) for letter in "PF")
    assert fetchproof.compare(*folders).ok


@pytest.mark.parametrize(("old", "new", "measure"), [("N", "F", "unanchored"), ("W", "F", "silent_errors")])
def test_a_subject_that_never_passed_can_still_get_worse(runs, old, new, measure):
    assert regressions(*runs(old * 6, new * 6, doubts=True)) == {(None, measure), ("x", measure)}


def test_what_is_left_out_or_differs_is_noted(runs):
    result = fetchproof.compare(*runs("PPPP", "PPSP", ("x", "y"), command="new", limits=Limits(timeout=1)))
    assert all(any(word in note for note in result.notes) for word in ("command", "limits", "1 of 4 trials"))


@pytest.mark.parametrize(("new", "changes"), [("SS", {}), ("FF", {"site_version": 2})])
def test_runs_with_nothing_to_compare_are_unusable_not_fine(runs, new, changes):
    with pytest.raises(fetchproof.FetchproofError, match="no scored trial of the same task"):
        fetchproof.compare(*runs("PP", new, **changes))


def test_the_command_exits_by_its_finding(runs, tmp_path):
    old, new = runs("P" * 6, "F" * 6, seed="other")
    worse, better = programs.fetchproof("compare", old, new), programs.fetchproof("compare", new, old, "--json")
    assert (worse.returncode, better.returncode, json.loads(better.stdout)["ok"]) == (1, 0, True)
    assert "-100 points" in worse.stdout
    assert programs.fetchproof("compare", old, tmp_path).returncode == 2


def test_a_run_of_an_earlier_release_is_a_baseline(tmp_path):
    fetchproof.run(STORED / "run" / "manifest.json", out=tmp_path / "new", sandbox="none")
    assert {each.difference.value for each in fetchproof.compare(STORED / "run", tmp_path / "new").changes} == {0}


def simulated(draw, rates, trials, paired):
    """Two runs. Half of the outcomes are the site's own doing, and so recur where the seeds are shared."""
    luck = {}

    def outcome(task, seed, rate):
        return (luck.setdefault((task, seed), draw.random()) if task % 2 else draw.random()) < rate

    return [
        {
            (Site(str(task), str(seed), None), "sure"): outcome(task, seed, own[side])
            for task, own in enumerate(rates)
            for seed in range(side * trials * (not paired), side * trials * (not paired) + trials)
        }
        for side in (0, 1)
    ]


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize(("tasks", "trials"), [(1, 30), (8, 5)])
def test_false_alarms_are_rare_and_the_interval_covers(paired, tasks, trials):
    draw, alarms, covered, rounds = random.Random(1), 0, 0, 300
    for _ in range(rounds):
        rates = [(rate := draw.random(), rate) for _ in range(tasks)]
        changes = judged(list(rows_of("s", "passed", *simulated(draw, rates, trials, paired))))
        alarms += any(change.regression for change in changes)
        covered += changes[0].difference.low <= 0 <= changes[0].difference.high
    assert alarms / rounds <= 0.05
    assert covered / rounds >= 0.93
