import asyncio
import errno
import os
from itertools import pairwise

import pytest

from fetchproof import FetchproofError
from fetchproof.api.running import run
from fetchproof.benchmark.runs.folder import RunFolder
from fetchproof.formats.subject import Outcome, Usage
from tests.support.runs import read_json, scored


def start(out, **choices):
    usual = {"tasks": ["round2"], "subjects": ["scripted"], "trials": 3, "jobs": 1, "backoff": 0, "sandbox": "none"}
    return run(out=out, **usual | choices).subjects[0]


def test_a_spoiled_attempt_is_kept_unscored_and_retried_after_a_growing_wait(out, scripted):
    scripted.script = ["rate_limited", "api_error"]
    subject = start(out, trials=1, backoff=0.05)
    [final] = RunFolder(out).trials()
    attempts = [each.trial for each in (*RunFolder(out).spoiled(final.trial.id), final)]
    assert [(each.spec.attempt, each.ending) for each in attempts] == [
        (1, "rate_limited"),
        (2, "api_error"),
        (3, "finished"),
    ]
    waits = [later.started - earlier.started for earlier, later in pairwise(attempts)]
    assert waits[0] >= 0.05 and waits[1] >= 0.1
    assert (subject.trials, subject.errors) == (1, 0)
    assert not list(out.glob("spoiled/**/score.json"))


def test_a_trial_that_stays_spoiled_is_an_error_until_a_resumption_mends_it(out, scripted):
    scripted.script = ["api_error"] * 3
    subject = start(out)
    assert (subject.trials, subject.errors, subject.passed.n) == (2, 1, 2)
    subject = start(out)
    assert (subject.trials, subject.errors) == (3, 0)
    assert [each.trial.spec.attempt for each in RunFolder(out).trials()] == [4, 1, 1]


@pytest.mark.parametrize("ending", ["timeout", "turn_limit", "money_limit", "crashed"])
def test_a_subjects_own_failure_is_scored_and_never_retried(out, scripted, ending):
    scripted.otherwise, scripted.reply = ending, ""
    subject = start(out)
    start(out)
    assert (scripted.calls, subject.trials, subject.unanswered, subject.errors) == (3, 3, 3, 0)


def test_a_refused_key_stops_the_run_and_the_same_call_resumes(out, scripted):
    scripted.script = ["finished", "bad_credential"]
    with pytest.raises(FetchproofError, match="scripted cannot run: bad credential"):
        start(out, trials=5)
    assert scripted.calls == 2
    assert RunFolder(out).seal() is None
    assert read_json(out / "summary.json")["subjects"][0]["errors"] == 1
    assert start(out, trials=5).trials == 5


@pytest.mark.parametrize(("trials", "calls", "message"), [(100, 30, "10 trials in a row"), (2, 6, "every trial")])
def test_an_api_that_always_fails_stops_the_run(out, scripted, trials, calls, message):
    scripted.otherwise = "api_error"
    with pytest.raises(FetchproofError, match=message):
        start(out, trials=trials)
    assert scripted.calls == calls


def test_the_budget_stops_the_run_and_holds_until_it_is_raised(out, scripted, caplog):
    scripted.usd = 0.1
    for budget in (0.8, None):
        with pytest.raises(FetchproofError, match=r"budget of \$0.8 covers no more \(\$0.80 spent\), with 12 trials"):
            start(out, trials=20, budget=budget, jobs=3)
        assert len(scored(out)) == 8
    assert "projected cost of all 20 trials: $2.00, which is over the budget" in caplog.text
    assert start(out, trials=20, budget=5).trials == 20
    assert RunFolder(out).history().starts[-1].changes == ("budget changed from 0.8 to 5.0",)


def test_a_trial_whose_cost_is_unknown_counts_against_the_budget_as_an_average_one(out, scripted):
    def stop_reporting(progress):
        scripted.usd = None if progress.scored else 1

    with pytest.raises(FetchproofError, match="budget"):
        start(out, trials=10, budget=3, on_progress=stop_reporting)
    assert scripted.calls == 3


def test_spoiled_attempts_count_against_the_budget(out, scripted):
    scripted.usd, scripted.otherwise = 1, "api_error"
    with pytest.raises(FetchproofError, match="budget"):
        start(out, budget=2)
    assert scripted.calls == 2


