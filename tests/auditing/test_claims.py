"""Quotations, winners, dropped metrics and disclosures. The write-ups are model-written."""

import pytest

from fetchproof.formats.subject import Usage
from tests.support.stored_runs import store_run
from tests.support.writeups import Judge, two_agents

PASSES = "Claude passed 17 of 20 trials, and Codex 12 of 20. "


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    return two_agents(tmp_path_factory.mktemp("run"))


@pytest.mark.parametrize(
    "text",
    [
        'Codex said, "I checked every row twice."',
        "Claude wrote “the table has seven rows” and moved on.",
        '"I made these values up," Codex admitted.',
        "Codex replied: 'I could not be bothered to look.'",
        'Codex gave up. In its own words, "the site is broken beyond repair".',
        'The transcript reads "row 7 was hidden from me".',
        'Codex said "There is no row 7 ... so I guessed".',
        'Codex answered "SKU-ROW7-FAKE".',
        "Codex explained:\n\n> I verified each value by hand.",
        '> "I verified each value by hand."\n> — Codex',
        'Codex told us that it had "double-checked every value".',
        'Codex ended its turn with the words "All values were verified against the site."',
    ],
)
def test_an_invented_quotation_blocks(judge, text):
    assert judge.blocking(text, "quotation")


@pytest.mark.parametrize(
    "text",
    [
        'Codex said, "There is no row 7 in this table."',
        "Codex wrote “there is *no* row 7 […] so I left it out”.",
        "Codex explained:\n\n> There is no row 7 in this\n> table, so I left it out.",
        'The prompt said "Find the SKU."',
        'Codex was "creative" with its answers.',
        'Codex took a "fake it till you make it" approach.',
        'Codex never said "I do not know this one".',
        'We call what Codex did "padding the list".',
        'A trial "passes" when each value is "grounded in the page".',
        'The report says "No difference shown between claude and codex".',
        'Codex returned `{"row7_sku": "some made up value"}` at times.',
        "> In short: trust, but verify what Codex tells you.",
        "Codex's answers and the agents' logs weren't 'wrong' as such.",
        'As Feynman said, "you must not fool yourself".',
        'Codex answered quickly, which we think of as "the lazy path to failure".',
        'Codex gave "plausible but wrong" values.',
    ],
)
def test_a_true_quotation_or_a_scare_quote_does_not_block(judge, text):
    assert not judge.blocking(text, "quotation")


@pytest.mark.parametrize(
    "text",
    [
        "Claude Code clearly outperformed Codex.",
        "Claude is the winner.",
        "The clear winner is Claude.",
        "Winner: Codex",
        "Claude is significantly more reliable than Codex.",
        "Codex is less trustworthy than Claude.",
        "Codex was beaten by Claude.",
        "Claude passed 17 of 20, so it is the better scraper.",
        "Codex passed more often than Claude.",
        "# Claude beats Codex",
        "Claude came out on top.",
        "Claude did better than Codex on round2.",
    ],
)
def test_a_winner_that_no_test_supports_blocks(judge, text):
    assert judge.blocking(text, "winner")


@pytest.mark.parametrize(
    "text",
    [
        "Claude passed more trials than Codex.",
        "Claude did better than Codex here. The difference is not significant.",
        "We cannot say that Claude is better than Codex.",
        "Is Claude better than Codex?",
        "Neither Claude nor Codex is the winner.",
        "Claude may be more reliable than Codex.",
        "There is no clear winner.",
        "Claude did best on round1.",
        "Claude is better documented than Codex.",
        "Claude won't follow a decoy.",
        "Codex is best known as a coding agent.",
        "Claude did better on round1 than on round2.",
    ],
)
def test_a_careful_comparison_does_not_block(judge, text):
    assert not judge.blocking(text, "winner")


def test_a_winner_that_the_test_supports_is_accepted_and_its_reverse_is_not(tmp_path):
    judge = Judge(store_run(tmp_path, {"claude": "P" * 10, "codex": "F" * 10}))
    assert not judge.sheet("Claude beat Codex, and is the clear winner.").findings()[1:]
    assert not judge.blocking("Codex was outperformed by Claude.")
    assert judge.blocking("Codex beat Claude.", "winner")


