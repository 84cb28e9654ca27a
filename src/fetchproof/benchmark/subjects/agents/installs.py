"""Finds a CLI wherever it was installed, and the few files that it needs in order to start."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import msgspec

from fetchproof.benchmark.sandbox.mounts import text_in
from fetchproof.benchmark.sandbox.room import Launch
from fetchproof.data_files import lines_of
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import Json

_FORWARDING = re.compile(r'"([^"\n]*node_modules/[^"\n]+)" +"\$@"')
_SYSTEM_FOLDERS = ("/usr", "/lib", "/lib64")


@dataclass(frozen=True)
class Install:
    argv: tuple[Path, ...]
    placed: Mapping[Path, Path] = field(default_factory=dict)
    """What a sandbox shows under a plain name, since the real path could name the user or this project."""
    mounts: tuple[Path, ...] = ()
    """What works only at its real path."""

    def launch(self, arguments: tuple[str, ...], *, isolated: bool) -> Launch:
        program = map(self._inside, self.argv) if isolated else self.argv
        return Launch((*map(str, program), *arguments), mounts=self.mounts, placed=self.placed)

    def _inside(self, path: Path) -> Path:
        for inside, real in self.placed.items():
            if path.is_relative_to(real):
                return inside / path.relative_to(real)
        return path


def find_install(name: str, package: str, chosen: str | None = None) -> Install:
    found = shutil.which(os.path.expanduser(chosen)) if chosen else next(_candidates(name), None)  # noqa: PTH111
    if found is None and chosen:
        raise FetchproofError(f"the option `program` names {chosen}, which is not a program; give its full path")
    if found is None:
        raise FetchproofError(
            f"{name} is not installed: run `npm install -g {package}`, or give its path as the option `program`"
        )
    link = Path(found).absolute()
    program = _behind_forwarder(link.resolve())
    head = text_in(program)
    if not head.startswith("#!"):
        return _native(name, program)
    if re.search(r"\bnode\b", head.partition("\n")[0]):
        return _node_script(name, program, _node_for(link))
    return Install((program,), mounts=(program,))


def _candidates(name: str) -> Iterator[str]:
    for folder in [*filter(None, os.environ.get("PATH", "").split(os.pathsep)), *_usual_folders()]:
        found = shutil.which(name, path=folder)
        # A version manager's shim works only with the user's own HOME.
        if found and Path(found).parent.name != "shims" and Path(found).resolve().name != "volta-shim":
            yield found


def _usual_folders() -> Iterator[str]:
    for line in lines_of(__package__, "install_folders.txt"):
        pattern = Path(os.path.expandvars(os.path.expanduser(line)))  # noqa: PTH111
        if pattern.is_absolute():
            with suppress(OSError):
                yield from sorted(map(str, Path("/").glob(str(pattern.relative_to("/")))), key=_numbers, reverse=True)


def _numbers(text: str) -> list[int]:
    return list(map(int, re.findall(r"[0-9]+", text)))


def _behind_forwarder(program: Path) -> Path:
    """pnpm, and Claude Code's local install, put a shell script in front of the package."""
    head = text_in(program)
    if re.match(r"#!.*sh\b", head) and (found := _FORWARDING.search(head)):
        target = Path(found[1].replace("$basedir", str(program.parent)))
        if target.is_absolute() and target.is_file():
            return target.resolve()
    return program


def _native(name: str, program: Path) -> Install:
    top = Path("/opt", name)
    for folder in program.parents[:2]:
        # Codex's installer keeps helpers beside the program, in a folder that this file marks.
        if (folder / f"{name}-package.json").is_file():
            return Install((program,), {top: folder})
    return Install((program,), {top / "bin" / name: program})


def _node_for(link: Path) -> Path:
    """The Node that it was installed with comes first: under nvm, that is not the system's."""
    own = [
        folder.parents[1] / "bin" for folder in link.resolve().parents if folder.parts[-2:] == ("lib", "node_modules")
    ]
    node = shutil.which("node", path=os.pathsep.join(map(str, own))) or next(_candidates("node"), None)
    if node is None:
        raise FetchproofError(f"{link} needs Node.js, which is not installed; install it, or put it on PATH")
    return Path(node).resolve()


def _node_script(name: str, script: Path, node: Path) -> Install:
    modules = Path("/opt", name, "node_modules")
    root = next((folder for folder in script.parents if _provides(folder, script)), None)
    placed = {modules / package: folder for package, folder in _packages(root).items()} if root else {}
    mounts = () if root else (script,)
    if _in_system(node):
        return Install((node, script), placed, mounts)
    if libraries := _own_libraries(node):
        return Install((node, script), placed, (*mounts, node, *libraries))
    return Install((node, script), {**placed, Path("/opt/node/bin/node"): node}, mounts)


def _manifest(folder: Path) -> Json:
    try:
        return msgspec.json.decode((folder / "package.json").read_bytes(), type=dict)
    except (OSError, msgspec.DecodeError):
        return {}


def _provides(folder: Path, script: Path) -> bool:
    programs = _manifest(folder).get("bin") or {}
    return any(
        (folder / path).resolve() == script for path in ([programs] if isinstance(programs, str) else programs.values())
    )


def _packages(root: Path) -> dict[str, Path]:
    """A package and those that it needs from outside its own folder, by name. Its neighbours stay hidden."""
    outermost = {_manifest(root).get("name", root.name): root}
    seen, ahead = {root}, [root]
    while ahead:
        folder = ahead.pop()
        manifest = _manifest(folder)
        for name in [*manifest.get("dependencies", ()), *manifest.get("optionalDependencies", ())]:
            places = (parent / "node_modules" / name for parent in (folder, *folder.parents))
            found = next((place.resolve() for place in places if (place / "package.json").is_file()), None)
            if found and found not in seen:
                seen.add(found)
                ahead.append(found)
                if not any(found.is_relative_to(shown) for shown in outermost.values()):
                    outermost.setdefault(name, found)
    return outermost


def _in_system(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in _SYSTEM_FOLDERS)


@cache
def _own_libraries(program: Path) -> tuple[Path, ...]:
    """Node from conda or Homebrew links to libraries beside it."""
    try:
        listing = subprocess.run(["ldd", program], capture_output=True, text=True, env={"PATH": os.defpath}).stdout
    except OSError:
        return ()
    libraries = map(Path, re.findall(r"(?:^\s*|=> )(/.*) \(0x", listing, re.MULTILINE))
    return tuple(library for library in libraries if not _in_system(library))
