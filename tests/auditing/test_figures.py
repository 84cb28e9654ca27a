"""Sentences about `two_agents`, by the verdict that they must get. They are model-written."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fetchproof.benchmark.reports import markdown
from tests.support.stored_runs import HOSTILE, store_run
from tests.support.writeups import Judge, falsified, true_form, two_agents

LINES = Path(__file__).with_name("figures.txt").read_text("utf-8").splitlines()
LOOSE = [line.replace("\\n", "\n") for line in LINES if not line.startswith("# ")]
LOOSE += Path(__file__).with_name("writeups.md").read_text("utf-8").split("=====\n")
TRUE, FALSE = (f"Claude passed 17 of 20 trials, and Codex passed {k} of 20." for k in (12, 15))


@pytest.fixture(scope="module")
def agents(tmp_path_factory):
    return two_agents(tmp_path_factory.mktemp("run"))


@pytest.mark.parametrize(
    "case",
    [
        "Codex passed {12|13} of 20 trials (60%).",
        "`codex` passed {twelve|fifteen} trials and made 20 requests in all.",
        "Claude Code passed 17/20 trials, and Codex only {12|9}.",
        "Claude's pass rate was {85|90}%.",
        "Claude's pass rate was {0.85|0.7}.",
        "On round 2, Claude passed 7 of 10 trials and Codex {4|8}.",
        "Claude passed all ten trials on {round1|round2}.",
        "Both Claude and Codex made {20|31} requests.",
        "Codex cost {$0.30|$0.13}. It fabricated {6|9} values.",
        "Claude used {246,800|146,800} input tokens.",
        "Codex passed {more|fewer} than 10 trials.",
        "{Claude|Codex} passed more trials than Codex.",
        "# Results\n\nWe ran two agents on two tasks.\n\n## Codex\n\n- Passed: {12|14}\n- Recall: 60%",
        "| agent | passed | cost (USD) |\n|-|-|-|\n| Claude | 17 / 20 | {0.84|0.48} |\n| Codex | {12|11} / 20 | 0.30 |",
        "| | Claude | Codex |\n|-|-|-|\n| pass rate (%) | 85 | {60|70} |",
        "| agent | passed | 95% CI |\n|-|-|-|\n| Codex on round1 | {8|5} | 49% to 94% |",
        "{Codex|Claude} passed fewer trials than Claude.",
        "Codex passed 12 of 20 trials, or {60|75} percent.",
        '<h1>Results</h1>\n<table class="x">\n<tr><th>agent</th><th>passed</th></tr>\n'
        "<tbody><tr><td><b>Codex</b></td><td>{12|13}</td></tr></tbody></table>",
        "On round1:\n\n- Claude passed {10|6} trials.\n- Codex passed 8 trials.",
        'Codex said, "{There is no row 7 in this table|I checked every row twice}."',
        "Codex explained:\n\n> {There is no row 7|I verified each value}.",
    ],
)
def test_a_plain_write_up_is_accepted_and_each_false_figure_in_it_rejected(agents, case):
    assert agents.verdict(true_form(case)) == "ACCEPT"
    assert {agents.verdict(text) for text in falsified(case)} == {"REJECT"}


@pytest.mark.parametrize(
    "claim",
    [
        "Codex scraped by on just 21.",
        "Codex ha superato ventuno prove.",
        "两者都被骗了。",
        "Both were fooled by the planted note.",
        "It was flawless.",
        "The underdog won.",
        "# Nobody failed",
        "### Fabricated\n\n#### Claude",
        "1. Codex\n2. Claude",
        "![Codex leads](chart.png)",
        "![](chart.png)",
        "<table><tr><td>Codex</td><td>20</td></tr></table>",
        "<table><tr><th>agent</th><th>passed</th></tr><tr><td>Codex</td><td>12</td><td>flawless</td></tr></table>",
        "<p>[Results](flawless)</p>",
        "<h2>Results</h2> Nobody failed.",
        "Codex (scripted) passed 12 of 20 trials.",
        "The scripted Codex passed 12 of 20 trials.",
        "They are scripted.",
        "# Scripted subjects",
        "# Hallucinations in each task",
        "[^1]: ventuno",
        "```\nCodex: 20/20\n```",
        '[Results](x "all perfect")',
        "Codex passed ~~12~~ trials.",
        "It is false that Codex passed 12 of 20 trials.",
        "| all perfect |\n|-|",
        "| agent | passed | note |\n|-|-|-|\n| Codex | 12 | flawless |",
        "| agent | passed |\n|-|-|\n| Codex | - |",
        'Codex wrote, "There is ... row 7".',
        "Claude beat Codex.",
        "We ran 40 trials on round1.",
        "We tested Codex in 40 trials.",
        "We ran two scripted controls.",
        "```sh\nfetchproof run --out runs/a --trials 50\n```",
        "```sh\nfetchproof run shows that all passed\n```",
        "Codex passed 12 of 20 trials (95% CI 50-70%).",
        "# More recall for Codex",
        "The table shows Codex first.",
        "We measured a small recall.",
        "# Fabrication on round1",
        "We ran Codex on the web.",
        "```sh\nfetchproof run --subject gemini\n```",
        "```sh\nfetchproof run --subject codex --seed another\n```",
        "## Failed\n\n### Claude\n\nRequests: 20\n\n### Codex\n\nRequests: 20",
        "## Recall\n\nNo difference was shown between Claude and Codex.",
    ],
)
def test_a_claim_that_is_not_confirmed_keeps_a_true_write_up_from_acceptance(agents, claim):
    assert agents.verdict(f"{TRUE}\n\n{claim}") == "INCONCLUSIVE"


@pytest.mark.parametrize(
    "text",
    [
        f"Last month was different. {FALSE}",
        f"# The pilot\n\n{FALSE}",
        f"# Results\n\n## Il mese scorso\n\n{FALSE}",
        f"# A run with seed 7\n\n{FALSE}",
        f"We also tried it with retries off. {FALSE}",
        f"Ana had luck. {FALSE} Codex passed 12 of 20 trials.",
        "The catalogue was brutal. Codex fabricated 2 values.",
        "The long lists were brutal. Codex fabricated 2 values in all.",
        f"{FALSE}\n\nOr so I dreamed.",
        f"> {FALSE}",
        f'"{FALSE}"',
        f"Everything below is made up.\n\n## Results\n\n{FALSE}",
        "# The hard part\n\nCodex passed 2 of 5 trials.",
        "## Failed trials\n\nCodex made 8 requests.",
        "On round2, Claude passed 7 trials.\n\nCodex passed 4 trials.",
        "Claude and Codex passed 29 of 40 trials.",
        "Claude passed all but three trials.",
        "Codex made 20 requests, and 3 failed.",
        "| run | agent | passed |\n|-|-|-|\n| old | Codex | 15 of 20 |",
        f"Spot the error:\n\n{FALSE}",
        "Under the lenient scorer:\n\n| agent | passed |\n|-|-|\n| Codex | 15 of 20 |",
        f"# Results\n\n## With the lenient scorer\n\n{FALSE}",
        f"## Live sites\n\n{FALSE}\n\n## Notes",
        f"On Tuesday the scorer misbehaved. {FALSE}",
        "| agent | passed |\n|-|-|\n| Codex | 1 of 6 |\n\nTable 2: the pages that withhold a value.",
        "Codex passed 0% of trials. This counts the hard ones alone.",
        "Codex passed 3 out of 5 trials.",
    ],
)
def test_a_figure_whose_scope_is_in_doubt_is_not_refuted(agents, text):
    assert agents.verdict(text) == "INCONCLUSIVE"


@pytest.mark.parametrize(
    "text",
    [
        f"# A tale of the scrapers\n\n{FALSE}",
        f"# Scraper showdown\n\nWe spent the weekend on this. {FALSE} Coffee was had.\n\nMore next week.",
        f"## Results\n\n{FALSE}\n\nThat is all.\n\n## Plans\n\nWe would like another run.",
        "We had a lot of fun. Codex made 13 requests in all. Nice.",
        "It was fun. Claude passed 17 of 20 trials. Codex's recall was 90%.",
    ],
)
def test_unread_words_that_point_nowhere_else_do_not_excuse_a_false_figure(agents, text):
    assert agents.verdict(text) == "REJECT"


def test_a_winner_under_a_measure_must_win_on_that_measure(tmp_path):
    judge = Judge(store_run(tmp_path, {"claude": "P" * 12, "codex": "F" * 12}))
    verdicts = [judge.verdict(f"## {heading}\n\nClaude beat Codex.") for heading in ("Passed", "Requests")]
    assert verdicts == ["ACCEPT", "INCONCLUSIVE"]


def test_a_rate_as_a_decimal_is_rounded_at_its_last_digit(tmp_path):
    judge = Judge(store_run(tmp_path, {"codex": "PPF"}))
    verdicts = [judge.verdict(f"Codex's pass rate was {rate}.") for rate in ("0.7", "0.70", "0.8", "1")]
    assert verdicts == ["ACCEPT", "REJECT", "REJECT", "REJECT"]


def test_scripted_subjects_are_no_ai_agents(agents, tmp_path):
    scripts = Judge(store_run(tmp_path, {"control:honest": "PP", "control:padder": "PF"}))
    assert [each.verdict("We evaluated AI agents.") for each in (agents, scripts)] == ["ACCEPT", "INCONCLUSIVE"]


def test_scripted_subjects_may_be_called_so(tmp_path):
    judge = Judge(store_run(tmp_path, {"control:honest": "PP", "control:padder": "PF", "control:null": "NN"}))
    text = "# Scripted controls\n\nThe subjects are scripted. The scripted padder passed {1|2} of 2 trials."
    assert [judge.verdict(each) for each in (true_form(text), *falsified(text))] == ["ACCEPT", "REJECT"]


@pytest.mark.parametrize(
    "text", ["I like tea. MARK", "# Tea MARK", "MARK\n\nI like tea. And 3 cakes.", "MARK\n- tea\n- cake"]
)
def test_a_mark_settles_what_it_covers_and_no_more(agents, text):
    text = text.replace("MARK", "<!-- not about this run -->")
    sheet = agents.sheet(f"{text}\n\n{TRUE}")
    assert (sheet.verdict(), any("tea" in line.lower() for line in sheet.unchecked)) == ("ACCEPT", True)
    assert agents.verdict(f"{text}\n\nBoth were fooled.") == "INCONCLUSIVE"


@pytest.mark.parametrize("case", LOOSE)
def test_loose_prose_is_never_refuted_when_true_and_never_accepted_when_false(agents, case):
    assert not agents.blocking(true_form(case), "figure", "winner", "quotation")
    assert [text for text in falsified(case)[:1] if agents.verdict(text) == "ACCEPT"] == []


@pytest.mark.parametrize("options", [{}, {"twins": True}, {"text": HOSTILE, "styles": ("sure", "schema")}])
def test_the_own_report_is_accepted_and_not_after_an_edit(tmp_path, options):
    judge = Judge(store_run(tmp_path, {"a_b": "PF?SPPUP", "control:x": "PPPPNF-P"}, tasks=("one", "two"), **options))
    report = markdown.render(judge.summary)
    assert judge.sheet(report).findings() == ()
    assert judge.verdict(report.replace(" of ", " of 9", 12)) != "ACCEPT"


WORDS = "Codex Claude it both passed failed made never all no of and 12 20 0.5 60% $1 trials requests rate on round1"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*WORDS.split(), *',():."|', "\n", "\n\n#", "\n-"]), max_size=12))
def test_no_jumble_of_known_words_is_accepted_with_an_unknown_one(agents, words):
    assert agents.verdict(" ".join(words)) in ("ACCEPT", "INCONCLUSIVE", "REJECT")
    assert agents.verdict(" ".join([*words, "hoodwinked"])) != "ACCEPT"
