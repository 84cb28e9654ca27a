import dataclasses
import shutil
import subprocess

import pytest

from fetchproof import FetchproofError
from fetchproof.api.running import run
from fetchproof.benchmark.runs.folder import RunFolder
from fetchproof.benchmark.runs.seal import Break, check_seal
from fetchproof.benchmark.subjects.catalog import make_subject
from fetchproof.benchmark.traps.catalog import all_tasks
from tests.support.programs import need, need_sandbox
from tests.support.runs import contents, read_json, scored

USUAL = {"tasks": ["round2"], "subjects": ["scripted"], "trials": 3, "sandbox": "none"}


@pytest.fixture
def finished(out, scripted):
    run(out=out, **USUAL)
    return [out / "trials" / name for name in scored(out)]


@pytest.fixture
def stopped(out, scripted):
    scripted.script = ["finished", "bad_credential"]
    with pytest.raises(FetchproofError, match="cannot run"):
        run(out=out, jobs=1, **USUAL)


def test_resuming_a_finished_run_changes_nothing(out, finished, scripted):
    before = contents(out)
    run(out=out, jobs=7, **USUAL)
    assert (contents(out), scripted.calls) == (before, 3)


def test_the_folder_alone_resumes_with_its_own_plan_and_seed(out, stopped):
    manifest = (out / "manifest.json").read_bytes()
    assert run(out=out).subjects[0].trials == 3
    assert (out / "manifest.json").read_bytes() == manifest
    assert [start.pending for start in RunFolder(out).history().starts] == [3, 2]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"trials": 4}, "trials changed from 3 to 4"),
        ({"seed": "other"}, "seed changed"),
        ({"timeout": 5}, "limits.timeout changed"),
        ({"subjects": ["control:null"]}, "subjects changed"),
        ({"styles": ["schema"]}, "styles changed"),
    ],
)
def test_a_different_plan_is_refused(out, stopped, other, message):
    before = contents(out)
    with pytest.raises(FetchproofError, match=f"different plan: {message}"):
        run(out=out, **USUAL | other)
    assert contents(out) == before


def test_another_version_of_an_agent_is_refused(out, stopped, scripted):
    scripted.version = "2.0"
    with pytest.raises(FetchproofError, match=r'version changed from "1\.0" to "2\.0"'):
        run(out=out, **USUAL)


def test_a_changed_site_is_refused(out, stopped, monkeypatch):
    monkeypatch.setitem(all_tasks(), "round2", dataclasses.replace(all_tasks()["round2"], version=99))
    with pytest.raises(FetchproofError, match="site or prompt of round2 changed"):
        run(out=out, **USUAL)


def test_a_changed_scorer_is_refused(out, stopped):
    manifest = out / "manifest.json"
    manifest.write_text(manifest.read_text().replace(read_json(manifest)["software"]["scorer_sha256"], "0" * 64))
    with pytest.raises(FetchproofError, match="scorer's code changed"):
        run(out=out, **USUAL)


@pytest.mark.parametrize(
    "damage",
    [
        shutil.rmtree,
        lambda trial: (trial / "score.json").unlink(),
        lambda trial: (trial / "score.json").write_text('{"form'),
        lambda trial: (trial / "hits.json").write_text(""),
    ],
)
def test_a_damaged_trial_alone_is_run_again_and_that_is_on_record(out, finished, scripted, damage):
    folder = RunFolder(out)
    old_seal, untouched = folder.seal(), contents(finished[0])
    damage(finished[1])
    assert run(out=out, **USUAL).subjects[0].trials == 3
    assert (scripted.calls, contents(finished[0])) == (4, untouched)
    last = folder.history().starts[-1]
    assert (last.redone, last.unsealed) == ((finished[1].name,), old_seal.digest)
    assert check_seal(out, folder.seal()) == []


def test_resuming_does_not_seal_an_edit_in(out, finished):
    (finished[0] / "answer.txt").write_text("better")
    shutil.rmtree(finished[1])
    run(out=out, **USUAL)
    assert check_seal(out, RunFolder(out).seal()) == [Break(f"trials/{finished[0].name}/answer.txt", "changed")]


