"""Files on disk and in zip archives, told apart by what they hold."""

import filecmp
import os
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import quote

from fetchproof.errors import FetchproofError
from fetchproof.verification.evidence.limits import Refusal
from fetchproof.verification.evidence.streams import Reader, Stream, unpacked

GUARD_MARKER, GUARD_TRAFFIC = ".fetchproof-guard", "traffic.warc.gz"
GUARD_CLAIM, GUARD_EARLIER = "claim.txt", "earlier"


class File(ABC):
    name: str
    """What messages call it."""
    url: str

    @abstractmethod
    def open_stored(self) -> AbstractContextManager[IO[bytes]]: ...

    @abstractmethod
    def beside(self, name: str) -> "File | None":
        """The file of that name in this one's folder or below. A capture cannot point anywhere else."""

    @contextmanager
    def open(self) -> Iterator[Reader]:
        with self.blamed(), self.open_stored() as file, unpacked(file) as reader:
            yield reader

    def read_stored(self) -> bytes:
        with self.blamed(), self.open_stored() as file:
            return Reader(Stream(file)).read_document()

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this file's name on whatever goes wrong."""
        try:
            yield
        except Refusal as refusal:
            raise FetchproofError(f"the evidence {self.name} {refusal}") from refusal
        except OSError as error:
            raise FetchproofError(f"cannot read the evidence {self.name}: {error.strerror or error}") from error
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise FetchproofError(f"the evidence {self.name} is a cut-off or damaged zip; copy it again") from error


class DiskFile(File):
    def __init__(self, path: Path, copy: Path | None = None) -> None:
        self.name, self.url = str(path), path.resolve().as_uri()
        self._path = copy or path

    def open_stored(self) -> IO[bytes]:
        return self._path.open("rb")

    def beside(self, name: str) -> File | None:
        folder = self._path.parent.resolve()
        path = (folder / name).resolve()
        return DiskFile(path) if path.is_relative_to(folder) and path.is_file() else None


class ZipMember(File):
    def __init__(self, archive: zipfile.ZipFile, container: File, member: str) -> None:
        self.name, self.url = f"{container.name}/{member}", f"{container.url}/{quote(member)}"
        self._archive, self._container, self._member = archive, container, member

    def open_stored(self) -> IO[bytes]:
        try:
            return self._archive.open(self._member)
        except RuntimeError as error:
            raise Refusal("is encrypted, or packed in an unusual way; unzip it first") from error

    def beside(self, name: str) -> File | None:
        member = str(PurePosixPath(self._member).parent / name)
        return ZipMember(self._archive, self._container, member) if member in self._archive.NameToInfo else None


@contextmanager
def zip_members(file: File) -> Iterator[list[File]]:
    """What a zip holds. An office document is a zip too, and holds nothing."""
    with file.blamed(), file.open_stored() as stored, zipfile.ZipFile(stored) as archive:
        names = sorted(archive.namelist())
        if "[Content_Types].xml" in names or "META-INF/manifest.xml" in names:
            names = []
        elif "datapackage.json" in names and any(name.startswith("archive/") for name in names):
            # A WACZ's indexes and page lists would repeat its error pages as if they were saved files.
            names = [name for name in names if name.startswith("archive/")]
        guarded = {path.parent for path in map(PurePosixPath, names) if _is_guarded([path.name])}
        own = {folder / name for folder in guarded for name in (GUARD_CLAIM, GUARD_EARLIER)}
        yield [ZipMember(archive, file, name) for name in names if _is_shown(name, own)]


def _is_shown(member: str, own: set[PurePosixPath]) -> bool:
    path = PurePosixPath(member)
    return not member.endswith("/") and not any(map(_is_hidden, path.parts)) and own.isdisjoint([path, *path.parents])


def files_under(folder: Path) -> Iterator[Path]:
    """In a fixed order, following links once. The claim that `guard` keeps would support itself."""
    visited = set()
    for parent, folders, names in os.walk(folder, onerror=_refuse, followlinks=True):
        here = Path(parent)
        if here.resolve() in visited:
            folders.clear()
            continue
        visited.add(here.resolve())
        own = {GUARD_EARLIER, *_copies_of_claim(here, names)} if _is_guarded(names) else set()
        folders[:] = sorted(name for name in set(folders) - own if not _is_hidden(name))
        yield from (
            here / name for name in sorted(set(names) - own) if not _is_hidden(name) and (here / name).is_file()
        )


def _is_guarded(names: Collection[str]) -> bool:
    """Not by the marker alone: a copy or a CI artifact often lacks hidden files."""
    return GUARD_MARKER in names or GUARD_TRAFFIC in names


def _copies_of_claim(folder: Path, names: Collection[str]) -> list[str]:
    """The command may have written its claim file into guard's folder."""
    claim = folder / GUARD_CLAIM
    readable = [name for name in names if os.access(folder / name, os.R_OK)]
    return [name for name in readable if GUARD_CLAIM in readable and filecmp.cmp(claim, folder / name, shallow=False)]


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _refuse(error: OSError) -> None:
    raise FetchproofError(f"cannot read the evidence folder {error.filename}: {error.strerror}") from error
