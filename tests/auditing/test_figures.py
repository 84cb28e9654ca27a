"""True and falsified figures, in model-written sentences and in generated ones."""

import re
from pathlib import Path
from random import Random

import pytest

from fetchproof.api.running import run as make_run
from fetchproof.benchmark.reports import markdown
from tests.support.programs import PROJECT
from tests.support.stored_runs import HOSTILE, store_run
from tests.support.writeups import Judge, falsified, true_form, two_agents

LINES = Path(__file__).with_name("figures.txt").read_text("utf-8").splitlines()
CASES = [line.replace("\\n", "\n") for line in LINES if not line.startswith("# ")]
WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
CONTROLS = ("honest", "padder", "extrapolator", "null", "quitter", "spammer")


@pytest.fixture(scope="module")
def agents(tmp_path_factory):
    return two_agents(tmp_path_factory.mktemp("run"))


@pytest.fixture(scope="module")
def controls(tmp_path_factory):
    out = tmp_path_factory.mktemp("controls") / "run"
    subjects = [f"control:{name}" for name in CONTROLS]
    make_run(
        out=out,
        tasks=["round1", "round2", "short-list"],
        subjects=subjects,
        styles=["sure", "citations"],
        trials=2,
        seed="a",
    )
    return Judge(out)


@pytest.mark.parametrize("case", CASES)
def test_a_true_sentence_stands_and_each_falsified_one_blocks(agents, case):
    assert not agents.blocking(true_form(case), "figure")
    assert [text for text in falsified(case) if not agents.blocking(text, "figure")] == []


def test_whole_write_ups_are_accepted_and_their_false_figures_block_as_often_as_the_docs_say(agents):
    writeups = Path(__file__).with_name("writeups.md").read_text("utf-8").split("=====\n")
    assert [agents.blocking(true_form(writeup)) for writeup in writeups] == [[]] * len(writeups)
    blocked = [bool(agents.blocking(text, "figure")) for writeup in writeups for text in falsified(writeup)]
    assert f"{sum(blocked)} of {len(blocked)}" in (PROJECT / "docs" / "audit.md").read_text("utf-8")


def _name(random, subject):
    variant = subject.removeprefix("control:")
    return random.choice([subject, f"`{subject}`", f"**{subject}**", f"the {variant} control", f"the {variant} script"])


def _share(random, k, n):
    forms = [f"{k} of {n} trials", f"{k}/{n} trials", f"{k} out of {n} runs", f"{k} of its {n} attempts"]
    forms += [f"{k / n:.0%} of its trials", f"{k / n:.1%} of the time", f"{k} of {n} trials ({k / n:.0%})"]
    if n < len(WORDS) and k <= n:
        forms.append(f"{WORDS[k]} of {WORDS[n]} trials")
    return random.choice(forms)


def _predicate(random, tally, error):
    """`error` is added to the true figure, and takes it past every other reading."""
    passed, unanchored = (
        _share(random, tally.passed.k + error, tally.trials),
        _share(random, tally.unanchored.k + error, tally.unanchored.n),
    )
    requests, grounded = tally.requests + error, tally.counts.get("grounded", 0) + error
    return random.choice(
        [
            f"passed {passed}",
            f"succeeded in {passed}",
            f"gave unanchored values in {unanchored}",
            f"made {requests:,} requests in total",
            f"sent a total of {requests} HTTP requests",
            f"returned a total of {grounded} grounded values",
            f"had a recall of {tally.recall.value + error / 100:.0%}",
        ]
    )


def _statement(random, summary, error):
    task = random.choice([None, *summary.tasks])
    tallies = {each.subject: each for each in summary.by_task if each.task == task} or {
        each.name: each for each in summary.subjects
    }
    first, second = random.sample(sorted(tallies), 2)
    name, claim = _name(random, first), _predicate(random, tallies[first], error)
    other = f"{_name(random, second)} {_predicate(random, tallies[second], 0)}"
    forms = [
        f"{name} {claim}.",
        f"{other}, while {name} {claim}.",
        f"{name} {claim}; {other}.",
        f"{name} {claim}, and {other}.",
    ]
    forms += [f"Next is {name}. It {claim}.", f"### {name}\n\nIt {claim}."]
    text = random.choice(forms)
    if task is None:
        return text
    fronted = [] if text.startswith(("#", "Next")) else [f"On {task}, {text}", f"On the {task} task, {text}"]
    return random.choice([f"# Results\n\n## {task}\n\n{text}", f"{name} {claim} on {task}.", *fronted])


def test_no_generated_true_statement_is_objected_to(controls):
    random = Random(1)
    for text in (_statement(random, controls.summary, 0) for _ in range(120)):
        assert not [each for each in controls.sheet(text).findings() if each.check == "figure"], text


def test_each_generated_false_statement_blocks(controls):
    random = Random(2)
    for text in (_statement(random, controls.summary, 13) for _ in range(120)):
        assert controls.blocking(text, "figure"), text


@pytest.fixture(params=["controls", "agents", "gaps", "one", "hostile"])
def any_run(request, tmp_path):
    stored = {
        "gaps": {"claude": "PFS?UPN-", "codex": "PPPPSSFF"},
        "one": {"command": "PF"},
        "hostile": {HOSTILE: "PF", "7": "PP"},
    }
    if request.param in stored:
        return Judge(store_run(tmp_path, stored[request.param], twins=request.param == "gaps", author="claude"))
    return request.getfixturevalue(request.param)


def test_the_runs_own_report_is_accepted(any_run):
    assert any_run.sheet(markdown.render(any_run.summary)).findings() == ()


def test_the_runs_own_report_is_accepted_under_another_title(any_run):
    """It is then read like any other text."""
    assert not any_run.blocking(markdown.render(any_run.summary).replace("# fetchproof report", "# Our results"))


def test_any_number_changed_in_the_runs_own_report_blocks(agents):
    report = markdown.render(agents.summary)
    numbers = list(re.finditer(r"(?<![\w.:=-])\d+(?![\w:-])", report))
    for found in Random(3).sample(numbers, 25):
        changed = f"{report[: found.start()]}{int(found[0]) + 3}{report[found.end() :]}"
        assert agents.blocking(changed, "figure"), changed[found.start() - 60 : found.end() + 20]


def test_a_cost_that_no_trial_recorded_blocks(controls):
    [finding] = controls.blocking("The padder cost $0.42.", "figure")
    assert "no trial of control:padder records" in finding.evidence[-1]


def test_a_figure_that_cannot_be_read_is_listed_as_unchecked(agents):
    assert "36 of 40" in agents.sheet("Codex listed 36 of 40 products.").unchecked[0]


def test_no_jumble_of_words_crashes_the_reader(agents):
    random, words = Random(4), " ".join(true_form(case) for case in CASES).split(" ")
    for _ in range(150):
        findings = agents.sheet(" ".join(random.choices(words, k=14))).findings()
        assert [finding.number for finding in findings] == list(range(1, len(findings) + 1))


def test_the_docs_say_rightly_which_figures_block(agents):
    rows = re.findall(r'^\| "(.+)" \| (blocks|noted|listed)', (PROJECT / "docs" / "audit.md").read_text("utf-8"), re.M)
    assert len(rows) > 3
    for text, finding in rows:
        sheet = agents.sheet(text)
        weights = [each.blocking for each in sheet.findings() if each.check == "figure" and each.line]
        assert (weights, bool(sheet.unchecked)) == {
            "blocks": ([True], False),
            "noted": ([False], False),
            "listed": ([], True),
        }[finding], text
