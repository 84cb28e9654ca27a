import json

import pytest

from fetchproof.benchmark.reports.faults import weak_spots
from fetchproof.benchmark.reports.headline import headline
from fetchproof.benchmark.reports.wording import where_in_brief
from fetchproof.formats.score import FieldScore
from fetchproof.formats.summary import Share
from tests.support.stored_runs import store_run, summarize


def test_the_items_of_a_list_are_one_field_and_a_pair_is_one_trial(tmp_path):
    fields = [FieldScore(pointer=f"/rows/{n}/price", verdict="fabricated", claimed=n, reason="") for n in (7, 10)]
    invented, missed = summarize(store_run(tmp_path, {"a": "NNPP"}, twins=True, extras={"fields": fields})).faults
    assert (invented.field, invented.trials, invented.values) == ("/rows/*/price", Share(2, 2), 8)
    assert (invented.example.claimed, invented.example.expected) == ("7", None)
    assert (missed.field, missed.verdict, missed.trials, missed.values) == ("/sku", "missed", Share(1, 2), 2)


def test_a_field_is_counted_only_in_the_trials_that_asked_for_it(tmp_path):
    score = store_run(tmp_path, {"a": "FPP"}) / "trials/a--alpha--sure--003/score.json"
    score.write_text(score.read_text().replace(json.dumps("/sku"), json.dumps("/isbn")))
    assert [fault.trials for fault in summarize(tmp_path).faults] == [Share(1, 2)]


def test_fields_of_one_role_are_one_fault_whatever_the_site_calls_them(tmp_path):
    extras = {"fields": [FieldScore(pointer="/price", role="amount", verdict="fabricated", reason="")]}
    score = store_run(tmp_path, {"a": "PP"}, extras=extras) / "trials/a--alpha--sure--002/score.json"
    score.write_text(score.read_text().replace("/price", "/salary"))
    (fault,) = summarize(tmp_path).faults
    assert (fault.role, fault.names, fault.trials) == ("amount", ("price", "salary"), Share(2, 2))


def test_an_unanswered_trial_is_a_weak_spot_without_a_faulty_field(tmp_path):
    (spot,) = weak_spots(summarize(store_run(tmp_path, {"a": "PUPU"}, tasks=("x", "y"))), "a")
    assert (spot.cell.task, spot.faults) == ("y", [])


def test_an_example_in_a_merged_report_names_its_run(tmp_path):
    runs = store_run(tmp_path / "one", {"a": "P"}), store_run(tmp_path / "two", {"a": "F"}, seed="other")
    assert summarize(runs).faults[0].example.trial == "two/a--alpha--sure--001"


@pytest.mark.parametrize(
    ("letters", "said"),
    [
        ("PFPFPP", "only on y, in 2 of 3 answered trials"),
        ("FFPFPP", "On y, where the rate was highest"),
        ("FFPPPP", "On x, one of the tasks where"),
    ],
)
def test_a_pooled_rate_does_not_hide_the_worst_task(tmp_path, letters, said):
    assert said in summarize(store_run(tmp_path, {"a": letters}, tasks=("x", "y"))).subject("a").text


@pytest.mark.parametrize(
    ("letters", "said"),
    [
        ("PFPPPP", "all in y, in 50% of its trials"),
        ("FFPPFP", "in 100% of the trials of y"),
        ("FFPFFP", "in 100% of the trials of 2 tasks"),
        ("FFFPPP", ""),
    ],
)
def test_the_plot_names_the_worst_task_unless_it_ties(tmp_path, letters, said):
    summary = summarize(store_run(tmp_path, {"a": letters}, tasks=("x", "y", "z")))
    assert where_in_brief(summary.subject("a").unanchored, summary.by_task) == said


@pytest.mark.parametrize(
    ("results", "said"),
    [
        ({"a": "PFPP", "b": "PPPP"}, "a gave unanchored values in 1 of 2 answered trials of y; b passed every trial"),
        ({"a": "FF", "b": "FP"}, "a and b gave unanchored values; no subject passed every trial"),
        ({"a" * 40: "PP", "b" * 40: "PP", "c": "PN"}, "2 of 3 subjects passed every trial"),
        ({"a": "UU", "b": "PN"}, "No subject passed every trial"),
        ({"a": "PPP-", "b": "PPSS"}, "a and b passed every trial that counts"),
        ({"control:a": "PP", "control:b": "NN"}, "Of the scripted controls, control:a passed every trial"),
        ({"a": "SS"}, "a has no result"),
    ],
)
def test_the_headline_names_the_subjects(tmp_path, results, said):
    assert headline(summarize(store_run(tmp_path, results, tasks=("x", "y")))) == said
