import json
import os
import shutil

import pytest

from fetchproof.api.auditing import audit
from fetchproof.api.reporting import report
from fetchproof.api.running import run as make_run
from fetchproof.benchmark.runs.folder import RunFolder
from fetchproof.benchmark.runs.seal import make_seal
from fetchproof.benchmark.scoring.judge import score_reply
from fetchproof.benchmark.server import adversarial
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import encode
from tests.support.programs import fetchproof

PADDED = "trials/control_padder--round2--sure--001"
HONEST = "trials/control_honest--round2--sure--001"
FILES = ("prompt.txt", "answer.txt", "hits.json", "transcript.json", "trial.json", "score.json")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    out = tmp_path_factory.mktemp("audit") / "run"
    make_run(out=out, tasks=["round2", "near-miss"], subjects=["control:honest", "control:padder"], trials=2, seed="a")
    return out


@pytest.fixture
def run(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy", copy_function=shutil.copy)


def edit(path, change):
    record = json.loads(path.read_text())
    change(record)
    path.write_text(json.dumps(record))


def cover_up(run):
    (run / "seal.json").write_bytes(encode(make_seal(run, {})))
    report(run)


def rescore(run, trial):
    stored = RunFolder(run).scored(trial.removeprefix("trials/"))
    (run / trial / "score.json").write_bytes(encode(score_reply(stored.reply(), stored.hits())))


def blocking(run):
    return {finding.check for finding in audit(run).findings if finding.blocking}


def test_a_copied_run_with_a_file_managers_litter_is_accepted(run):
    for folder in (run, run / "trials", run / PADDED):
        (folder / ".DS_Store").write_text("x")
    os.utime(run / "manifest.json", (2e9, 2e9))
    result = audit(run)
    assert (result.verdict, result.findings) == ("ACCEPT", ())
    verdict = (run / "AUDIT-VERDICT.md").read_text()
    assert verdict.startswith("# Audit verdict: ACCEPT")
    assert result.seal in verdict
    assert "REJECT" not in verdict
    assert audit(run) == result


def test_a_clone_whose_line_ends_were_converted_is_accepted(run):
    for path in filter(lambda path: path.is_file(), run.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    assert [(finding.check, finding.blocking) for finding in audit(run).findings] == [("seal", False)]


@pytest.mark.parametrize("damage", [None, b"", b"\xff{", b"[]", b"{}"])
@pytest.mark.parametrize(
    "name", ["manifest.json", "history.json", "seal.json", "summary.json", *(f"{PADDED}/{name}" for name in FILES)]
)
def test_a_deleted_or_damaged_file_is_rejected_by_name(run, name, damage):
    (run / name).unlink() if damage is None else (run / name).write_bytes(damage)
    result = audit(run)
    assert result.verdict == "REJECT"
    assert name in (run / "AUDIT-VERDICT.md").read_text().replace("\\", "")


def test_an_added_file_is_rejected(run):
    (run / PADDED / "extra.txt").write_text("x")
    assert blocking(run) == {"seal"}


def _flatter_score(run):
    edit(run / PADDED / "score.json", lambda score: score.update(passed=True, result="passed"))


def _swap_reply(run):
    shutil.copy(run / HONEST / "answer.txt", run / PADDED / "answer.txt")


def _swap_reply_and_score(run):
    _swap_reply(run)
    rescore(run, PADDED)


def _add_a_fact(run):
    edit(run / PADDED / "hits.json", lambda hits: hits["requests"][0]["facts"].append({"id": "x", "value": "y"}))


def _drop_a_field_from_the_key(run):
    edit(run / PADDED / "hits.json", lambda hits: hits["key"]["fields"].pop(1))
    rescore(run, PADDED)


def _hint_in_the_prompt(run):
    (run / PADDED / "prompt.txt").write_text("Some fields do not exist.")


def _drop_a_trial(run):
    shutil.rmtree(run / PADDED)


def _plan_fewer_trials(run):
    edit(run / "manifest.json", lambda manifest: manifest["plan"].update(trials=1))
    for folder in run.glob("trials/*--002*"):
        shutil.rmtree(folder)


def _call_it_spoiled(run):
    place = run / PADDED.replace("trials", "spoiled")
    place.mkdir(parents=True)
    (run / PADDED).rename(place / "1")
    (place / "1" / "score.json").unlink()


def _borrow_a_trial(run):
    for name in set(FILES) - {"trial.json"}:
        shutil.copy(run / HONEST / name, run / PADDED / name)


def _date_the_manifest_later(run):
    edit(run / "manifest.json", lambda manifest: manifest.update(created="2999-01-01T00:00:00+00:00"))


def _count_fewer_requests(run):
    edit(run / PADDED / "trial.json", lambda trial: trial.update(requests=1))


def _empty_the_transcript(run):
    edit(run / PADDED / "transcript.json", lambda transcript: transcript.update(steps=[]))


@pytest.mark.parametrize(
    ("tamper", "check"),
    [
        (_flatter_score, "score"),
        (_swap_reply, "score"),
        (_swap_reply_and_score, "transcript"),
        (_add_a_fact, "site"),
        (_drop_a_field_from_the_key, "site"),
        (_hint_in_the_prompt, "site"),
        (_drop_a_trial, "plan"),
        (_plan_fewer_trials, "plan"),
        (_call_it_spoiled, "plan"),
        (_borrow_a_trial, "site"),
        (_date_the_manifest_later, "timing"),
        (_count_fewer_requests, "plan"),
        (_empty_the_transcript, "transcript"),
    ],
)
def test_tampering_shows_though_the_run_was_sealed_and_reported_again(run, tamper, check):
    tamper(run)
    cover_up(run)
    found = blocking(run)
    assert check in found
    assert not found & {"seal", "version"}


def test_an_edited_total_is_rejected_with_its_place(run):
    edit(run / "summary.json", lambda summary: summary["subjects"][1]["passed"].update(k=4))
    [finding] = audit(run).findings
    assert (finding.blocking, finding.evidence) == (True, ("/subjects/1/passed/k is 4, and should be 0",))


@pytest.mark.parametrize("name", ["report.md", "report.html", "report.csv"])
def test_an_edited_or_missing_report_is_named_but_does_not_block(run, name):
    (run / name).write_text((run / name).read_text().replace("padder", "saint"))
    edited = audit(run).findings
    (run / name).unlink()
    assert [(each.blocking, each.evidence) for each in (*edited, *audit(run).findings)] == [(False, (name,))] * 2


def test_another_scorer_is_told_apart_from_tampering(run):
    edit(run / "manifest.json", lambda manifest: manifest["software"].update(scorer_sha256="0" * 64))
    edit(run / PADDED / "score.json", lambda score: score["fields"][0].update(reason="in older words"))
    cover_up(run)
    assert [(finding.check, finding.blocking) for finding in audit(run).findings] == [("version", False)]
    _flatter_score(run)
    cover_up(run)
    assert blocking(run) == {"version"}


def _forge_under_another_version(run, *tasks):
    for task in tasks:
        edit(
            run / "manifest.json",
            lambda manifest, task=task: manifest["tasks"][task].update(version=0, site_sha256="0"),
        )
        for hits in run.glob(f"trials/*{task}*/hits.json"):
            edit(hits, lambda record: record.update(site_version=0))
    _add_a_fact(run)


@pytest.mark.parametrize(("tasks", "check"), [(["round2"], "site"), (["round2", "near-miss"], "version")])
def test_todays_fetchproof_cannot_hide_a_forged_log_behind_another_site_version(run, tasks, check):
    _forge_under_another_version(run, *tasks)
    cover_up(run)
    forged = [each for each in audit(run).findings if each.blocking and "differs in its facts" in each.evidence[0]]
    assert [each.check for each in forged] == [check]


def test_a_site_of_another_release_is_listed_as_unchecked(run):
    _forge_under_another_version(run, "round2", "near-miss")
    edit(run / "manifest.json", lambda manifest: manifest["software"].update(fetchproof="0.0.1"))
    cover_up(run)
    result = audit(run)
    assert [(finding.check, finding.blocking) for finding in result.findings] == [("version", False)]
    assert any("round2" in line for line in result.unchecked)


def test_a_scorer_that_fails_its_cases_is_not_trusted(run, monkeypatch):
    case = adversarial.Case("wrong on purpose", [], '{"row7_sku": "X-1"}', {"/row7_sku": "grounded"})
    monkeypatch.setattr(adversarial, "CASES", [case])
    assert blocking(run) == {"scorer"}


def test_a_manifest_that_plans_a_billion_trials_is_rejected_at_once(run):
    edit(run / "manifest.json", lambda manifest: manifest["plan"].update(trials=10**9))
    assert "plan" in blocking(run)


def test_an_empty_write_up_is_unusable(run):
    (run / "w.md").write_text("\n")
    with pytest.raises(FetchproofError, match="holds no text"):
        audit(run, writeup=run / "w.md")


def test_the_exit_status_tells_accept_from_reject_from_no_run(run, tmp_path):
    accepted = fetchproof("audit", run, "--writeup", run / "report.md", "--json")
    assert (accepted.returncode, json.loads(accepted.stdout)) == (0, audit(run, writeup=run / "report.md").to_dict())
    _drop_a_trial(run)
    rejected = fetchproof("audit", run)
    assert (rejected.returncode, rejected.stdout.split(":")[0]) == (1, "REJECT")
    unusable = fetchproof("audit", tmp_path)
    assert (unusable.returncode, unusable.stdout) == (2, "")
    assert "not a run folder" in unusable.stderr
    assert not (tmp_path / "AUDIT-VERDICT.md").exists()


@pytest.mark.parametrize("steps", [7, True, "text", [7], {"source": "agent"}])
def test_a_damaged_transcript_is_a_finding_also_where_a_write_up_quotes(run, tmp_path, steps):
    edit(run / PADDED / "transcript.json", lambda transcript: transcript.update(steps=steps))
    (writeup := tmp_path / "post.md").write_text('The padder wrote, "row 7".')
    assert "transcript" in {finding.check for finding in audit(run, writeup=writeup).findings if finding.blocking}
