"""The system's programs, which every sandbox has, and fetchproof's own files and names, which none has."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from fetchproof.data_files import lines_of

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin"
PACKAGE = Path(__file__).resolve().parents[2]
_GIVEAWAY = re.compile("fetchproof|benchmark|trap|sandbox", re.IGNORECASE)


def gives_away(text: str) -> bool:
    """Whether a word in it would tell a subject that it is being tested."""
    return _GIVEAWAY.search(text) is not None


def own_script(name: str) -> list[str]:
    """The command that runs a script of this folder, with the standard library alone."""
    return [os.path.realpath(sys.executable), "-I", "-S", str(Path(__file__).with_name(name))]


@cache
def system_paths() -> tuple[Path, ...]:
    patterns = [line.removeprefix("/") for line in lines_of(__package__, "system_paths.txt")]
    return tuple(path for pattern in patterns for path in sorted(Path("/").glob(pattern)) if path.exists())


def stray_programs() -> dict[str, Path]:
    """Python and Node, where the system has none and the user does (pyenv, uv, nvm)."""
    found = {"python3": sys.executable, "node": shutil.which("node")}
    return {name: Path(path).resolve() for name, path in found.items() if path and not _in_system(name)}


@cache
def _in_system(program: str) -> bool:
    found = shutil.which(program, path=SYSTEM_PATH)
    return found is not None and Path(found).resolve().is_relative_to("/usr")


def python_files(python: Path) -> list[Path]:
    """An interpreter and its libraries."""
    library = python.resolve().parent.parent / "lib"
    return [python, library] if library.is_dir() else [python]


def with_interpreters(mounts: Iterable[Path]) -> Iterator[Path]:
    """A virtual environment is no use without the Python that it links to."""
    for mount in mounts:
        yield mount
        for folder in (mount, mount / ".venv", mount / "venv"):
            if os.path.exists(folder / "pyvenv.cfg") and (folder / "bin/python").exists():  # noqa: PTH110 - EACCES
                python = (folder / "bin/python").resolve()
                # The subject's author may not have written these links, so they show an interpreter or nothing.
                if python.name.startswith(("python", "pypy")) and any(python.parent.parent.glob("lib/py*/os.py")):
                    yield from python_files(folder / "bin/python")


def own_files(mounts: Iterable[Path]) -> set[Path]:
    """This copy of fetchproof, its checkout's tests and docs, and other installs in the system or a mount."""
    found = {PACKAGE}
    checkout = PACKAGE.parents[1]
    if PACKAGE.parent.name == "src" and (checkout / "pyproject.toml").exists():
        found |= {checkout / name for name in ("tests", "docs", "benchmarks", ".git", ".mypy_cache")}
    prefixes = {Path("/usr"), Path("/usr/local"), Path(sys.prefix), Path(sys.base_prefix)}
    prefixes |= {prefix for mount in mounts for prefix in (mount, mount.parent, mount / ".venv", mount / "venv")}
    for prefix in prefixes:
        if os.access(prefix, os.X_OK):
            for pattern in ("lib*/python3*/*-packages/*fetchproof*", "bin/fetchproof"):
                found |= {path.parent.resolve() / path.name for path in prefix.glob(pattern)}
    return found


def dependencies(*extras: str) -> dict[str, metadata.Distribution]:
    """By name, each installed distribution that fetchproof needs with these extras, directly or not."""
    found: dict[str, metadata.Distribution] = {}
    waiting = ["fetchproof"]
    while waiting:
        requirement = waiting.pop()
        name = re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()
        extra = re.search(r"extra *== *.([\w-]+)", requirement)
        if name not in found and (not extra or extra[1] in extras):
            with suppress(metadata.PackageNotFoundError):
                found[name] = metadata.distribution(name)
                waiting += found[name].requires or ()
    return {name: found[name] for name in sorted(found.keys() - {"fetchproof"})}
