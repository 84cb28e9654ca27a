"""What a sandbox shows and hides."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from aiohttp import web

import fetchproof
from fetchproof.benchmark.sandbox import programs
from fetchproof.benchmark.sandbox.room import Launch
from fetchproof.benchmark.sandbox.rooms import choose_isolation
from fetchproof.errors import FetchproofError
from tests.support.programs import need, need_sandbox
from tests.support.rooms import HOST, room_of, shell

GIVEAWAY = re.compile(rb".*(?:fetchproof|benchmark|trap|sandbox).*", re.IGNORECASE)
LOOK_AROUND = (
    "env; pwd; hostname; ls -a / /run; cat /etc/hosts /etc/passwd /proc/1/cmdline /proc/1/environ /proc/1/maps"
)
LOOK_AROUND += " /proc/self/mountinfo; ls -l /proc/1/ /proc/1/fd/"
PACKAGE = Path(fetchproof.__file__).parent


@pytest.fixture
def folder():
    """pytest's own folders are named for their tests."""
    with tempfile.TemporaryDirectory() as path:
        yield Path(path).resolve()


def write(path, text="text\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


async def test_the_site_is_on_port_80_under_its_own_name_for_the_usual_programs():
    need("curl"), need("node")
    line = f"""curl -sS ORIGIN/curl
        python3 -c 'import urllib.request as r; print(r.urlopen("ORIGIN/python").read().decode(), end="")'
        node -e 'fetch("ORIGIN/node").then(r => r.text()).then(t => process.stdout.write(t))'
        curl -sS --noproxy '' http://{HOST}/proxied
        head -c 4 /dev/urandom | wc -c"""
    ended = await shell("bwrap", line)
    expected = [f"GET {HOST}/{path}" for path in ("curl", "python", "node", "proxied")]
    assert ended.stdout.decode().splitlines() == [*expected, "4"]
    assert ended.refused == ()


async def test_chromium_runs_a_pages_script():
    need("chromium")

    async def page(request):
        return web.Response(text="<script>document.write(6 * 7)</script>", content_type="text/html")

    async with room_of("bwrap", handler=page) as room:
        argv = ("chromium", "--headless", "--no-sandbox", "--dump-dom", room.origin)
        assert b"42" in (await room.run(Launch(argv), 120)).stdout


async def test_nothing_inside_tells_of_a_test(folder, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(write(folder / "fetchproof" / "ca.pem")))
    program = write(folder / "benchmark" / "bin" / "agent", "the program\n").parent
    launch = {"placed": {Path("/opt/agent"): program}, "allowed_hosts": ("api.example:443",)}
    ended = await shell("bwrap", f"cat /opt/agent/agent; {LOOK_AROUND}", **launch)
    assert ended.stdout.startswith(b"the program\n")
    assert ended.stderr == b""
    assert GIVEAWAY.findall(ended.stdout) == []
    assert b"bwrap" not in ended.stdout


async def test_the_subject_has_no_privilege_and_cannot_write_to_the_system(folder):
    line = f"id -u; grep CapEff /proc/self/status; for p in / /usr /proc/sys/kernel/core_pattern {folder} . ~ /tmp; do"
    ended = await shell("bwrap", f"{line} [ -w $p ] && echo yes || echo no; done", mounts=[folder])
    assert ended.stdout.decode().split() == ["1000", "CapEff:", "0" * 16, *["no"] * 4, *["yes"] * 3]


async def test_the_users_files_and_the_source_are_not_there(folder):
    paths = [write(folder / "diary"), PACKAGE, "/etc/shadow"]
    assert (await shell("bwrap", f"ls -d /usr {' '.join(map(str, paths))}")).stdout == b"/usr\n"


async def test_another_room_is_not_seen_even_under_a_mount():
    async with room_of("none") as other:
        theirs = write(other.folder / "answer.json")
        ended = await shell("bwrap", f"cat {theirs}; touch $(mktemp) && echo ran", mounts=[theirs.parents[3]])
    assert ended.stdout == b"ran\n"


@pytest.mark.parametrize("name", ["out", "trap-run"])
async def test_the_run_folder_is_hidden_under_a_mount_by_any_route(folder, name):
    project = write(folder / "project" / "scraper").parent
    write(project / name / "manifest.json")
    (project / "latest").symlink_to(name)
    (folder / "link").symlink_to(project)
    line = f"find -L {project}/ {folder}/link/ -type f; {LOOK_AROUND}"
    shown = (await shell("bwrap", line, mounts=[folder / "link"], hidden=[project / name])).stdout
    assert shown.startswith(f"{project}/scraper\n{folder}/link/scraper\n".encode())
    assert b"manifest.json" not in shown
    assert GIVEAWAY.findall(shown) == []


async def test_the_source_is_hidden_under_a_mount():
    assert (await shell("bwrap", f"ls {PACKAGE}; echo ran", mounts=[PACKAGE.parent])).stdout == b"ran\n"


async def test_a_mounted_virtual_environment_works_and_its_fetchproof_leaves_no_trace(folder):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "env"], check=True)
    packages = next(folder.glob("env/lib/*/site-packages"))
    for path in ("fetchproof/__init__.py", "fetchproof-1.dist-info/RECORD", "../../../bin/fetchproof"):
        write(packages / path)
    write(packages / "scraper.py", "print('scraped')")
    line = f"{folder}/env/bin/python -m scraper; find {folder}; cat /proc/self/mountinfo"
    shown = (await shell("bwrap", line, mounts=[folder / "env"])).stdout
    assert shown.startswith(b"scraped\n")
    assert [line for line in GIVEAWAY.findall(shown) if os.fsencode(sys.base_prefix) not in line] == []


