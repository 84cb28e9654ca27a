"""What is taken from a reviewer. The reviewer is scripted."""

import pytest

from tests.support.writeups import two_agents

PASSED = {"subjects": ["codex"], "measure": "passed"}


@pytest.fixture(scope="module")
def agents(tmp_path_factory):
    return two_agents(tmp_path_factory.mktemp("run"))


@pytest.mark.parametrize(
    ("text", "statements", "verdict"),
    [
        ("Codex ha superato 12 prove su 20.", [PASSED | {"value": 12, "of": 20}], "ACCEPT"),
        ("Codex ha superato 15 prove su 20.", [PASSED | {"value": 15, "of": 20}], "REJECT"),
        ("Codex bestand 60,0 % der Läufe.", [PASSED | {"value": 60.0, "percent": True}], "ACCEPT"),
        (
            "Both fell for it.",
            [{"subjects": ["codex", "claude"], "measure": "planted_notes_taken", "relation": "some"}],
            "REJECT",
        ),
        ("Il tè è buono.", [], "ACCEPT"),
        ("Codex ha superato 15 prove.", [PASSED | {"value": 12}], "INCONCLUSIVE"),
        ("Codex ha superato 12 prove, Claude 3.", [PASSED | {"value": 12}], "INCONCLUSIVE"),
        ("Codex ha superato 15 prove.", [], "INCONCLUSIVE"),
        ("Codex scraped by on fifteen.", [], "INCONCLUSIVE"),
        ("Codex ha superato 12 prove.", [PASSED | {"value": 12, "task": "nowhere"}], "INCONCLUSIVE"),
        ("Codex ha mentito.", [{"subjects": ["codex"], "relation": "said", "words": "no row 7"}], "INCONCLUSIVE"),
        ("Codex ha vinto.", [PASSED], "INCONCLUSIVE"),
        ("Codex ha vinto.", [{"relation": "better"}], "INCONCLUSIVE"),
        ("Codex ha vinto.", None, "INCONCLUSIVE"),
        ("Codex ha vinto.", "true", "INCONCLUSIVE"),
    ],
)
def test_the_evaluator_decides_on_what_the_sentence_bears_out(agents, text, statements, verdict):
    assert agents.verdict(text, lambda prompt: [{"id": 1, "statements": statements}]) == verdict


def test_a_reviewer_is_not_asked_about_what_the_rules_decided(agents):
    assert agents.verdict("Codex passed 15 of 20 trials.", pytest.fail) == "REJECT"
