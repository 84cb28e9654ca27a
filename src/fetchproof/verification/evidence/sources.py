"""All the evidence that a user names, as one stream of documents."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from fetchproof.errors import FetchproofError
from fetchproof.formats.document import Document
from fetchproof.text import StrPath, decode_text
from fetchproof.verification.evidence.documents import read_document
from fetchproof.verification.evidence.exchange import NOT_TEXT, OTHER_SITE, Exchange, LeftOut
from fetchproof.verification.evidence.files import DiskFile, File, ZipMember, files_under, zip_members
from fetchproof.verification.evidence.har import is_har, read_har
from fetchproof.verification.evidence.hosts import Sites
from fetchproof.verification.evidence.limits import Refusal, cut_off
from fetchproof.verification.evidence.media import is_binary, type_by_name
from fetchproof.verification.evidence.streams import Reader
from fetchproof.verification.evidence.tally import Tally
from fetchproof.verification.evidence.warc import Warc, is_warc

_THE_CLAIM = "the claim's own file"
_OWN_RESULT = "fetchproof's own results, which repeat a claim"
_RESULT_START = re.compile(
    r'\s*\{\s*"format":\s*\d+,\s*"ok":\s*(?:true|false),\s*"faults":|<!doctype html>.*?· fetchproof</title>', re.S
)
_RESULT_START_BYTES = 2048
_ZIP_MAGIC = b"PK\x03\x04"


class Evidence:
    """Pages, folders, HAR and WARC files. Each pass reads them afresh and holds one document at a time.

    `sites` names the hosts that count in captures; a saved page has no host, and always counts. `exclude` names
    files that are never evidence, such as the claim.
    """

    def __init__(
        self, paths: StrPath | Iterable[StrPath], sites: Iterable[str] = (), exclude: Iterable[StrPath] = ()
    ) -> None:
        self._paths = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        self._sites = Sites(sites)
        self._excluded = {DiskFile(Path(path)).url for path in exclude}
        self._copies: dict[Path, Path] = {}
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self.notes: tuple[str, ...] = ()
        """What the last whole pass left out, and why."""
        for path in self._paths:
            if not path.exists():
                raise FetchproofError(f"the evidence {path} does not exist; give a saved page, a folder, HAR or WARC")

    def __iter__(self) -> Iterator[Document]:
        reading = _Pass(self._sites, self._excluded)
        found = False
        for document in reading.documents(list(self._files())):
            found = True
            yield document
        if not found and not reading.captures and set(reading.left_out.counts) == {NOT_TEXT}:
            names = ", ".join(map(str, self._paths[:3]))
            raise FetchproofError(f"the evidence {names} holds no text; give HTML, Markdown, JSON, XML, HAR or WARC")
        self.notes = reading.left_out.lines("Left out") + reading.flawed.lines("Read")

    def _files(self) -> Iterator[File]:
        for path in self._paths:
            if path.is_dir():
                yield from map(DiskFile, files_under(path))
            else:
                yield DiskFile(path, None if path.is_file() else self._copy_of(path))

    def _copy_of(self, pipe: Path) -> Path:
        """A pipe can be read only once."""
        if (pipe.is_char_device() or pipe.is_block_device()) and pipe != Path(os.devnull):
            raise FetchproofError(f"the evidence {pipe} is a device or a terminal; give a file, a folder or a pipe")
        if pipe not in self._copies:
            self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="fetchproof-")
            copy = self._copies[pipe] = Path(self._scratch.name, str(len(self._copies)))
            with DiskFile(pipe).blamed(), pipe.open("rb") as source, copy.open("wb") as target:
                shutil.copyfileobj(source, target)
        return self._copies[pipe]


class _Pass:
    def __init__(self, sites: Sites, excluded: set[str]) -> None:
        self._sites, self._excluded = sites, excluded
        self._done: set[str] = set()
        self.left_out, self.flawed = Tally(), Tally()
        self.captures = 0

    def documents(self, files: list[File]) -> Iterator[Document]:
        """Captures come first: a HAR's side file may hold an error page, and must not pass for a saved one."""
        pages = []
        for file in self._unread(files):
            with file.open() as reader:
                head = reader.head
                is_zip = head.startswith(_ZIP_MAGIC) and not isinstance(file, ZipMember)
                is_capture = is_warc(head) or is_har(head, file.name)
                # An only page has no capture to wait for, so it is not opened and unpacked a second time.
                only_page = _saved_page(file, reader) if len(files) == 1 and not (is_zip or is_capture) else None
            if only_page is not None:
                yield from self._admit(file, [only_page])
            elif is_zip:
                yield from self._read_zip(file)
            elif is_capture:
                self.captures += 1
                yield from self._admit(file, self._read_warc(file) if is_warc(head) else self._read_har(file))
            else:
                pages.append(file)
                continue
            self._done.add(file.url)
        for file in self._unread(pages):
            self._done.add(file.url)
            with file.open() as reader:
                page = _saved_page(file, reader)
            yield from self._admit(file, [page])

    def _unread(self, files: list[File]) -> Iterator[File]:
        for file in files:
            if file.url in self._excluded:
                self.left_out.add(LeftOut(_THE_CLAIM, file.name))
            elif file.url not in self._done:
                yield file

    def _admit(self, file: File, items: Iterable[Exchange | LeftOut]) -> Iterator[Document]:
        for item in items:
            is_saved = isinstance(item, Exchange) and item.url == file.url
            if isinstance(item, Exchange) and not is_saved and item.url not in self._sites:
                item = LeftOut(OTHER_SITE, item.url)
            try:
                read = read_document(item) if isinstance(item, Exchange) else item
            except Refusal as refusal:
                holds = f"holds {item.url}, which " if isinstance(item, Exchange) and not is_saved else ""
                raise FetchproofError(f"the evidence {file.name} {holds}{refusal}") from refusal
            if isinstance(read, LeftOut):
                self.left_out.add(read)
                continue
            document, flaw = read
            if flaw:
                self.flawed.add(LeftOut(flaw, document.url))
            yield document

    def _read_zip(self, file: File) -> Iterator[Document]:
        with zip_members(file) as members:
            if not members:
                self.left_out.add(LeftOut(NOT_TEXT, file.url))
            yield from self.documents(members)

    def _read_warc(self, file: File) -> Iterator[Exchange | LeftOut]:
        warc = Warc()
        with file.open() as reader:
            yield from warc.read(reader)
        if warc.has_revisits:
            with file.open() as reader:
                yield from warc.read_revisits(reader)

    def _read_har(self, file: File) -> Iterator[Exchange | LeftOut]:
        def sidecar(name: str) -> bytes | None:
            if not (found := file.beside(name)):
                return None
            self._done.add(found.url)
            return found.read_stored()

        with file.open() as reader:
            yield from read_har(reader, sidecar)


def _saved_page(file: File, reader: Reader) -> Exchange | LeftOut:
    is_named_a_capture = file.name.lower().removesuffix(".gz").endswith((".warc", ".har"))
    if is_named_a_capture and b"WARC/1.".startswith(reader.head.strip()):
        raise cut_off("before its first record")
    # A run of zeros is no known kind of file, and is what a bomb is made of: the size limit gets to see it.
    if is_binary(reader.head) and reader.head.strip(b"\0"):
        return LeftOut(NOT_TEXT, file.url)
    if _RESULT_START.match(decode_text(reader.head[:_RESULT_START_BYTES], "ignore")):
        return LeftOut(_OWN_RESULT, file.url)
    return Exchange(url=file.url, body=reader.read_document(), headers={"content-type": type_by_name(file.name)})
