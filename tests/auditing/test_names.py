"""Whatever a subject is called, sentences about it are read, and are held against its own figures."""

import pytest

from fetchproof.auditing.template import render_template
from fetchproof.benchmark.reports.markdown import escape
from tests.support.stored_runs import store_run
from tests.support.writeups import Judge, falsified, true_form

NAMES = [
    "Dr. Scrape", "v2. new", "Acme Inc.", "Yahoo! bot", "why? not", "mine (v2.) x", "1. first", "control:Dr. X",
    "gpt-4.1", "mine: fast", '6" nail', "Bob’s bot", "a — b", "a`b", "a*b", " two  spaces",
]  # fmt: skip
WRITEUPS = [
    "NAME passed {3|2} of 4 trials. Other passed 1 of 4 trials. NAME made 4 requests. Other made 4 requests.",
    "Other passed fewer trials than NAME. Other passed {1|2} of 4 trials. NAME passed 3 of 4 trials.",
    "**NAME**\n\nPassed: {3|2}\n\n**other**\n\nPassed: 1",
    "NAME, passed: {3|2}\n\nOther, passed: 1",
]
OWN_WORDS = "{% for name in subjects %}{{ result(name) }}\n\n{% endfor %}{{ table() }}\n\n{{ caveats() }}"


def two_subjects(folder, name, other="other"):
    return Judge(store_run(folder, {name: "PPPF", other: "PFFF"}))


@pytest.mark.parametrize("name", NAMES)
def test_the_punctuation_of_a_name_is_not_the_sentences(tmp_path, name):
    judge = two_subjects(tmp_path, name)
    for case in (each.replace("NAME", escape(name)) for each in WRITEUPS):
        assert [judge.verdict(each) for each in (true_form(case), *falsified(case))] == ["ACCEPT", "REJECT"], case
    assert judge.verdict(render_template(OWN_WORDS, judge.summary, "t.md")) == "ACCEPT"


@pytest.mark.parametrize("other", ["Other", "other"])
def test_a_names_last_stop_may_end_the_sentence_too(tmp_path, other):
    text = f"Acme Inc. passed 3 trials. Other passed fewer trials than Acme Inc. {other} passed 1 trial."
    assert two_subjects(tmp_path, "Acme Inc.").verdict(text) == "ACCEPT"


@pytest.mark.parametrize(("name", "other"), [("my-bot", "my bot"), ("bot2", "bot 2")])
def test_names_that_are_nearly_alike_are_told_apart(tmp_path, name, other):
    text = f"{name} passed 3 of 4 trials. {other} passed 1 of 4 trials."
    assert two_subjects(tmp_path, name, other).verdict(text) == "ACCEPT"


@pytest.mark.parametrize("passed", [1, 3])
def test_a_name_that_fits_two_subjects_is_taken_for_neither(tmp_path, passed):
    assert two_subjects(tmp_path, "Bot", "bot").verdict(f"Bot passed {passed} of 4 trials.") == "INCONCLUSIVE"


def test_a_name_of_nothing_but_markup_does_not_hang_the_audit(tmp_path):
    assert two_subjects(tmp_path, "`").verdict("Other passed 2 of 4 trials (50%).") == "REJECT"
