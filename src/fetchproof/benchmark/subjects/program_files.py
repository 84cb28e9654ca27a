"""Finds and hashes the files that a subject's programs run, so that two versions of a scraper can be told apart."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path

from fetchproof.benchmark.sandbox.mounts import LIBRARY_FOLDERS, entries, is_private, text_in, walk
from fetchproof.benchmark.subjects.shell_line import INTERPRETER
from fetchproof.data_files import toml_file
from fetchproof.text import without_surrogates

_CODE, _SETTINGS = (tuple(toml_file(__package__, "program_files.toml")[kind]) for kind in ("code", "settings"))
_IMPORT = re.compile(
    r"(?m)(?:(?:^|;)[ \t]*(?:import|from|source|\.|use|require\w*|include\w*) "
    r"|\b(?:require|import|import_module)\(|\} ?from | -m )(.*)"
)
_SETS_A_FOLDER = re.compile(r"(?:sys\.path|PYTHONPATH|NODE_PATH|\bcd )(.*)")
_OUTPUT = re.compile(r""">\s*('[^']*'|"[^"]*"|[^\s;&|)'"]+)""")
_WORD = re.compile(r"[\w-]+")
_PATH = re.compile(r"[\w./-]+")
_QUOTED_NAME = re.compile(r"""(?<=["'`/*}])[\w.-]+(?=["'`/])""")
_ROOT = Path("/")
_SYSTEM_FOLDERS = frozenset(map(Path, ("/usr/bin", "/usr/sbin", "/bin", "/sbin", "/etc")))


def hash_programs(arguments: Sequence[str], mounts: Iterable[str]) -> dict[str, str]:
    """By path: what the arguments name, what that imports or starts, and the code and settings under mounts."""
    outputs = {target.strip("'\"") for argument in arguments for target in _OUTPUT.findall(argument)}
    arguments = [_OUTPUT.sub("", argument) for argument in arguments]
    line, words = " ".join(arguments), set(_words(arguments)) - outputs
    paths = {Path(word) for word in words if word.startswith("/")}
    named, shown = ({Path(os.path.realpath(path)) for path in each} for each in (paths, mounts))
    mounted = {path for mount in shown for path in _files_in(mount)}
    scripts, places = set(filter(_is_code, named)), set(filter(os.path.isdir, named)) - {_ROOT}
    folders = {path.parent for path in scripts} | places
    installs = {folder for path in paths for folder in _import_path(path)}
    # What may name a script or a module after `cd FOLDER` or `PYTHONPATH=FOLDER`, or in a virtual environment.
    modules = {name[1] for word in words if (name := re.match(r"(?:\./)?(\w[\w-]*)\S*\Z", word))}
    near = mounted | named | _reached(scripts, folders | installs, modules if places or installs else set())
    near |= {Path(entry.path) for folder in folders for entry in entries(folder) if _is_setting(entry.name)}
    code = set(filter(_is_code, near))
    texts = [line, *(text_in(path) for path in code if not _library_of(path))]
    quoted = {name for text in texts for name in _QUOTED_NAME.findall(text)}
    settings = {
        path
        for path in near
        if _is_setting(path.name)
        and not _library_of(path)
        and (
            {path.name, path.stem, path.suffix} & quoted
            or (path.parent.name in quoted and path.parent not in shown | folders)
            or path.name in line
        )
    }
    found = code | settings | shown | (named & mounted)
    return _folded(path for path in found if os.access(path, os.R_OK) and path.is_file())


def hash_of(parts: Mapping[str, str]) -> str:
    """One hash for many, each under its name."""
    return sha256(os.fsencode("".join(f"{parts[name]}  {name}\n" for name in sorted(parts)))).hexdigest()


def _words(arguments: Iterable[str]) -> Iterator[str]:
    """Also those within a shell line, an assignment or a list of paths."""
    for argument in arguments:
        yield from re.split("[=:]", argument)
        with suppress(ValueError):
            lexer = shlex.shlex(argument, posix=True, punctuation_chars=True)
            lexer.whitespace_split = True
            yield from _words([word for word in lexer if word != argument])


def _import_path(program: Path) -> Iterator[Path]:
    """For a program in a virtual environment: its installed packages, and the folders of its editable installs."""
    if os.access(program.parent.parent / "pyvenv.cfg", os.R_OK):
        for packages in program.parent.parent.resolve().glob("lib/*/site-packages"):
            yield packages
            lines = (line for file in packages.glob("*.pth") for line in text_in(file).splitlines())
            yield from (Path(line) for line in lines if line.startswith("/"))


def _reached(scripts: set[Path], folders: set[Path], modules: set[str]) -> set[Path]:
    """Each module or package in these folders that a script imports, and each script that it names, and so on."""
    found, new, walked = set(scripts), scripts, set[Path]()
    while True:
        files = set()
        for script in new:
            text = text_in(script)
            modules = modules | {name for line in _IMPORT.findall(text) for name in _WORD.findall(line)}
            elsewhere = _paths_in(" ".join(_SETS_A_FOLDER.findall(text)), script)
            folders = folders | {script.parent, *filter(os.path.isdir, elsewhere)}
            files |= set(filter(_is_code, _paths_in(text, script)))
        # `import sys` does not mean /sys.
        beside = {Path(entry.path) for folder in folders for entry in entries(folder)} - walked
        wanted = {path for path in beside if path.stem in modules and (path.parent != _ROOT or path.suffix)}
        walked |= wanted
        files = (files | {file for path in wanted if not is_private(path) for file in _files_in(path)}) - found
        found |= files
        if not (new := {path for path in files if _is_code(path) and not _library_of(path)}):
            return found


def _paths_in(text: str, script: Path) -> set[Path]:
    """Each may be whole, or start from the script's folder, as in "$HERE/main.py". JavaScript leaves the suffix out."""
    words = {word for word in _PATH.findall(text) if "/" in word or word.lower().endswith(_CODE)}
    paths = {start + word + end for word in words for start in ("", f"{script.parent}/") for end in ("", script.suffix)}
    return {Path(os.path.realpath(path)) for path in paths if path.startswith("/") and os.access(path, os.R_OK)}


def _files_in(path: Path) -> list[Path]:
    return [path, *(Path(entry.path) for entry, private in walk(path) if not private)]


def _is_code(path: Path) -> bool:
    """Not an interpreter, whose hash would pass for that of a scraper which it finds by itself."""
    if path.parent in _SYSTEM_FOLDERS or INTERPRETER.fullmatch(path.name):
        return False
    is_program = path.name.lower().endswith(_CODE) or (not path.suffix and os.access(path, os.X_OK))
    return is_program and os.path.isfile(path)  # noqa: PTH113 - Path's raises where it may not look


def _is_setting(name: str) -> bool:
    return name.lower().endswith(_SETTINGS)


def _library_of(path: Path) -> str | None:
    depth = next((depth for depth, part in enumerate(path.parts, 1) if part in LIBRARY_FOLDERS), None)
    return os.path.join(*path.parts[:depth]) if depth else None  # noqa: PTH118 - Path is slower


def _folded(paths: Iterable[Path]) -> dict[str, str]:
    """A folder of installed packages gets one entry. A short secret could be guessed from its hash, so it gets none."""
    groups: dict[str, dict[str, str]] = {}
    for path in paths:
        if (library := _library_of(path)) or not is_private(path):
            with path.open("rb") as file:
                groups.setdefault(library or str(path), {})[str(path)] = file_digest(file, "sha256").hexdigest()
    return {without_surrogates(name): group.get(name) or hash_of(group) for name, group in sorted(groups.items())}
