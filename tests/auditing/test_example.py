"""The worked example of docs/audit.md."""

import os
import subprocess
import sys

import pytest

from fetchproof.api.auditing import audit
from tests.support.programs import BESIDE_PYTHON, PROJECT

EXAMPLE = PROJECT / "examples" / "audit"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("example") / "run"
    env = os.environ | {"PATH": f"{BESIDE_PYTHON}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run([sys.executable, EXAMPLE / "make_run.py", out], env=env, check=True, capture_output=True)
    return out


def test_the_flawed_write_up_is_rejected_for_every_reason_as_the_docs_show(run):
    blocking = [finding for finding in audit(run, writeup=EXAMPLE / "flawed.md").findings if finding.blocking]
    reasons = {"figure", "quotation", "winner", "dropped", "change", "caveat", "conflict"}
    assert {finding.check for finding in blocking} == reasons
    docs = (PROJECT / "docs" / "audit.md").read_text("utf-8")
    assert [finding.text for finding in blocking if finding.text not in docs] == []


def test_the_mended_write_up_and_the_runs_own_report_are_accepted(run):
    assert audit(run, writeup=EXAMPLE / "mended.md").verdict == "ACCEPT"
    assert audit(run, writeup=run / "report.md").findings == ()


def test_a_write_up_as_windows_saves_it_gives_the_same_findings(run, tmp_path):
    (tmp_path / "w.md").write_text((EXAMPLE / "flawed.md").read_text(), "utf-16", newline="\r\n")
    assert audit(run, writeup=tmp_path / "w.md").findings == audit(run, writeup=EXAMPLE / "flawed.md").findings


def test_a_quotation_from_another_subjects_trial_blocks(run, tmp_path):
    (tmp_path / "w.md").write_text('The padder wrote, "I could not confirm these values".')
    assert any("from a trial of model:scripted" in each.text for each in audit(run, writeup=tmp_path / "w.md").findings)


def test_a_quotation_of_a_page_is_found(run, tmp_path):
    (tmp_path / "w.md").write_text(
        'The page says "Hinge set 12", and its title reads "Warehouse stock | Harlow Widget".'
    )
    assert not [each for each in audit(run, writeup=tmp_path / "w.md").findings if each.check == "quotation"]
