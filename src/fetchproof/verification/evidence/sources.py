"""All the evidence that a user names, as one stream of documents."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from fetchproof.errors import FetchproofError
from fetchproof.formats.verification import Verification
from fetchproof.text import StrPath
from fetchproof.verification.evidence import media
from fetchproof.verification.evidence.document import Document
from fetchproof.verification.evidence.documents import Flaw, read_exchange
from fetchproof.verification.evidence.exchange import NOT_TEXT, Exchange, LeftOut, Tally
from fetchproof.verification.evidence.files import File, disk_file, files_under, read_document, zip_members
from fetchproof.verification.evidence.hosts import Sites
from fetchproof.verification.evidence.limits import Refusal, cut_off
from fetchproof.verification.evidence.ranges import with_ranges_joined
from fetchproof.verification.evidence.warc import Warcs
from fetchproof.verification.evidence.warc_records import is_warc

_THE_CLAIM = "the claim's own file"
_OWN_RESULT = "fetchproof's own results, which repeat a claim"
_RESULT_START = re.compile(
    r'\s*\{\s*"format":\s*\d+,\s*"ok":\s*(?:true|false),\s*"faults":|<!doctype html>.*?· fetchproof</title>', re.S
)


class Evidence:
    """Pages, documents, folders and captures, read one document at a time.

    `sites` names the hosts that count in captures; a saved page has no host, and always counts. `exclude` names
    files that are never evidence, such as the claim.
    """

    def __init__(
        self, paths: StrPath | Iterable[StrPath], sites: Iterable[str] = (), exclude: Iterable[StrPath] = ()
    ) -> None:
        self._paths = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        self._sites = Sites(sites)
        self._excluded = {disk_file(Path(path)).url for path in exclude}
        self.notes: tuple[str, ...] = ()
        """What the last whole pass left out, and why."""
        self.gaps: tuple[str, ...] = ()
        """The notes on what could not be read and may hold values."""
        for path in self._paths:
            if str(path).startswith(("http:/", "https:/")):
                raise FetchproofError(
                    "the evidence is a URL, and verify never fetches; save the page first, or use guard"
                )
            if not path.exists():
                raise FetchproofError(f"the evidence {path} does not exist; give a saved page, a folder, HAR or WARC")

    def __iter__(self) -> Iterator[Document]:
        left_out, gaps, flaws, found = Tally(), Tally(), Tally(), False
        with ExitStack() as still_open:
            reading = _Pass(self._sites, self._excluded)
            for item in reading.everything([file for path in self._paths for file in _files(path, still_open)]):
                if isinstance(item, Document):
                    found = True
                    yield item
                else:
                    (flaws if isinstance(item, Flaw) else gaps if item.may_hold_values else left_out).add(item)
        if not (found or reading.has_captures or gaps.counts) and set(left_out.counts) == {NOT_TEXT}:
            names = ", ".join(map(str, self._paths[:3]))
            raise FetchproofError(f"the evidence {names} holds no text; give pages, documents, JSON, HAR or WARC")
        self.gaps = gaps.lines("Could not read")
        self.notes = self.gaps + left_out.lines("Left out") + flaws.lines("Read")

    def refuse_if_incomplete(self, verification: Verification) -> None:
        """A value is not called invented while what could not be read may hold it."""
        lost = [field.pointer for field in verification.fields if field.verdict == "unsupported" and not field.sentinel]
        if self.gaps and lost and not verification.ok:
            raise FetchproofError(
                f"cannot check {len(lost):,} of the values, such as {lost[0]}: they are not in the evidence that could"
                f" be read, and may be in the rest. {' '.join(self.gaps)}"
            )


class _Pass:
    def __init__(self, sites: Sites, excluded: set[str]) -> None:
        self._sites, self._excluded = sites, excluded
        self._done: set[str] = set()
        self.has_captures = False

    def everything(self, files: list[File]) -> Iterator[Document | LeftOut]:
        """Captures come first: a HAR's side file may hold an error page, and must not pass for a saved one."""
        pages, warcs = {}, Warcs()
        for file in files:
            if file.url in self._excluded:
                yield LeftOut(_THE_CLAIM, file.name)
            elif file.url in self._done:
                continue
            elif media.is_archive(head := file.read(media.SNIFFED)) and not file.member:
                with zip_members(file) as members:
                    yield from self.everything(members)
                self._done.add(file.url)
            elif capture := warcs.read(file) if is_warc(head) else self._json_capture(file, head):
                self.has_captures = True
                yield from self._documents(file.name, with_ranges_joined(capture))
                self._done.add(file.url)
            else:
                pages[file.url] = file
        for name, exchanges in warcs.put_together():
            yield from self._documents(name, exchanges)
        for url, file in pages.items():
            if url not in self._done:
                yield from self._documents(file.name, _saved_page(file), is_saved=True)

    def _json_capture(self, file: File, head: bytes) -> Iterator[Exchange | LeftOut] | None:
        """A HAR or an agent's log. Only JSON takes a long look, and their readers, to tell a capture from a page."""
        if head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] not in b"{[":
            return None
        from fetchproof.verification.evidence import har
        from fetchproof.verification.evidence.agent_logs import exchanges, reading

        if not reading.is_log(head := file.read(reading.HEAD_BYTES)):
            return har.read_har(file, self._done) if har.is_har(head, file.name) else None
        with file.open() as stream:
            log = reading.read_log(stream, Path(file.name))
        self._done.update(disk_file(path).url for path in (*log.side_files, *log.subagent_logs))
        return exchanges.exchanges_of(log, file.name)

    def _documents(
        self, name: str, items: Iterable[Exchange | LeftOut], *, is_saved: bool = False
    ) -> Iterator[Document | LeftOut]:
        for item in items:
            if isinstance(item, LeftOut):
                yield item
                continue
            try:
                yield from read_exchange(item, self._sites)
            except Refusal as refusal:
                holds = "" if is_saved else f"holds {item.url}, which "
                raise FetchproofError(f"the evidence {name} {holds}{refusal}") from refusal


def _files(path: Path, still_open: ExitStack) -> list[File]:
    if path.is_dir() or path.is_file():
        return files_under(path) if path.is_dir() else [disk_file(path)]
    if (path.is_char_device() or path.is_block_device()) and path != Path(os.devnull):
        raise FetchproofError(f"the evidence {path} is a device or a terminal; give a file, a folder or a pipe")
    # A pipe cannot go back to its start.
    copy = Path(still_open.enter_context(tempfile.TemporaryDirectory(prefix="fetchproof-")), "pipe")
    with disk_file(path).open(unpack=False) as source, copy.open("wb") as target:
        shutil.copyfileobj(source, target)
    return [disk_file(path)._replace(path=copy)]


def _saved_page(file: File) -> Iterator[Exchange | LeftOut]:
    with file.open() as stream:
        head = stream.read(media.SNIFFED)
        if file.name.lower().removesuffix(".gz").endswith((".warc", ".har")) and b"WARC/1.".startswith(head.strip()):
            raise cut_off("before its first record")
        # A run of zeros is no known kind of file, and is what a bomb is made of: the size limit gets to see it.
        is_text = not media.is_binary(head) or not head.strip(b"\0")
        if not (is_text or media.is_document(head) or media.is_archive(head)):
            yield LeftOut(NOT_TEXT, file.url)
        elif _RESULT_START.match(head.decode(json.detect_encoding(head), "ignore")):
            yield LeftOut(_OWN_RESULT, file.url)
        else:
            stream.seek(0)
            kind = {"content-type": media.type_by_name(file.name)}
            yield Exchange(url=file.url, body=read_document(stream), headers=kind)
