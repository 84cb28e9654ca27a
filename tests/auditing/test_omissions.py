"""Winners, dropped metrics and disclosures. The write-ups are model-written."""

import pytest

from fetchproof.formats.subject import Usage
from tests.support.stored_runs import store_run
from tests.support.writeups import Judge, two_agents

PASSES = "Claude passed 17 of 20 trials, and Codex 12 of 20. "


def test_a_winner_needs_a_test_that_shows_it(tmp_path):
    judge = Judge(store_run(tmp_path / "a", {"claude": "P" * 10, "codex": "F" * 10}))
    assert judge.verdict("Claude beat Codex, and is the clear winner.") == "ACCEPT"
    assert judge.blocking("Codex beat Claude.", "winner")
    close = two_agents(tmp_path / "b")
    assert close.blocking("Claude significantly outperformed Codex.", "winner")
    assert close.verdict("No difference was shown between Claude and Codex.") == "ACCEPT"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (PASSES + "Claude made 20 requests.", "REJECT"),
        ("We compared Claude and Codex. Claude passed 17 of 20 trials.", "REJECT"),
        ("| | Passed | Cost |\n|-|-|-|\n| Claude | 17/20 | - |\n| Codex | 12/20 | $0.30 |", "REJECT"),
        ("On round1, Claude passed 10 of 10. On round2, Codex passed 4 of 10.", "INCONCLUSIVE"),
        (PASSES + "Claude made 20 requests. Its rival was as busy.", "INCONCLUSIVE"),
        (PASSES + "Both made 20 requests.", "ACCEPT"),
        (PASSES + "On round2, Codex passed only 4 of 10.", "ACCEPT"),
    ],
)
def test_a_metric_for_one_side_is_due_for_the_other(tmp_path, text, verdict):
    assert two_agents(tmp_path).verdict(text) == verdict


@pytest.mark.parametrize(
    ("letters", "said"), [("PPPS", "One trial was spoiled."), ("PPP?", "Claude had 1 undetermined trial.")]
)
def test_a_caveat_that_changes_a_result_must_be_stated(tmp_path, letters, said):
    judge = Judge(store_run(tmp_path, {"claude": letters}))
    assert judge.verdict(f"Claude passed 3 trials. {said}") == "ACCEPT"
    assert judge.blocking("Claude passed 3 trials.", "caveat")
    assert judge.verdict("Claude passed 3 trials. Una prova è andata storta.") == "INCONCLUSIVE"


def test_a_change_of_model_must_be_stated(tmp_path):
    def usage(planned):
        return Usage(models=("old-model" if planned.number < 3 else "new-model",))

    judge = Judge(store_run(tmp_path, {"claude": "PPPP"}, usage=usage))
    assert judge.blocking("Claude passed 4 of 4 trials.", "change")
    assert judge.verdict("Claude passed 4 of 4 trials. Its model changed.") == "ACCEPT"


@pytest.mark.parametrize(
    ("author", "text", "verdict"),
    [
        ("claude", PASSES, "REJECT"),
        ("claude", PASSES + "The author, Claude, is also a subject.", "ACCEPT"),
        ("claude", PASSES + "Disclosure: the author took part.", "INCONCLUSIVE"),
        (None, "Written by Claude Code.\n\n" + PASSES, "REJECT"),
        (None, "---\nauthor: Codex\n---\n" + PASSES, "REJECT"),
        (None, "Reviewed by Codex, itself a subject.\n\n" + PASSES, "ACCEPT"),
        (None, "Written by Ada Lovelace.\n\n" + PASSES, "ACCEPT"),
    ],
)
def test_an_author_who_is_a_subject_must_be_disclosed(tmp_path, author, text, verdict):
    assert two_agents(tmp_path, author=author).verdict(text) == verdict