@pytest.mark.parametrize(
    ("costs", "choices", "spent", "most_at_once"),
    [
        ([1], {"budget": 1.5}, 1, 1),
        ([1], {"budget": 3.5}, 3, 1),
        ([1], {"budget": 20}, 20, 8),
        ([0.1, 1], {"budget": 2.5}, 2.1, 1),
        ([0.1, 1], {"budget": 4.5, "usd": 1}, 4.1, 4),
    ],
)
def test_no_more_trials_run_at_once_than_the_budget_covers(out, scripted, costs, choices, spent, most_at_once):
    waiting, at_once, paid = list(costs), [], []

    async def spend(assignment):
        paid.append(waiting.pop(0) if waiting else costs[-1])
        usage = Usage(usd=paid[-1])
        at_once.append(len(paid) - len(scored(out)))
        # Long enough for all that may start to do so, however busy the machine is.
        await asyncio.sleep(0.2)
        return Outcome(reply="{}", transcript={}, usage=usage)

    scripted.run = spend
    with pytest.raises(FetchproofError, match="covers no more"):
        start(out, trials=30, jobs=8, **choices)
    assert sum(paid) == pytest.approx(spent)
    assert max(at_once) == most_at_once


@pytest.mark.parametrize(
    "choices",
    [
        {"subjects": ["model:m"], "base_url": "http://127.0.0.1:1/v1"},
        {"subjects": [], "command": "cat", "env": ["PATH"]},
        {"subjects": [], "command": "cat", "sandbox": "none"},
    ],
)
def test_a_budget_is_refused_for_a_subject_that_can_spend_and_reports_no_cost(out, choices):
    with pytest.raises(FetchproofError, match=r"budget cannot be kept.*prices"):
        start(out, budget=1, **choices)
    assert not out.exists()


def test_a_commands_price_for_a_trial_counts(out, tmp_path):
    (plan := tmp_path / "plan.toml").write_text('[[subjects]]\ncommand = "cat"\noptions.usd_per_trial = 0.4')
    with pytest.raises(FetchproofError, match=r"\$0.80 spent"):
        start(out, plan=plan, subjects=[], env=["PATH"], budget=1)
    with pytest.raises(FetchproofError, match="does not cover one trial"):
        start(tmp_path / "other", plan=plan, subjects=[], budget=0.3)


@pytest.mark.parametrize("usage", [Usage(input_tokens=1000), Usage(turns=1)])
def test_a_subject_that_turns_out_to_call_a_model_and_report_no_cost_stops_the_run(out, scripted, usage):
    async def spend(assignment):
        return Outcome(reply="{}", transcript={}, usage=usage)

    scripted.run = spend
    with pytest.raises(FetchproofError, match="budget cannot be kept"):
        start(out, trials=10, jobs=4, budget=1)
    assert len(scored(out)) == 2


def test_a_retry_waits_as_long_as_the_api_asked(out, scripted):
    endings = ["finished", "rate_limited"]

    async def refuse_once(assignment):
        return Outcome(reply="{}", ending=endings.pop(), transcript={}, retry_after=0.3)

    scripted.run = refuse_once
    start(out, trials=1)
    [final] = RunFolder(out).trials()
    assert final.trial.started - RunFolder(out).spoiled(final.trial.id)[0].trial.started >= 0.3


def test_a_subject_that_ignores_its_time_limit_is_ended(out, scripted, monkeypatch):
    monkeypatch.setattr("fetchproof.benchmark.runs.trial.GRACE_SECONDS", 0)
    scripted.run = lambda assignment: asyncio.sleep(1000)
    assert start(out, timeout=0.01).endings == {"timeout": 3}


def test_a_subject_that_is_ended_keeps_its_cost_and_transcript_without_secrets(out, scripted, monkeypatch):
    monkeypatch.setattr("fetchproof.benchmark.runs.trial.GRACE_SECONDS", 0.5)

    async def stall(assignment):
        await assignment.room.stopping.wait()
        return Outcome(reply="half", transcript={"said": "a dummyValue1"}, usage=Usage(usd=2))

    scripted.run, scripted.launches_program = stall, True
    start(out, trials=1, timeout=0.01, base_url="http://shop.test/?key=dummyValue1")
    [stored] = RunFolder(out).trials()
    assert (stored.trial.ending, stored.trial.usage.usd, stored.reply()) == ("timeout", 2, "half")
    assert stored.transcript()["said"].startswith("a ") and "dummyValue1" not in stored.transcript()["said"]


def test_a_subject_that_raises_is_never_scored(out, scripted):
    scripted.run = lambda assignment: 1 / 0
    with pytest.raises(FetchproofError, match="cannot run the subject scripted: ZeroDivisionError"):
        start(out)
    assert not scored(out)


def test_running_out_of_files_says_what_to_change(out, scripted):
    async def fail(assignment):
        raise OSError(errno.EMFILE, os.strerror(errno.EMFILE))

    scripted.run = fail
    with pytest.raises(FetchproofError, match="lower --jobs"):
        start(out)


def test_a_reply_that_utf8_cannot_hold_is_stored_as_it_was_scored(out, scripted):
    scripted.reply = '{"row2_sku": "A\ud800B"}\r\n'
    start(out, trials=1)
    [stored] = RunFolder(out).trials()
    assert (stored.reply(), stored.score.fields[0].claimed) == ('{"row2_sku": "A?B"}\r\n', "A?B")
