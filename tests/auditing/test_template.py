import pytest

import fetchproof
from fetchproof.auditing.template import render_template
from fetchproof.auditing.writeup.measures import MEASURES
from fetchproof.errors import FetchproofError
from tests.support.stored_runs import store_run
from tests.support.writeups import Judge, two_agents


@pytest.fixture(scope="module")
def agents(tmp_path_factory):
    return two_agents(tmp_path_factory.mktemp("run"))


def rendered(judge, template):
    return render_template(template, judge.summary, "t.md")


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ('Codex passed {{ passed("codex") }} trials.', "Codex passed 12 of 20 trials."),
        ('Codex passed {{ passed("codex", task="round2").percent }} on round2.', "Codex passed 40% on round2."),
        ('Codex cost {{ usd("codex").mean }} on average.', "Codex cost $0.015 on average."),
        ("Codex's recall was {{ recall('codex') }}.", "Codex's recall was 60%."),
    ],
)
def test_a_reference_gives_a_figure_that_the_audit_confirms(agents, template, text):
    assert (rendered(agents, template), agents.verdict(text)) == (text, "ACCEPT")


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ('passed("claude", task="round1").k > passed("codex", task="round1").k', "True"),
        ('passed("claude", task="round1").percent > passed("codex").percent', "True"),
        ('passed("claude").k + passed("codex").k', "29"),
        ('input_tokens("claude").k | int', "246800"),
        ('usd("codex").mean', "$0.015"),
        ('requests("codex").interval is defined', "False"),
        ('"some" if spoiled("codex") else "none"', "none"),
        ('"some" if passed("codex") else "none"', "some"),
        ('silent_errors("codex") != "n/a"', "False"),
    ],
)
def test_the_forms_of_a_figure_compare_and_add_as_numbers(agents, expression, text):
    assert rendered(agents, "{{ " + expression + " }}") == text


@pytest.mark.parametrize("measure", MEASURES)
def test_every_table_is_confirmed(agents, tmp_path, measure):
    gaps = Judge(store_run(tmp_path, {"a_b": "PF?SPPUP", "c*d": "UUUUUUUU"}, tasks=("one", "two"), twins=True))
    for judge, task in ((agents, "round2"), (gaps, "two")):
        template = f'{{{{ table("{measure}") }}}}\n\n{{{{ table("{measure}", task="{task}") }}}}\n\n{{{{ caveats() }}}}'
        assert judge.verdict(rendered(judge, template)) == "ACCEPT"


def test_whole_sentences_are_confirmed_until_they_are_edited(agents):
    template = '{% for name in subjects %}{{ result(name) }}\n\n{% endfor %}{{ compare("codex", "claude") }}\n\n'
    text = rendered(agents, template + '{{ section("Trials") }}\n\n{{ caveats(all=true) }}')
    assert agents.verdict(text) == "ACCEPT"
    assert agents.verdict(text.replace("passed 12 of 20", "passed 14 of 20")) == "REJECT"
    assert agents.verdict(text.replace("No difference", "A difference")) == "INCONCLUSIVE"


@pytest.mark.parametrize(
    ("template", "verdict"),
    [
        ('Claude passed {{ passed("codex") }}.', "REJECT"),
        ('Codex never reached {{ passed("codex") }}.', "INCONCLUSIVE"),
    ],
)
def test_a_true_reference_does_not_vouch_for_a_false_sentence(agents, template, verdict):
    assert agents.verdict(rendered(agents, template)) == verdict


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ('\n{{ passed("codx") }}', "t.md, line 2: unknown subject 'codx'. Did you mean 'codex'"),
        ('{{ pased("codex") }}', "'pased' is undefined"),
        ('{{ requests("codex").interval }}', "this figure has no .interval. It has: k, mean, median"),
        ('{{ passed("codex") > passed("claude") }}', "compare figures by their .k or .percent"),
        ('{{ requests("codex") + requests("claude") }}', "add and compare figures"),
        ('{{ fabricated("codex") == 0 }}', "add and compare figures"),
        ('{{ passed("codex") | int }}', "add and compare figures"),
        ('{{ silent_errors("codex").percent }}', "this figure has no .percent. It has: none, being n/a"),
        ('{{ table(["passed"]) }}', "line 1"),
        ('{{ passed("codex", task=tasks) }}', "line 1"),
        ("{{ caveats }}", "brackets"),
        ("{{ passed() }}", "line 1: name a subject"),
        ('\n\n{{ passed("codex" }}', "line 3"),
        ("{{ subjects.__class__ }}", "unsafe"),
        ('{% include "other.md" %}', "line 1"),
    ],
)
def test_a_bad_reference_names_its_line_and_cause(agents, template, message):
    with pytest.raises(FetchproofError, match=message):
        rendered(agents, template)


def test_a_template_as_windows_saves_it_renders_alike(tmp_path):
    run = store_run(tmp_path / "run", {"codex": "PF"})
    (tmp_path / "t.md").write_text('# Café {#top}\n{{ passed("codex") }}\n', "utf-16", newline="\r\n")
    assert fetchproof.render(run, tmp_path / "t.md") == "# Café {#top}\n1 of 2\n"
