"""Files on disk and in zip archives, unpacked on the way where they are gzipped."""

import gzip
import os
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, cast
from urllib.parse import quote

from fetchproof.errors import FetchproofError
from fetchproof.text import MEBIBYTE
from fetchproof.verification.evidence.codings import GZIP_MAGIC
from fetchproof.verification.evidence.limits import MAX_DOCUMENT_BYTES, Refusal, cut_off

GUARD_MARKER, GUARD_TRAFFIC = ".fetchproof-guard", "traffic.warc.gz"
GUARD_CLAIM, GUARD_EARLIER, REDACTED = "claim.txt", "earlier", "REDACTED"
_HIDDEN = (".", "~$", "__MACOSX", "Thumbs.db")


class File(NamedTuple):
    name: str
    """What messages call it."""
    url: str
    path: Path
    """Where it is on disk, or else the zip that holds it."""
    member: zipfile.Path | None = None

    @contextmanager
    def open(self, *, unpack: bool = True) -> Iterator[IO[bytes]]:
        """Whatever goes wrong in the block gets this file's name."""
        try:
            with (self.member or self.path).open("rb") as stored:
                # Twice, since a download of a gzipped file is sometimes gzipped again.
                yield _unzipped(_unzipped(stored)) if unpack else stored
        except Refusal as refusal:
            raise FetchproofError(f"the evidence {self.name} {refusal}") from refusal
        except EOFError as error:
            raise FetchproofError(f"the evidence {self.name} {cut_off('inside its compressed data')}") from error
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error) as error:
            raise FetchproofError(f"the evidence {self.name} is cut off or damaged ({error}); copy it again") from error
        except (OSError, RuntimeError) as error:  # zipfile's word for a password or an unknown compression.
            raise FetchproofError(
                f"cannot read the evidence {self.name}: {getattr(error, 'strerror', None) or error}"
            ) from error

    def read(self, size: int | None = None, *, unpack: bool = True) -> bytes:
        with self.open(unpack=unpack) as stream:
            return read_document(stream) if size is None else stream.read(size)

    def beside(self, name: str) -> "File | None":
        """The file of that name in this one's folder or below. A capture cannot point anywhere else."""
        if self.member:
            member = zipfile.Path(self.member.root, posixpath.join(posixpath.dirname(self.member.at), name))
            url = f"{posixpath.dirname(self.url)}/{quote(name)}"
            return File(name, url, self.path, member) if member.is_file() else None
        folder = self.path.parent.resolve()
        path = (folder / name).resolve()
        return disk_file(path) if path.is_relative_to(folder) and path.is_file() else None


def read_document(stream: IO[bytes]) -> bytes:
    """To its end, or past the limit. In steps, since allocating the limit takes half as long as unpacking a page."""
    steps = iter(lambda: stream.read(MEBIBYTE), b"")
    return b"".join(islice(steps, MAX_DOCUMENT_BYTES // MEBIBYTE + 1))


def disk_file(path: Path) -> File:
    return File(str(path), path.resolve().as_uri(), path)


@contextmanager
def zip_members(file: File) -> Iterator[list[File]]:
    with file.open() as stored, zipfile.ZipFile(stored) as archive:
        root, names = zipfile.Path(archive), sorted(name for name in archive.namelist() if not name.endswith("/"))
        if "datapackage.json" in names and any(name.startswith("archive/") for name in names):
            # A WACZ's indexes and page lists would repeat its error pages as if they were saved files.
            names = [name for name in names if name.startswith("archive/")]
        files = {
            name: File(f"{file.name}/{name}", f"{file.url}/{quote(name)}", file.path, root / name) for name in names
        }
        yield _evidence_among(files)


def files_under(folder: Path) -> list[File]:
    """In a fixed order, following links once."""
    visited: set[Path] = set()
    files: dict[str, File] = {}
    for parent, folders, names in os.walk(folder, onerror=_refuse, followlinks=True):
        here = Path(parent)
        is_new = here.resolve() not in visited
        visited.add(here.resolve())
        folders[:] = sorted(name for name in folders if is_new and not name.startswith(_HIDDEN))
        paths = [here / name for name in sorted(names) if is_new and (here / name).is_file()]
        files |= {path.relative_to(folder).as_posix(): disk_file(path) for path in paths}
    return _evidence_among(files)


def _evidence_among(named: dict[str, File]) -> list[File]:
    """Without hidden files, and without the claims in a folder of guard's, which would support themselves."""
    files = {PurePosixPath(name): file for name, file in named.items()}
    # Not by the marker alone: a copy or a CI artifact often lacks hidden files.
    guarded = {path.parent for path in files if path.name in (GUARD_MARKER, GUARD_TRAFFIC)}
    own = {folder / GUARD_EARLIER for folder in guarded}
    for path in files:
        if path.parent in guarded and (claim := files.get(path.with_name(GUARD_CLAIM))):
            start, mark, _ = claim.read().partition(REDACTED.encode())
            if path.name != GUARD_TRAFFIC and files[path].read(len(start) + (not mark)) == start:
                own.add(path)
    return [
        file
        for path, file in files.items()
        if own.isdisjoint([path, *path.parents]) and not any(part.startswith(_HIDDEN) for part in path.parts)
    ]


def _unzipped(stream: IO[bytes]) -> IO[bytes]:
    is_packed = stream.read(len(GZIP_MAGIC)) == GZIP_MAGIC
    stream.seek(0)
    return cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb")) if is_packed else stream


def _refuse(error: OSError) -> None:
    raise FetchproofError(f"cannot read the evidence folder {error.filename}: {error.strerror}") from error