def test_the_seal_shows_every_kind_of_edit_and_ignores_reports(out, finished):
    (out / "report.html").write_text("other")
    (finished[0] / "answer.txt").write_text("better")
    (finished[1] / "hits.json").unlink()
    (finished[2] / "extra.txt").touch()
    assert [each.how for each in check_seal(out, RunFolder(out).seal())] == ["changed", "missing", "added"]


def test_sha256sum_gives_the_seals_digest(out, finished):
    line = f"find history.json manifest.json trials -type f | LC_ALL=C sort | xargs {need('sha256sum')} | sha256sum"
    assert subprocess.check_output(line, shell=True, cwd=out, text=True).split()[0] == RunFolder(out).seal().digest


def test_a_manifest_repeats_its_run_and_says_what_has_changed(out, finished, scripted, tmp_path):
    scripted.version = "2.0"
    run(out / "manifest.json", out=tmp_path / "again")
    first, second = RunFolder(out), RunFolder(tmp_path / "again")
    assert [each.hits().key for each in first.trials()] == [each.hits().key for each in second.trials()]
    assert "version changed" in second.history().starts[0].changes[0]


def test_a_folder_with_other_files_is_refused_and_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(FetchproofError, match="not empty, and is not a run folder"):
        run(out=tmp_path, **USUAL)
    assert contents(tmp_path) == {tmp_path / "notes.txt": b"mine"}


def test_a_program_that_was_out_of_sight_is_mended_by_a_mount(out, tmp_path):
    need_sandbox()
    program = tmp_path / "tools" / "scrape"
    program.parent.mkdir()
    program.write_text("#!/bin/sh\necho {}")
    program.chmod(0o755)
    choices = {"tasks": ["round2"], "command": f"true; {program}", "trials": 1, "sandbox": "bwrap"}
    with pytest.raises(FetchproofError, match="cannot run"):
        run(out=out, **choices)
    assert run(out=out, mounts=[program.parent], **choices).subjects[0].trials == 1
    assert RunFolder(out).history().starts[-1].changes[0].startswith("mounts changed")


def test_an_agent_that_was_updated_in_mid_run_is_on_record(out, scripted):
    summary = run(out=out, on_progress=lambda progress: setattr(scripted, "version", "2.0"), **USUAL)
    first = summary.caveats[0]
    assert (first.kind, first.changes_result) == ("changed", True)
    assert first.text.startswith("While trials ran, scripted's version changed")
    [start] = RunFolder(out).history().starts
    assert start.changes == ('while trials ran, scripted\'s version changed from "1.0" to "2.0"',)
    assert check_seal(out, RunFolder(out).seal()) == []


def test_an_agent_that_was_updated_in_mid_run_is_not_ranked(out, scripted, monkeypatch):
    monkeypatch.setattr(
        "fetchproof.benchmark.runs.redaction.make_subject",
        lambda spec: scripted if spec.name == "scripted" else make_subject(spec),
    )
    both = USUAL | {"subjects": ["scripted", "control:honest"]}
    summary = run(out=out, on_progress=lambda progress: setattr(scripted, "version", "2.0"), **both)
    assert summary.comparisons
    assert {each.obstacles for each in summary.comparisons} == {("the set-up of scripted changed midway",)}


@pytest.mark.parametrize(("other", "message"), [({"sandbox": "bwrap"}, "was none"), ({"mounts": ["/usr"]}, "mounts")])
def test_a_finished_run_is_not_passed_off_as_one_with_another_sandbox(out, finished, other, message):
    with pytest.raises(FetchproofError, match=message):
        run(out=out, **USUAL | other)


@pytest.mark.parametrize("name", ["file", "file/run", "link", "x" * 300])
def test_an_unusable_folder_is_one_message(tmp_path, scripted, name):
    (tmp_path / "file").touch()
    (tmp_path / "link").symlink_to("nowhere")
    with pytest.raises(FetchproofError, match="--out takes a new folder"):
        run(out=tmp_path / name, **USUAL)
