"""Which of the machine's files a sandbox shows, as arguments for bwrap."""

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from fetchproof.benchmark.sandbox.programs import gives_away

_MOST_LINKS = 40
_MOST_NEIGHBOURS = 1000


class View:
    """Paths that are shown, and paths within them that are covered. The deepest entry decides."""

    def __init__(self) -> None:
        self._shown: set[Path] = set()
        self._covered: set[Path] = set()
        self._links: dict[Path, str] = {}

    def show(self, paths: Iterable[Path]) -> None:
        """Show each at its real place, with the symbolic links that lead there."""
        for path in paths:
            real = self._follow(path)
            self._covered.discard(real)
            self._shown.add(real)

    def cover(self, paths: Iterable[Path]) -> None:
        """Put an empty folder or file over each that would be seen. One whose name tells too much vanishes."""
        paths = {path for path in paths if os.path.lexists(path)}
        self._shown -= paths
        for path in sorted(paths, key=_depth):
            if not self._sees(path):
                continue
            if not path.is_symlink() and not gives_away(path.name):
                self._covered.add(path)
            else:
                self._leave_out(path, paths)

    def arguments(self, empty_file: Path) -> list[str]:
        arguments = []
        for path in sorted(self._shown | self._covered, key=_depth):
            if path in self._covered:
                arguments += ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", str(empty_file), str(path)]
            elif not self._sees(path.parent):
                arguments += ["--ro-bind-try", str(path), str(path)]
        for path, target in self._links.items():
            if not self._sees(path):
                arguments += ["--symlink", target, str(path)]
        return arguments

    def sealing(self) -> list[str]:
        """Makes the covers read-only, once all that lies within them is in place."""
        return [part for path in sorted(self._covered) if path.is_dir() for part in ("--remount-ro", str(path))]

    def _sees(self, path: Path) -> bool:
        for place in (path, *path.parents):
            if place in self._covered or place in self._shown:
                return place in self._shown
        return False

    def _leave_out(self, path: Path, unwanted: Collection[Path]) -> None:
        """A mount over it would leave its name in listings and in mountinfo, so build its folder again without it."""
        neighbours = None
        with suppress(OSError):
            neighbours = [entry for entry in path.parent.iterdir() if entry not in unwanted]
        if neighbours is None or len(neighbours) > _MOST_NEIGHBOURS:
            self._covered.add(path.resolve())
            return
        self._shown.discard(path.parent)
        self._covered.add(path.parent)
        for entry in neighbours:
            if entry.is_symlink():
                self._links[entry] = str(entry.readlink())
            elif entry not in self._covered:
                self._shown.add(entry)

    def _follow(self, path: Path) -> Path:
        real, ahead, links = Path("/"), list(reversed(path.absolute().parts)), 0
        while ahead:
            part = ahead.pop()
            step = real.parent if part == ".." else real / part
            if links < _MOST_LINKS and step.is_symlink():
                links += 1
                self._links[step] = target = str(step.readlink())
                ahead += reversed(Path(target).parts)
            else:
                real = step
        return real


def _depth(path: Path) -> tuple[int, str]:
    return len(path.parts), str(path)