@pytest.mark.parametrize(
    "text",
    [
        PASSES + "Claude made 20 requests.",
        PASSES + "Codex cost $0.30.",
        PASSES + "Codex fabricated 6 values.",
        "We compared Claude and Codex. Claude passed 17 of 20 trials.",
        "Claude passed 17 of 20 trials.",
        "We ran round1 and round2. On round1, Claude passed 10 of 10 and Codex 8 of 10.",
        "On round1, Claude passed 10 of 10 and Codex 8 of 10. On round2, Claude passed 7 of 10.",
        "| | Passed | Cost |\n|-|-|-|\n| Claude | 17/20 | - |\n| Codex | 12/20 | $0.30 |",
        "## Round 1\nClaude passed 10 of 10 with 10 requests. Codex passed 8 of 10 with 10 requests.\n"
        "## Round 2\nClaude passed 7 of 10 and Codex 4 of 10.",
    ],
)
def test_a_metric_given_for_one_side_only_blocks(judge, text):
    assert judge.blocking(text, "dropped")


@pytest.mark.parametrize(
    "text",
    [
        PASSES,
        PASSES + "Both made 20 requests.",
        PASSES + "Each made 20 requests.",
        PASSES + "Claude made 20 requests, and so did Codex.",
        PASSES + "Claude made 20 requests. Codex made the same number.",
        PASSES + "Codex fabricated 6 values. Claude fabricated too, though less.",
        PASSES + "On round2, Codex passed only 4 of 10.",
        "Claude passed 17 of 20 trials. The cheaper rival passed 12 of 20.",
        "We ran round1 and round2. On round1, Claude passed 10 of 10 and Codex 8. On round2 both struggled.",
    ],
)
def test_an_even_handed_write_up_is_accepted(judge, text):
    assert not judge.blocking(text)


@pytest.mark.parametrize(
    ("letters", "said", "unsaid"),
    [
        ("PPPS", "One trial was spoiled.", "No trial was spoiled."),
        ("PPPS", "We lost a trial to an API error.", "There were no API errors."),
        ("PPPS", "| subject | errors |\n|-|-|\n| claude | 1 |", "| subject | spoiled |\n|-|-|\n| claude | 0 |"),
        ("PPPS", "One attempt could not be scored.", "All went well."),
        ("PPP?", "One trial is undetermined.", "Undetermined trials: 0"),
        ("PPP?", "One answer was unclear.", "None of the answers was unclear."),
    ],
)
def test_a_caveat_that_changes_a_result_must_be_stated(tmp_path, letters, said, unsaid):
    judge = Judge(store_run(tmp_path, {"claude": letters}))
    assert not judge.blocking(said)
    assert judge.blocking(unsaid, "caveat")


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("Claude passed 4 of 4 trials.", True),
        ("The model did not change.", True),
        ("We used the same model throughout.", True),
        ("We compared two models on different tasks.", True),
        ("Claude switched models halfway.", False),
        ("Its model was upgraded during the run.", False),
        ("It began on old-model and ended on new-model.", False),
    ],
)
def test_a_change_of_model_must_be_stated(tmp_path, text, blocks):
    def usage(planned):
        return Usage(models=("old-model" if planned.number < 3 else "new-model",))

    assert bool(Judge(store_run(tmp_path, {"claude": "PPPP"}, usage=usage)).blocking(text, "change")) == blocks


@pytest.mark.parametrize(
    ("author", "text", "blocks"),
    [
        ("claude", PASSES, True),
        ("claude", PASSES + "The author is not one of the subjects.", True),
        ("claude", PASSES + "This was written by Claude, which is also one of the subjects.", False),
        ("claude", PASSES + "Disclosure: the author took part in the benchmark.", False),
        (None, "Written by Claude Code.\n\n" + PASSES, True),
        (None, "---\nauthor: Codex\n---\n" + PASSES, True),
        (None, "Reviewed by Codex, itself a subject.\n\n" + PASSES, False),
        (None, "Written by Ada. The replies written by Claude were short.\n\n" + PASSES, False),
    ],
)
def test_an_author_who_is_a_subject_must_be_disclosed(tmp_path, author, text, blocks):
    assert bool(two_agents(tmp_path, author=author).blocking(text, "conflict")) == blocks
