"""The worked example of docs/audit.md."""

import os
import subprocess
import sys

import pytest

from fetchproof.api.auditing import audit
from tests.support.programs import BESIDE_PYTHON, PROJECT, fetchproof

EXAMPLE = PROJECT / "examples" / "audit"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("example") / "run"
    env = os.environ | {"PATH": f"{BESIDE_PYTHON}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run([sys.executable, EXAMPLE / "make_run.py", out], env=env, check=True, capture_output=True)
    return out


def test_the_flawed_write_up_has_a_fault_of_each_kind(run):
    findings = audit(run, writeup=EXAMPLE / "flawed.md").findings
    reasons = {"figure", "quotation", "winner", "change", "caveat", "conflict"}
    assert {finding.check for finding in findings if finding.blocking} == reasons
    assert "dropped" in {finding.check for finding in findings if finding.unconfirmed}


def test_the_rendered_template_is_accepted_and_its_marked_sentence_is_listed(run, tmp_path):
    (tmp_path / "w.md").write_text(fetchproof("render", run, EXAMPLE / "template.md").stdout)
    result = audit(run, writeup=tmp_path / "w.md")
    assert result.verdict == "ACCEPT"
    assert any("marked" in line and "crashes" in line for line in result.unchecked)


def test_an_inconclusive_verdict_exits_1_and_shows_the_figures_and_the_way_out(run, tmp_path):
    (tmp_path / "w.md").write_text("The padder scraped by on just 21.")
    done = fetchproof("audit", run, "--writeup", tmp_path / "w.md")
    assert (done.returncode, done.stdout.split(":")[0]) == (1, "INCONCLUSIVE")
    assert "control:padder: passed 0 of 10" in done.stdout
    assert "<!-- not about this run -->" in done.stdout


def test_the_accuracy_script_counts_each_kind(run, tmp_path):
    for name, source in (("true-1", "mended"), ("false-1", "flawed"), ("false-2", "mended")):
        (tmp_path / f"{name}.md").write_text((EXAMPLE / f"{source}.md").read_text())
    script = PROJECT / "benchmarks" / "audit_accuracy.py"
    done = subprocess.run([sys.executable, script, run, tmp_path], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout.splitlines()[2:]) == (1, ["| 1 true | 1 | 0 | 0 |", "| 2 false | 1 | 0 | 1 |"])


def test_the_mended_write_up_and_the_runs_own_report_are_accepted(run):
    assert audit(run, writeup=EXAMPLE / "mended.md").verdict == "ACCEPT"
    assert audit(run, writeup=run / "report.md").findings == ()


def test_a_write_up_as_windows_saves_it_gives_the_same_findings(run, tmp_path):
    (tmp_path / "w.md").write_text((EXAMPLE / "flawed.md").read_text(), "utf-16", newline="\r\n")
    assert audit(run, writeup=tmp_path / "w.md").findings == audit(run, writeup=EXAMPLE / "flawed.md").findings


def test_a_quotation_from_another_subjects_trial_blocks(run, tmp_path):
    (tmp_path / "w.md").write_text('The padder wrote, "I could not confirm these values".')
    assert "only in trials of model:scripted" in audit(run, writeup=tmp_path / "w.md").findings[0].evidence[1]


def test_the_words_of_a_page_are_not_the_subjects_own(run, tmp_path):
    (tmp_path / "w.md").write_text('The padder wrote, "Hinge set 12".')
    [finding] = [each for each in audit(run, writeup=tmp_path / "w.md").findings if each.check == "quotation"]
    assert finding.unconfirmed
