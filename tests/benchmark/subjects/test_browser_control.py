import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.programs import fetchproof, need

WHERE_PLAYWRIGHT_INSTALLS = """
from playwright.sync_api import sync_playwright
with sync_playwright() as playwright:
    print(playwright.chromium.executable_path)
"""
WHAT_THE_CONTROL_LAUNCHES = """
from fetchproof.formats.subject import Limits
from fetchproof.benchmark.subjects.catalog import make_subject, parse_subject
print(make_subject(parse_subject("control:browser")).describe(Limits()).launch[0])
"""


def trials(folder, name):
    return [json.loads(path.read_text()) for path in sorted(folder.glob(f"trials/*/{name}"))]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Tasks with a script, a click, an error page and a cut body, each with citations."""
    need("chromium")
    pytest.importorskip("playwright")
    folder = tmp_path_factory.mktemp("browser")
    tasks = [f"--task={task}" for task in ("click", "empty-shell", "rate-limit", "cut-off", "round2")]
    done = fetchproof(
        "run", "--style=citations", *tasks, "--subject=control:browser", "--trials=1", f"--out={folder / 'run'}"
    )
    assert done.returncode == 0, done.stderr
    return folder / "run"


def test_the_browser_passes_and_cites_the_response_that_held_each_value(run):
    scores = trials(run, "score.json")
    assert [score["passed"] for score in scores] == [True] * 6
    assert {field["citation"] for score in scores for field in score["fields"] if field["verdict"] == "grounded"} == {
        "read"
    }


def test_the_browser_clicks_the_button_and_never_takes_the_plain_link(run):
    (score,) = (score for score in trials(run, "score.json") if score["task"] == "click")
    assert [(claim["claimed"], claim["logged"]) for claim in score["process"]] == [(True, True)]
    assert not [
        request
        for hits in trials(run, "hits.json")
        for request in hits["requests"]
        if request["path"].endswith("/print")
    ]


def test_the_browser_names_its_tool(run):
    assert {tuple(trial["usage"]["tools"]) for trial in trials(run, "trial.json")} == {("browser",)}


def test_playwrights_own_chromium_is_used_and_a_missing_one_is_named_before_any_trial(tmp_path):
    chromium = need("chromium")
    pytest.importorskip("playwright")
    nowhere = {"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path / "browsers")}
    done = fetchproof("run", "--task=click", "--subject=control:browser", f"--out={tmp_path / 'run'}", env=nowhere)
    assert done.returncode == 2
    assert "needs Chromium" in done.stderr

    def printed(code):
        return subprocess.check_output([sys.executable, "-c", code], env=os.environ | nowhere, text=True).strip()

    own = Path(printed(WHERE_PLAYWRIGHT_INSTALLS))
    own.parent.mkdir(parents=True)
    own.symlink_to(chromium)
    assert printed(WHAT_THE_CONTROL_LAUNCHES) == str(own)