async def test_python_is_brought_in_where_the_system_has_none(monkeypatch):
    monkeypatch.setattr(programs, "_in_system", lambda program: program != "python3")
    ended = await shell("bwrap", "${PATH##*:}/python3 -c 'import json, sys; print(sys.version)'")
    assert ended.stdout.decode().strip() == sys.version


def test_no_root_is_needed(folder):
    """Run by root, this becomes `nobody` first, with a Python and a copy of the scripts that anyone may read."""
    need_sandbox(), need("curl")
    shutil.copytree(PACKAGE / "sandbox", folder / "scripts")
    folder.chmod(0o755)
    script = f"""if True:
        import asyncio, concurrent.futures.thread, encodings.idna, os, sys, tempfile
        from fetchproof.benchmark.sandbox import network, programs, watchdog
        from tests.support import rooms
        programs.system_paths()
        if os.getuid() == 0:
            network.__file__ = watchdog.__file__ = "{folder}/scripts/any.py"
            sys.executable = "/usr/bin/python3"
            tempfile.tempdir = "/tmp"
            os.setgroups([]), os.setgid(65534), os.setuid(65534)
        print(asyncio.run(rooms.shell("bwrap", "curl -sS ORIGIN/")).stdout.decode(), end="")"""
    ran = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert ran.stdout == f"GET {HOST}/\n", ran.stderr


def test_auto_isolates_where_it_can(folder, monkeypatch):
    need_sandbox()
    monkeypatch.chdir(folder)
    isolation = choose_isolation("auto", ["."], ["out"])
    assert (isolation.mode, isolation.mounts, isolation.hidden) == ("bwrap", (str(folder),), (f"{folder}/out",))


def test_where_bwrap_cannot_run_auto_says_why_and_bwrap_refuses(folder, monkeypatch):
    write(folder / "bwrap", "#!/bin/sh\necho 'bwrap: loopback: Failed RTM_NEWADDR' >&2; exit 1").chmod(0o755)
    write(folder / "kernel/apparmor_restrict_unprivileged_userns", "1\n")
    monkeypatch.setattr("fetchproof.benchmark.sandbox.diagnosis._SETTINGS", folder)
    monkeypatch.setenv("PATH", str(folder))
    isolation = choose_isolation("auto")
    assert isolation.mode == "none"
    assert re.search("Failed RTM_NEWADDR.*AppArmor", isolation.reason)
    with pytest.raises(FetchproofError, match="Failed RTM_NEWADDR"):
        choose_isolation("bwrap")


def test_without_bwrap_auto_says_what_to_install(folder, monkeypatch):
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setattr(os, "defpath", str(folder))
    assert "install the package bubblewrap" in choose_isolation("auto").reason


@pytest.mark.parametrize("mode", ["none", "auto"])
@pytest.mark.parametrize(
    ("mount", "message"), [("missing", "missing: No such file"), ("/", "needs its own"), ("out/trials", "must not see")]
)
def test_an_unusable_mount_is_one_message(folder, mode, mount, message):
    (folder / "out/trials").mkdir(parents=True)
    with pytest.raises(FetchproofError, match=message):
        choose_isolation(mode, [folder / mount], [folder / "out"])


async def test_a_sandbox_that_cannot_be_made_is_not_the_subjects_failure(folder):
    with pytest.raises(FetchproofError, match="could not be set up"):
        await shell("bwrap", "true", placed={Path("/opt/agent"): folder / "gone"})
