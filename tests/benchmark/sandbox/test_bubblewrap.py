"""What a sandbox shows and hides."""

import ipaddress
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
from fetchproof.benchmark.sandbox.isolation import choose_isolation
from fetchproof.benchmark.sandbox.mounts import walk
from fetchproof.benchmark.sandbox.room import Launch
from fetchproof.benchmark.sandbox.scratch import scratch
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


async def test_the_usual_programs_trust_the_site_under_its_own_name():
    need("curl"), need("node")
    line = f"""curl -sS ORIGIN/curl
        env -i curl -sS ORIGIN/bare
        python3 -c 'import urllib.request as r; print(r.urlopen("ORIGIN/python").read().decode(), end="")'
        node -e 'fetch("ORIGIN/node").then(r => r.text()).then(t => process.stdout.write(t))'
        curl -sS --noproxy '' ORIGIN/proxied http://{HOST}/proxied
        curl -sS http://{HOST}/plain
        echo ORIGIN; head -c 4 /dev/urandom | wc -c"""
    ended = await shell("bwrap", line)
    expected = [f"GET {HOST}/{path}" for path in ("curl", "bare", "python", "node", "proxied", "proxied", "plain")]
    assert ended.stdout.decode().splitlines() == [*expected, f"https://{HOST}", "4"], ended.stderr
    assert ended.refused == ()


async def test_the_sites_address_is_the_sandboxs_own_and_no_route_leads_out():
    line = f"getent hosts {HOST}; tail -n +2 /proc/net/route | grep -v ^lo; grep -B1 'host LOCAL' /proc/net/fib_trie"
    resolved, *local = (await shell("bwrap", line)).stdout.decode().splitlines()
    address = resolved.split()[0]
    assert ipaddress.ip_address(address).is_global
    assert set(re.findall(r"[0-9.]{7,}|^\w+", "\n".join(local), re.MULTILINE)) == {address, "127.0.0.0", "127.0.0.1"}


async def test_no_key_is_stored_and_the_certificate_tells_nothing():
    need("curl")
    ended = await shell("bwrap", "curl -sv ORIGIN 2>&1 | grep -E 'issuer:|subject:'")
    assert ended.stdout.count(b"\n") == 2 and not re.search(rb"(?i)test|trustme", ended.stdout)
    files = [Path(folder, "certificates") for folder, _, names in os.walk(scratch().folder) if "certificates" in names]
    assert files and not any(b"PRIVATE KEY" in path.read_bytes() for path in files)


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
    need_sandbox(), need("chromium")
    shutil.copytree(PACKAGE / "benchmark" / "sandbox", folder / "scripts")
    shutil.copy(PACKAGE / "processes.py", folder / "scripts")
    folder.chmod(0o755)
    script = f"""if True:
        import asyncio, concurrent.futures.thread, encodings.idna, os, sys, tempfile
        from fetchproof import processes
        from fetchproof.benchmark.sandbox import programs
        from fetchproof.benchmark.sandbox.room import Launch
        from fetchproof.formats.subject import Limits
        from tests.support import rooms
        programs.system_paths()
        if os.getuid() == 0:
            programs.__file__ = processes.__file__ = "{folder}/scripts/any.py"
            sys.executable = "/usr/bin/python3"
            tempfile.tempdir = "/tmp"
            os.setgroups([]), os.setgid(65534), os.setuid(65534)
        async def run(line, **limits):
            async with rooms.room_of("bwrap", limits=Limits(**limits)) as room:
                ended = await room.run(Launch(("sh", "-c", line)), 200)
                print(room.exceeded or ended.stdout.decode())
        asyncio.run(run("chromium --headless --no-sandbox --dump-dom https://{HOST}/"))
        asyncio.run(run("sleep 100 & sleep 100 & sleep 100", processes=2))
        asyncio.run(run("(head -c 30000000 /dev/zero; sleep 100) | sort", memory=16))
        asyncio.run(run("head -c 3000000 /dev/zero > /tmp/a", disk=2))"""
    ran = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert re.search(f"(?s)GET {HOST}/.*2 processes.*16 MiB of memory.*2 MiB of files", ran.stdout), ran


def test_auto_isolates_where_it_can(folder, monkeypatch):
    need_sandbox()
    monkeypatch.chdir(folder)
    isolation = choose_isolation("auto", ["."], ["out"])
    assert (isolation.mode, isolation.mounts, isolation.hidden) == ("bwrap", (str(folder),), (f"{folder}/out",))


