"""Walk a JSON file that is too large to load, one value at a time.

Not with ijson: it took 1.6 times as long on a HAR of pages and 17 times on one with a 20 MB body, and it rejects the
stray bytes and control characters that recorders leave in strings.
"""

import json
import re
from collections.abc import Iterator
from typing import IO

from fetchproof.formats.storage import Json
from fetchproof.text import MEBIBYTE
from fetchproof.verification.evidence.limits import MAX_HAR_ENTRY, MAX_JSON_DEPTH, Refusal, cut_off, too_deep, too_large
from fetchproof.verification.evidence.nesting import check_json_parts

_NOT_SPACE = re.compile(r"\S")
_LONGEST_TOKEN = 32
_LONGEST_READ = 16 * MEBIBYTE


class JsonStream:
    def __init__(self, file: IO[str]) -> None:
        self._file = file
        self._decoder = json.JSONDecoder(strict=False)
        self._text = ""
        self._position = self._dropped = 0
        self.has_found_items = False

    def items(self, *keys: str) -> Iterator[Json]:
        """The items of the array that `keys` lead to, from the next value. All else in that value is passed over."""
        if not keys:
            self.has_found_items = True
            yield from (self._value() for _ in self._members("[", "]"))
            return
        for _ in self._members("{", "}"):
            key = self._value()
            self._take(":")
            if key == keys[0]:
                yield from self.items(*keys[1:])
            else:
                self._value()

    def _value(self) -> Json:
        self.peek()
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                if not error.msg.startswith("Unterminated") and len(self._text) - error.pos > _LONGEST_TOKEN:
                    raise self._invalid(error.msg, error.pos) from error
                if not self._fill():
                    raise cut_off("before its JSON ends") from error
            except ValueError as error:
                raise self._invalid("a number is too long", self._position) from error
            except RecursionError:
                raise too_deep(MAX_JSON_DEPTH) from None
            else:
                length = end - self._position
                # A number may go on in the part that is not read yet.
                if not isinstance(value, int | float) or len(self._text) - end > _LONGEST_TOKEN or not self._fill():
                    self._position += length
                    return value

    def peek(self) -> str:
        """The next character that is not a space; empty at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._position)):
            if not self._fill():
                return ""
        self._position = found.start()
        return found[0]

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        if self.peek() == closing:
            self._take(closing)
            return
        yield
        while self._take("," + closing) == ",":
            yield

    def _take(self, allowed: str) -> str:
        if not (found := self.peek()):
            raise cut_off("before its JSON ends")
        if found not in allowed:
            raise self._invalid(f"expected {' or '.join(allowed)}", self._position)
        self._position += 1
        return found

    def _fill(self) -> bool:
        """Double what is waiting, so that a long value is parsed only a few times."""
        self._dropped += self._position
        self._text, self._position = self._text[self._position :], 0
        waiting = len(self._text)
        if waiting >= MAX_HAR_ENTRY:
            raise too_large(MAX_HAR_ENTRY, "entry")
        more = self._file.read(min(max(waiting, MEBIBYTE), _LONGEST_READ, MAX_HAR_ENTRY - waiting))
        self._text += more
        check_json_parts(self._text)
        return bool(more)

    def _invalid(self, problem: str, position: int) -> Refusal:
        return Refusal(f"is not valid JSON at character {self._dropped + position} ({problem}); export it again")
