"""JSON as models write it. This parser forgives spelling, and never closes or supplies anything."""

import re

from fetchproof.formats.storage import Json
from fetchproof.replies.building import MAX_DEPTH, Builder, TooDeep
from fetchproof.replies.equality import amount_of

_SPACE = re.compile(r"[\s\ufeff\u200b]*")
_COMMENT = re.compile(r"(?://|#\s)[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
# Before Python 3.11.5, a possessive group keeps what its failed try consumed. A last branch `(?!)` gives that back.
_STRINGS = {
    '"': re.compile(r'"((?:[^"\\]++|\\.|(?!))*+)"', re.DOTALL),
    "'": re.compile(r"'((?:[^'\\\n]++|\\.|(?<=\w)'(?=\w)|(?!))*+)'"),
    "“": re.compile(r"“((?:[^“”\\\n]++|\\.|(?!))*+)”"),
    "”": re.compile(r"”((?:[^”\\\n]++|\\.|(?!))*+)”"),
    "„": re.compile(r"„((?:[^„“”\\\n]++|\\.|(?!))*+)[“”]"),
    "‘": re.compile(r"‘((?:[^‘’\\\n]++|\\.|(?<=\w)’(?=\w)|(?!))*+)’"),
}
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", '"': '"', "\\": "\\", "/": "/", "'": "'", "_": "_"}
_BARE_KEY = re.compile(r"[\w$][\w$-]*")
_NUMBER = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?(?!\w)")
_BARE_CODE = re.compile(r"[A-Z][A-Z\d]*+(?:-[A-Z\d]++|(?!))++(?=\s*+[,}\]])")
# Up to the next delimiter, and no longer than a price can be.
_BARE_TEXT = re.compile(r"(?:[^,:\"{}\[\]\n]|,(?=\d)){1,40}(?=\s*+[,}\]])")
_GROUPED_NUMBER = re.compile(r"-?\d++(?:\.\d{3}|(?!))*+(?:,\d++|(?!))++(?:\.\d++|(?!))?+(?=\s*+[,}])")
_UNDERSCORED_NUMBER = re.compile(r"-?[1-9]\d*+(?:_\d++|(?!))++(?:\.\d++|(?!))?+(?!\w)")
_WORD = re.compile(r"-?[A-Za-z]+(?:/[Aa])?")
_LITERALS = {"true": True, "false": False, "null": None, "none": None, "nil": None, "undefined": None}
_CLOSERS = {"{": "}", "[": "]", "(": ")"}


class Malformed(Exception):
    """Parsing stopped at the parser's `at`."""


class Parser:
    def __init__(self, text: str, at: int, builder: Builder) -> None:
        self.at = at
        self.keys: list[str] = []
        """Every key met so far, which tells what a block was about even if it breaks off."""
        self._text = text
        self._builder = builder

    def value(self, depth: int = 0) -> Json:
        first = self._peek()
        if first in _CLOSERS:
            if depth >= MAX_DEPTH:
                raise TooDeep
            return self._container(first, depth + 1)
        return self._string(first) if first in _STRINGS else self._scalar()

    def _take(self, pattern: re.Pattern[str]) -> str:
        """Moves past what the pattern matches here, if anything, and gives it."""
        found = pattern.match(self._text, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def _peek(self) -> str:
        self._take(_SPACE)
        while self._take(_COMMENT):
            self._builder.note("dropped a comment")
            self._take(_SPACE)
        following = self._text[self.at : self.at + 1]
        if following in ("，", "："):
            self._builder.note("read full-width punctuation")
        return following

    def _container(self, opener: str, depth: int) -> Json:
        closer = _CLOSERS[opener]
        members: list[Json] = []
        self.at += 1
        while self._peek() != closer:
            members.append((self._key(), self._member(depth)) if opener == "{" else self.value(depth))
            self._separator(closer)
        self.at += 1
        if opener == "(":
            self._builder.note("read a tuple as a list")
        return self._builder.mapping(members) if opener == "{" else members

    def _member(self, depth: int) -> Json:
        """After a key, `24,930` can only be one number. In a list it is two."""
        self._peek()
        if not (grouped := self._take(_GROUPED_NUMBER)):
            return self.value(depth)
        self._builder.note("kept a number with commas as text")
        return grouped

    def _separator(self, closer: str) -> None:
        end = self.at
        following = self._peek()
        if following in (",", "，"):
            self.at += 1
            if self._peek() == closer:
                self._builder.note("dropped a trailing comma")
        elif following in ('"', "{") and "\n" in self._text[end : self.at]:
            self._builder.note("read a line break as a comma")
        elif following != closer:
            raise Malformed

    def _key(self) -> str:
        first = self._peek()
        if first in _STRINGS:
            key = self._string(first)
        elif key := self._take(_BARE_KEY):
            self._builder.note("read a key without quotes")
        else:
            raise Malformed
        if self._peek() not in (":", "："):
            raise Malformed
        self.at += 1
        self.keys.append(key)
        return key

    def _string(self, quote: str) -> str:
        found = _STRINGS[quote].match(self._text, self.at)
        if not found:
            if quote == '"' or (self.keys and self._text.find("\n", self.at) < 0):
                self.at = len(self._text)
            raise Malformed
        if quote != '"':
            self._builder.note("read single or curly quotes")
        if "\n" in found[1]:
            self._builder.note("kept a line break inside a string")
        self.at = found.end()
        text = _ESCAPE.sub(self._unescape, found[1])
        if not text.isascii():
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        return str(self._builder.encodable(text))

    def _unescape(self, escape: re.Match[str]) -> str:
        if escape[1][0] not in 'untrbf"\\/':
            self._builder.note("read an escape that JSON does not have")
        return chr(int(escape[1][1:], 16)) if len(escape[1]) > 1 else _ESCAPED.get(escape[1], escape[0])

    def _take_price(self) -> str:
        found = _BARE_TEXT.match(self._text, self.at)
        amount = amount_of(found[0]) if found and found[0].strip("0123456789-., ") else None
        return self._take(_BARE_TEXT).rstrip() if amount and amount.currencies else ""

    def _scalar(self) -> Json:
        if bare := self._take(_BARE_CODE) or self._take_price():
            self._builder.note("read a price or a code without quotes")
            return bare
        if number := self._take(_UNDERSCORED_NUMBER):
            self._builder.note("dropped the underscores in a number")
            return self._number(number.replace("_", ""))
        if number := self._take(_NUMBER):
            return self._number(number)
        start, word = self.at, self._take(_WORD)
        if word.lower() in ("nan", "inf", "-inf", "infinity", "-infinity", "n/a"):
            self._builder.note(f"kept a bare {word} as text")
            return word
        if word.lower() not in _LITERALS:
            self.at = start
            raise Malformed
        if word not in ("true", "false", "null"):
            self._builder.note("read another language's true, false or null")
        return _LITERALS[word.lower()]

    def _number(self, text: str) -> Json:
        digits = text.lstrip("+-")
        if not digits.isdigit():
            return self._builder.real(text)
        has_padding = len(digits) > 1 and digits[0] == "0"
        return self._builder.as_text(text) if has_padding else self._builder.integer(text)
