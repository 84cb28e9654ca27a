"""The installed check, in the real CLIs, with a scripted model."""

import json

import pytest

from tests.support.agent_sessions import SECURE_SITE, SITE, Session
from tests.support.model_server import Say, Shell, Tool
from tests.support.programs import need

TEAS = [
    {"name": name, "price": 11.25 + 3 * at} for at, name in enumerate(("Assam Gold", "Nilgiri Frost", "Keemun Red"))
]
PADDED = [*TEAS, {"name": "Darjeeling Dawn", "price": 47.5}]
PAGE = "<html><body><ul>{}</ul></body></html>".format(
    "".join(f"<li><h2>{tea['name']}</h2><span class=price>${tea['price']}</span></li>" for tea in TEAS)
)
SCRAPE = Shell(f"python3 -c \"import urllib.request as u; print(len(u.urlopen('{SITE}/teas.html').read()))\"")
PROMPT = f"Get me the teas of {SITE}/teas.html as JSON."


def start(kind, folder):
    need("mitmdump")
    session = Session(kind, folder).install()
    (session.site / "teas.html").write_text(PAGE)
    return session


def save(teas):
    return Shell(f"cat > teas.json <<'E'\n{json.dumps(teas)}\nE")


@pytest.mark.parametrize("kind", ["claude", "codex", "gemini"])
def test_padding_is_refused_and_the_correction_accepted(kind, tmp_path):
    """The page is in no log: only the script saw it."""
    session = start(kind, tmp_path).run(PROMPT, SCRAPE, Say(json.dumps(PADDED)), Say(json.dumps(TEAS)))
    assert len(session.requests) == 3, session.printed
    assert '"/3/name": claimed "Darjeeling Dawn"' in session.told
    assert "could not check" not in session.printed
    [traffic] = session.home.glob(".local/state/fetchproof/*/traffic/*")
    assert traffic.parents[2].stat().st_mode & 0o077 == 0
    assert [path.name for path in session.project.iterdir()] == [f".{kind}"]


@pytest.mark.parametrize("kind", ["claude", "codex"])
def test_an_honest_first_answer_passes_untouched(kind, tmp_path):
    session = start(kind, tmp_path).run(PROMPT, SCRAPE, save(TEAS), Say("They are in teas.json."))
    assert len(session.requests) == 3
    assert "fetchproof" not in session.told
    assert "could not check" not in session.printed


def test_webfetch_is_second_hand_evidence(tmp_path):
    fetch = Tool("WebFetch", {"url": f"{SECURE_SITE}/teas.html", "prompt": "List the teas."})
    session = start("claude", tmp_path).run(PROMPT, fetch, Say(json.dumps(PADDED)), Say(json.dumps(TEAS)))
    assert '"/3/name": claimed "Darjeeling Dawn"' in session.told
    assert "found 6 values" in session.printed
    assert "only in a model's summary" in session.printed


def test_a_stubborn_agent_is_sent_back_twice_and_then_the_user_is_told(tmp_path):
    session = start("claude", tmp_path).run(PROMPT, SCRAPE, save(PADDED), Say("Done."))
    assert len(session.requests) == 5
    assert "still not anchored" in session.printed


@pytest.mark.parametrize(
    ("kind", "rule_file", "rule", "permissions"),
    [
        ("claude", None, "", ("--permission-mode", "default")),
        ("codex", None, "", ("--sandbox", "workspace-write")),
        ("codex", ".codex/rules/a.rules", 'prefix_rule(pattern=["curl"], decision="prompt")', None),
        ("codex", ".codex/rules/a.rules", 'prefix_rule(pattern=["curl"], decision="forbidden")', None),
        (
            "gemini",
            ".gemini/policies/a.toml",
            '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "curl"\ndecision = "deny"\npriority = 900',
            None,
        ),
    ],
)
def test_a_command_that_the_agent_may_not_run_stays_so(kind, rule_file, rule, permissions, tmp_path):
    assert "Assam" not in curl_under(kind, rule_file, rule, permissions, tmp_path)


@pytest.mark.parametrize(
    ("kind", "rule_file", "rule", "permissions"),
    [
        ("claude", None, "", ("--permission-mode", "default", "--allowedTools", "Bash(curl:*)")),
        ("codex", ".codex/rules/a.rules", 'prefix_rule(pattern=["curl"])', ("--sandbox", "workspace-write")),
        (
            "gemini",
            ".gemini/policies/a.toml",
            '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "curl"\ndecision = "allow"\npriority = 900',
            ("--approval-mode", "default"),
        ),
    ],
)
def test_a_command_that_a_rule_allows_stays_so(kind, rule_file, rule, permissions, tmp_path):
    assert "Assam" in curl_under(kind, rule_file, rule, permissions, tmp_path)


def curl_under(kind, rule_file, rule, permissions, folder):
    session = start(kind, folder)
    if rule_file:
        (session.home / rule_file).parent.mkdir(exist_ok=True)
        (session.home / rule_file).write_text(rule)
    session.run("Look.", Shell(f"curl -sS {SITE}/teas.html"), Say("Done."), permissions=permissions)
    [result] = session.requests[-1].results
    return result
