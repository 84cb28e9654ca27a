"""The package as users get it: installed outside the checkout, with no extra."""

import json
import re
import shutil
import subprocess
import sys

import pytest

import fetchproof
from tests.support.programs import PROJECT, need


def call(*argv, cwd, status=0):
    done = subprocess.run(list(map(str, argv)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def test_importing_and_help_load_nothing_heavy(tmp_path):
    loaded = call(sys.executable, "-X", "importtime", "-m", "fetchproof", "--help", cwd=tmp_path).stderr
    assert "fetchproof.cli" in loaded
    assert not re.search(r"\b(aiohttp|msgspec|rich|selectolax|jinja2|asyncio)\b", loaded)


def test_each_public_name_is_callable_and_documented():
    page = (PROJECT / "docs" / "python.md").read_text()
    for name in fetchproof.__all__:
        assert callable(getattr(fetchproof, name))
        assert f"`{name}" in page


@pytest.mark.timeout(900)
def test_an_install_from_a_git_url_does_each_main_job(tmp_path):
    """pip builds a wheel from the URL, so this also shows that the wheel holds every data file."""
    source, git = tmp_path / "source", need("git")
    shutil.copytree(PROJECT / "src", source / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(PROJECT / name, source)
    call(git, "init", cwd=source)
    call(git, "add", ".", cwd=source)
    call(git, "-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "--no-gpg-sign", "-m", "all", cwd=source)
    call(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    call("venv/bin/pip", "install", "--quiet", f"git+{source.as_uri()}", cwd=tmp_path)
    shutil.rmtree(source)

    def installed(*args, status=0):
        return call("venv/bin/fetchproof", *args, cwd=tmp_path, status=status)

    installed("run", "--suite=quick", "--suite=classic", "--subject=control:honest", "--trials=1", "--out=run")
    assert json.loads((tmp_path / "run" / "summary.json").read_text())["subjects"][0]["passed"]["k"] == 6
    assert "control:honest" in (tmp_path / "run" / "report.html").read_text()
    installed("audit", "run", "--writeup", "run/report.md")
    example = PROJECT / "examples" / "verify"
    assert (
        "misattributed"
        in installed("verify", example / "claim.json", "--evidence", example / "page.html", status=1).stdout
    )
    assert "record" in installed("guard", "--out=guarded", "--", "true", status=2).stderr


def test_a_mistyped_command_gets_the_nearest_one(tmp_path):
    assert "Did you mean 'verify'" in call(sys.executable, "-m", "fetchproof", "verfy", cwd=tmp_path, status=2).stderr


def test_importing_and_verifying_change_nothing_in_the_process(tmp_path):
    (tmp_path / "claim.csv").write_text("name,price\nBirch Kettle,34.50\n")
    program = f"""
import csv, decimal, gc, locale, logging, os, pathlib, sys
def state():
    limits = csv.field_size_limit(), sys.getrecursionlimit(), sys.get_int_max_str_digits(), decimal.getcontext().prec
    return limits, gc.isenabled(), gc.get_threshold(), locale.getlocale(), dict(os.environ), logging.root.handlers[:]
def evidence():
    assert state() == before
    yield {str(PROJECT / "examples" / "verify" / "page.html")!r}
before, gc.disable = state(), None
import fetchproof
assert fetchproof.verify(pathlib.Path("claim.csv"), evidence()).ok
assert state() == before
"""
    call(sys.executable, "-c", program, cwd=tmp_path)
