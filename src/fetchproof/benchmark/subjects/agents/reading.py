"""Follows a CLI's events as they come, so that a cut stream still gives a transcript and a count of what was used."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import msgspec

from fetchproof.benchmark.subjects.subject import open_own_file
from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.formats.storage import Json
from fetchproof.formats.subject import Ending, Usage
from fetchproof.text import MEBIBYTE

_MOST_LOG_BYTES = 64 * MEBIBYTE


@dataclass(frozen=True)
class Tokens:
    """Of one response. The input includes the cached tokens, and the output the reasoning."""

    input: int | None = None
    cached: int | None = None
    output: int | None = None


class SessionLog:
    """The record that a CLI keeps in its HOME, read as it grows.

    The subject can write in HOME too, so only a regular file that really lies there is read.
    """

    def __init__(self, home: Path, pattern: str | None) -> None:
        self._home, self._pattern = home.resolve(), pattern
        self._file: BinaryIO | None = None
        self._line_start = 0
        self.data = bytearray()

    def new_lines(self) -> list[bytes]:
        self._file = self._file or self._open()
        while self._file and (more := self._file.read(min(1 << 16, _MOST_LOG_BYTES - len(self.data)))):
            self.data += more
        end = self.data.rfind(b"\n", self._line_start) + 1 or self._line_start
        lines, self._line_start = bytes(self.data[self._line_start : end]).splitlines(), end
        return lines

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _open(self) -> BinaryIO | None:
        with suppress(OSError, RuntimeError):
            for path in sorted(self._home.glob(self._pattern)) if self._pattern else ():
                if path.resolve() == path and (file := open_own_file(path)):
                    return file
        return None


class Reading:
    """A CLI's subclass fills the attributes in. What it leaves alone stays unknown."""

    log_pattern: str | None = None
    """Where in HOME the CLI keeps a fuller record than its stream. Its lines go to `on_log`."""

    def __init__(self, home: Path, new_transcript: Callable[[], Transcript]) -> None:
        self.streamed, self.logged = new_transcript(), new_transcript()
        self.log = SessionLog(home, self.log_pattern)
        self.reply = ""
        """What it has said since its last tool call."""
        self.started = False
        self.answered = False
        """Whether any response of the model has begun."""
        self.stalled_since: float | None = None
        """When the API began to fail or to keep silent, if it still does."""
        self.api_failure: tuple[Ending, str] | None = None
        self.ending: tuple[Ending, str] | None = None
        """How the CLI itself says that it ended."""
        self.version: str | None = None
        self.models: dict[str, None] = {}
        self.tools: tuple[str, ...] | None = None
        self.skills: tuple[str, ...] | None = None
        self.responses: dict[str, Tokens] = {}
        self.totals: Tokens | None = None
        self.usd: float | None = None
        self._bytes_fed = 0

    def on_event(self, event: Json) -> None:
        """One line of stdout."""
        raise NotImplementedError

    def on_log(self, entry: Json) -> None:
        """One line of the session log."""

    def on_exit(self, code: int | None, stderr: str) -> None:
        """After the last line."""

    def note(self, text: str) -> None:
        self.streamed.note(text)
        self.logged.note(text)

    def api_answers(self) -> None:
        self.answered, self.stalled_since, self.api_failure = True, None, None

    def api_stalls(self, failure: tuple[Ending, str] | None = None) -> None:
        self.stalled_since = self.stalled_since or time.monotonic()
        if failure:
            self.api_failure = failure
            self.note(failure[1])

    def feed(self, line: bytes) -> None:
        self._bytes_fed += len(line)
        for entry in self.log.new_lines():
            self._handle(self.on_log, entry)
        self._handle(self.on_event, line)

    def finish(self, code: int | None, stdout: bytes, stderr: bytes) -> None:
        for line in stdout[self._bytes_fed :].split(b"\n"):
            self.feed(line)
        self.on_exit(code, stderr.decode(errors="replace"))

    @property
    def transcript(self) -> Transcript:
        return self.logged if self.logged.has_acted else self.streamed

    def usage(self) -> Usage:
        responses = self.responses.values()
        tokens = self.totals or Tokens(
            _sum([response.input for response in responses]),
            _sum([response.cached for response in responses]),
            _sum([response.output for response in responses]),
        )
        return Usage(
            models=tuple(self.models) or None,
            tools=self.tools,
            skills=self.skills,
            turns=len(responses) or None,
            input_tokens=tokens.input,
            cached_tokens=tokens.cached,
            output_tokens=tokens.output,
            usd=self.usd,
        )

    def _handle(self, handler: Callable[[Json], None], line: bytes) -> None:
        if not line.startswith(b"{"):
            return
        try:
            handler(_decode(line))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            self.note("An event was cut off or has an unknown shape. The raw stream holds it.")


def text_of(content: Json) -> str:
    """A message's content, which every API gives as a string or as a list of parts."""
    if isinstance(content, str):
        return content
    return "".join(part.get("text", f"[{part.get('type', 'attachment')}]") for part in content or ())


def _decode(line: bytes) -> Json:
    try:
        return msgspec.json.decode(line)
    except ValueError:
        # A CLI that shortens a tool's output can leave half a character, which no stored file may hold.
        lenient = json.loads(line.decode(errors="replace"))
        return msgspec.json.decode(json.dumps(lenient, ensure_ascii=False).encode(errors="replace"))


def _sum(counts: list[int | None]) -> int | None:
    known = [count for count in counts if isinstance(count, int)]
    return sum(known) if known else None