@pytest.mark.parametrize("mode", ["auto", "bwrap"])
def test_where_bwrap_cannot_run_no_program_is_launched(folder, monkeypatch, mode):
    write(folder / "bwrap", "#!/bin/sh\necho 'bwrap: loopback: Failed RTM_NEWADDR' >&2; exit 1").chmod(0o755)
    write(folder / "kernel/apparmor_restrict_unprivileged_userns", "1\n")
    monkeypatch.setattr("fetchproof.benchmark.sandbox.isolation._SETTINGS", folder)
    monkeypatch.setenv("PATH", str(folder))
    with pytest.raises(FetchproofError, match=r"Failed RTM_NEWADDR.*AppArmor.*--sandbox none"):
        fetchproof.run(out=folder / "run", command=f": > {folder}/ran", subjects=["control:honest"], sandbox=mode)
    assert not (folder / "ran").exists()


def test_without_bwrap_the_subjects_that_launch_nothing_still_run(folder, monkeypatch):
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setattr(os, "defpath", str(folder))
    summary = fetchproof.run(out=folder / "run", subjects=["control:honest"], tasks=["round2"], trials=1)
    assert summary.subjects[0].passed.k == 1
    with pytest.raises(FetchproofError, match="install the package bubblewrap"):
        choose_isolation("auto")


PRIVATE = (
    *(
        ".env",
        ".env.local",
        "deploy/prod.env",
        ".git/config",
        ".aws/credentials",
        ".npmrc",
        "app/.streamlit/secrets.toml",
    ),
    *(".acmerc", "hits.json", "runs/old/manifest.json", "runs/old/history.json", "deep/er/run/manifest.json"),
    *("deep/er/run/trials/one/answer.txt", "reports/summary.json", "reports/report.html", "kept/variables"),
    *("copied/one/trial.json", "copied/one/hits.json", "copied/one/answer.txt"),
)
PUBLIC = (
    *("scraper.py", ".python-version", "extension/manifest.json", "tool/.env/pyvenv.cfg", "secrets.py"),
    "node_modules/package/.config/defaults.json",
)


async def readable(project, *mounts, meanwhile=lambda: None):
    need_sandbox()
    isolation = choose_isolation("auto", [project / mount for mount in mounts], [project / "runs" / "new"])
    meanwhile()
    line = f"cd {project}; find -L . -type f -size +0; find . -type d -writable"
    return set((await shell("bwrap", line, mounts=isolation.mounts, hidden=isolation.hidden)).stdout.decode().split())


@pytest.fixture
def project(folder):
    for name in (*PRIVATE, *PUBLIC):
        write(folder / name, "api_key = dummy-0123456789\n" if name == ".acmerc" else "text\n")
    (folder / ".envrc").symlink_to("kept/variables")
    (folder / "innocent").symlink_to(".env")
    return folder


async def test_a_mount_hides_credentials_and_other_runs_even_one_that_starts_later(project):
    def start_another():
        write(project / "runs/later/manifest.json"), write(project / "runs/later/history.json")

    assert await readable(project, ".", meanwhile=start_another) == {f"./{name}" for name in PUBLIC}


@pytest.mark.parametrize(
    ("name", "text", "private"),
    [
        (".mailrc", "machine a login b password dummy-value", True),
        (".database", "URL=postgres://me:dummy@db/shop", True),
        (".model", "sk-dummy-0123456789abcdef", True),
        (".local.conf", "# DB_PASS='!dummy-value'", True),
        (".windows", "API_KEY=dummy-value".encode("utf-16"), True),
        (".editor/launch.json", '{"env": {"MODEL_API_KEY": "dummy-value"}}', True),
        (".build/settings.xml", "<password>dummy-value</password>", True),
        (".idea/workspace.xml", '<env name="MODEL_API_KEY" value="dummy-value" />', True),
        (".cshrc", "setenv API_TOKEN dummy-value", True),
        (".fetchrc", 'header = "Authorization: Bearer dummy-value"', True),
        (".profile", "export KEY=dummy-value", True),
        *((name, "A=1", True) for name in (".env~", ".env copy", ".ENV", "#.env#", ".cookies", "first-hits.json")),
        (".environment", "A=1", False),
        (".build/main.py", "token = response.token", False),
        (".build/ci.yml", "token: ${{ secrets.TOKEN }}", False),
        (".scraperrc", "sort_by = price\nurl = http://shop.example:8080/", False),
    ],
)
def test_a_dotfile_or_a_tools_settings_are_private_by_what_they_hold(folder, name, text, private):
    write(folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    assert [is_private for _, is_private in walk(folder)] == [private]


async def test_a_private_path_is_shown_when_it_is_mounted_itself(project):
    shown = await readable(project, ".", ".env", "runs/old", ".aws", ".git/config")
    expected = {
        ".env",
        "innocent",
        "runs/old/manifest.json",
        "runs/old/history.json",
        ".aws/credentials",
        ".git/config",
    }
    assert shown == {f"./{name}" for name in (*PUBLIC, *expected)}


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
