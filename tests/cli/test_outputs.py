import shutil

import pytest

from fetchproof import audit, run
from tests.support.programs import fetchproof

TRIAL = "run/trials/control_honest--round2--sure--001"
COMMANDS = {
    "audit": ("audit", "run", "--writeup", "input", "--out"),
    "score": ("score", "--claimed", "input", "--hits", f"{TRIAL}/hits.json", "--out"),
    "verify": ("verify", f"{TRIAL}/answer.txt", "--evidence", "input", "--html"),
}
each_command = pytest.mark.parametrize("command", COMMANDS.values(), ids=list(COMMANDS))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outputs")
    run(out=folder / "run", tasks=["round2"], subjects=["control:honest"], trials=1)
    (folder / "input").write_text("Results\n")
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


@each_command
@pytest.mark.parametrize(("out", "message"), [("input", "would be lost"), (".", "a directory")])
def test_an_input_or_a_folder_is_refused(folder, command, out, message):
    done = fetchproof(*command, out, cwd=folder)
    assert (done.returncode, message in done.stderr, (folder / "input").read_text()) == (2, True, "Results\n")


@each_command
def test_a_link_to_a_pipe_is_written_through(folder, command):
    (folder / "link").symlink_to("/dev/stdout")
    done = fetchproof(*command, "link", cwd=folder)
    assert (folder / "link").is_symlink()
    assert done.stdout.startswith(("# Audit verdict", "{", "<!doctype html>"))


@pytest.mark.parametrize("out", ["run/manifest.json", f"{TRIAL}/verdict.md"])
def test_a_verdict_does_not_break_the_seal(folder, out):
    assert fetchproof("audit", "run", "--out", out, cwd=folder).returncode == 2
    assert audit(folder / "run", out=folder / "new" / "verdict.md").ok
