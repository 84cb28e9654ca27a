"""All that bwrap is told about one sandbox."""

import os
import shutil
from functools import cache, lru_cache
from pathlib import Path

from fetchproof.benchmark.sandbox import programs
from fetchproof.benchmark.sandbox.addresses import Address
from fetchproof.benchmark.sandbox.certificates import BUNDLE, bundles, chromium_files
from fetchproof.benchmark.sandbox.mounts import entries, holds_a_run
from fetchproof.benchmark.sandbox.network import MACHINE, NAME_SERVER, PROXY, known_hosts
from fetchproof.benchmark.sandbox.room import DEFAULT_VARIABLES, Launch, Room
from fetchproof.benchmark.sandbox.scratch import new_folder, scratch
from fetchproof.benchmark.sandbox.view import View
from fetchproof.formats.trial import Isolation
from fetchproof.proxies import CA_FILES, CA_FOLDER

TEMPORARY_FOLDERS = ("/tmp", "/var/tmp")
_EXTRA_PROGRAMS = "/run/bin"
_USER_FOLDERS = tuple(map(Path, ("/usr/src", "/usr/app", "/usr/home", "/usr/local/src", "/usr/local/app")))
"""Where container images and some systems keep the user's own files, among the system's."""
_NAMESPACES = (
    *("--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--hostname", MACHINE),
    *("--cap-drop", "ALL", "--die-with-parent", "--new-session"),
    # bwrap's own first process would show its name and arguments in /proc/1.
    "--as-pid-1",
)


def lay_out(
    isolation: Isolation, launch: Launch, room: Room, host: str, routes: dict[Address, Address]
) -> tuple[list[str], dict[str, bytes]]:
    """The arguments, and the files to write into the sandbox, by path."""
    variables = DEFAULT_VARIABLES | {
        "PATH": programs.SYSTEM_PATH,
        "HOME": str(room.home),
        **dict.fromkeys(("USER", "LOGNAME"), "user"),
        **dict.fromkeys(CA_FILES, BUNDLE),
        **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), f"http://{PROXY}"),
        # `localhost` is for the subject's own servers, such as a browser's driver.
        **dict.fromkeys(("NO_PROXY", "no_proxy"), f"{host},localhost"),
    }
    files = {
        "/etc/hosts": "".join(f"{ip}\t{name}\n" for name, ip in known_hosts(host, routes).items()).encode(),
        "/etc/hostname": f"{MACHINE}\n".encode(),
        "/etc/resolv.conf": f"nameserver {NAME_SERVER}\n".encode(),
        "/etc/nsswitch.conf": b"passwd: files\ngroup: files\nhosts: files dns\n",
        "/etc/passwd": b"user:x:1000:1000::%b:/bin/sh\n" % bytes(room.home),
        "/etc/group": b"user:x:1000:\n",
    }
    mounts = [*map(Path, isolation.mounts), *launch.mounts]
    if Path("/tmp") in mounts:
        variables["TMPDIR"] = "/var/tmp"
    files = {path: data for path, data in files.items() if not any(map(Path(path).is_relative_to, mounts))}
    files |= {f"{room.home}/{name}": data for name, data in chromium_files().items()}
    if launch.allowed_hosts and (folders := os.environ.get(CA_FOLDER)):
        variables[CA_FOLDER] = folders
        mounts += [Path(folder) for folder in folders.split(os.pathsep) if Path(folder).is_absolute()]
    arguments = [*_NAMESPACES, "--proc", "/proc", "--dev", "/dev"]
    if os.geteuid() == 0:
        # These answer to root's user id, even without a capability.
        for path in ("/proc/sys", "/proc/sysrq-trigger"):
            arguments += ["--ro-bind-try", path, path]
    for folder in TEMPORARY_FOLDERS:
        arguments += ["--tmpfs", folder]
    for name, program in programs.stray_programs().items():
        mounts += programs.python_files(program) if name == "python3" else [program]
        arguments += ["--symlink", str(program), f"{_EXTRA_PROGRAMS}/{name}"]
        variables["PATH"] = f"{programs.SYSTEM_PATH}:{_EXTRA_PROGRAMS}"
    hidden = frozenset(path for path in (*map(Path, isolation.hidden), scratch().all_rooms) if path.exists())
    view, sealing = _view(tuple(mounts), hidden | _runs_beside(isolation))
    arguments += view
    trusted = bundles(tuple(os.environ.get(name, "") for name in CA_FILES) if launch.allowed_hosts else None)
    for inside, source in (*launch.placed.items(), *trusted.items()):
        arguments += ["--ro-bind", str(_under_a_plain_name(source.resolve())), str(inside)]
    arguments += ["--chdir", str(room.folder)]
    for writable in (room.folder, room.home):
        arguments += ["--bind", str(writable), str(writable)]
    arguments += sealing
    for name, value in {**variables, **launch.env}.items():
        arguments += ["--setenv", name, value]
    return arguments, files


@lru_cache(maxsize=16)
def _view(mounts: tuple[Path, ...], hidden: frozenset[Path]) -> tuple[list[str], list[str]]:
    view = View()
    view.show(programs.system_paths())
    view.cover(_USER_FOLDERS)
    shown = list(programs.with_interpreters(mounts))
    view.show(shown)
    view.cover(programs.own_files(shown) | hidden)
    (empty_file := scratch().folder / "empty").touch()
    return view.arguments(empty_file), view.sealing()


def _runs_beside(isolation: Isolation) -> set[Path]:
    """Looked for before each trial, since another run on the same sites may have begun next to this one."""
    mounts = {Path(mount).resolve() for mount in isolation.mounts}
    folders = [Path(run).parent for run in isolation.hidden[:1] if any(map(Path(run).is_relative_to, mounts))]
    return {Path(entry.path) for folder in folders for entry in entries(folder) if holds_a_run(entry.path)} - mounts


@cache
def _under_a_plain_name(source: Path) -> Path:
    """mountinfo shows where a mount comes from, so one whose path tells too much is linked or copied first."""
    if not programs.gives_away(str(source)):
        return source
    plain = new_folder() / "files"
    if source.is_dir():
        shutil.copytree(source, plain, symlinks=True, copy_function=link_or_copy)
    else:
        link_or_copy(source, plain)
    return plain


def link_or_copy(source: str | Path, target: str | Path) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
