"""All that bwrap is told about one sandbox."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from fetchproof.benchmark.sandbox import programs
from fetchproof.benchmark.sandbox.addresses import Address
from fetchproof.benchmark.sandbox.folders import Folders
from fetchproof.benchmark.sandbox.giveaways import gives_away
from fetchproof.benchmark.sandbox.network import MACHINE, NAME_SERVER, PROXY, known_hosts
from fetchproof.benchmark.sandbox.room import Launch
from fetchproof.benchmark.sandbox.variables import isolated_variables
from fetchproof.benchmark.sandbox.view import View
from fetchproof.benchmark.sandbox.watchdog import watchdog
from fetchproof.formats.trial import Isolation
from fetchproof.proxies import CA_FILES, CA_FOLDER

_EXTRA_PROGRAMS = "/run/bin"
_USER_FOLDERS = tuple(map(Path, ("/usr/src", "/usr/app", "/usr/home", "/usr/local/src", "/usr/local/app")))
"""Where container images and some systems keep the user's own files, among the system's."""
_NAMESPACES = (
    *("--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--hostname", MACHINE),
    *("--cap-drop", "ALL", "--die-with-parent", "--new-session"),
    # bwrap's own first process would show its name and arguments in /proc/1.
    "--as-pid-1",
)


@dataclass(frozen=True)
class Layout:
    arguments: list[str]
    files: dict[str, bytes]
    """Written into the sandbox, by path."""


def lay_out(isolation: Isolation, launch: Launch, room: Folders, host: str, routes: dict[Address, Address]) -> Layout:
    variables = isolated_variables(programs.SYSTEM_PATH, f"http://{PROXY}", host) | {"HOME": str(room.home)}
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
    if launch.allowed_hosts:
        for number, (name, bundle) in enumerate(_ca_bundles(os.environ).items()):
            variables[name] = path = f"/run/certs/{number}.pem"
            files[path] = bundle
        if folders := os.environ.get(CA_FOLDER):
            variables[CA_FOLDER] = folders
            mounts += [Path(folder) for folder in folders.split(os.pathsep) if Path(folder).is_absolute()]
    arguments = [*_NAMESPACES, "--proc", "/proc", "--dev", "/dev"]
    if os.geteuid() == 0:
        # These answer to root's user id, even without a capability.
        for path in ("/proc/sys", "/proc/sysrq-trigger"):
            arguments += ["--ro-bind-try", path, path]
    for folder in ("/tmp", "/var/tmp"):
        arguments += ["--tmpfs", folder]
    for name, program in programs.stray_programs().items():
        mounts += programs.python_files(program) if name == "python3" else [program]
        arguments += ["--symlink", str(program), f"{_EXTRA_PROGRAMS}/{name}"]
        variables["PATH"] = f"{programs.SYSTEM_PATH}:{_EXTRA_PROGRAMS}"
    hidden = frozenset(path for path in (*map(Path, isolation.hidden), watchdog().all_rooms) if path.exists())
    arguments += _view(tuple(mounts), hidden)
    for inside, source in launch.placed.items():
        arguments += ["--ro-bind", str(_under_a_plain_name(source.resolve())), str(inside)]
    arguments += ["--chdir", str(room.folder)]
    for writable in (room.folder, room.home):
        arguments += ["--bind", str(writable), str(writable)]
    for name, value in {**variables, **launch.env}.items():
        arguments += ["--setenv", name, value]
    return Layout(arguments, {path: data for path, data in files.items() if not _is_mounted(path, mounts)})


@lru_cache(maxsize=16)
def _view(mounts: tuple[Path, ...], hidden: frozenset[Path]) -> tuple[str, ...]:
    view = View()
    view.show(programs.system_paths())
    view.cover(_USER_FOLDERS)
    shown = list(programs.with_interpreters(mounts))
    view.show(shown)
    view.cover(programs.own_files(shown) | hidden)
    return tuple(view.arguments())


@cache
def _under_a_plain_name(source: Path) -> Path:
    """mountinfo shows where a mount comes from, so one whose path tells too much is linked or copied first."""
    if not gives_away(str(source)):
        return source
    plain = Path(tempfile.mkdtemp(prefix="", dir=watchdog().folder)) / "files"
    if source.is_dir():
        shutil.copytree(source, plain, symlinks=True, copy_function=_link_or_copy)
    else:
        _link_or_copy(source, plain)
    return plain


def _link_or_copy(source: str | Path, target: str | Path) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def _is_mounted(path: str, mounts: list[Path]) -> bool:
    return any(Path(path).is_relative_to(mount) for mount in mounts)


def _ca_bundles(user: Mapping[str, str]) -> dict[str, bytes]:
    """Copies, since the path of the user's bundle may tell too much."""
    paths = {name: Path(user[name]) for name in CA_FILES if user.get(name)}
    return {name: path.read_bytes() for name, path in paths.items() if os.access(path, os.R_OK) and path.is_file()}
