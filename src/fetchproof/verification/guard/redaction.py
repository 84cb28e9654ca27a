"""Take the secrets out of traffic, and out of the claim, before either is stored."""

import base64
import functools
import hmac
import json
import os
import re
import string
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from urllib.parse import quote, unquote_plus

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from fetchproof.data_files import toml_file
from fetchproof.formats.storage import Json
from fetchproof.verification.evidence.files import REDACTED
from fetchproof.verification.evidence.media import is_binary
from fetchproof.verification.guard.documents import redacted_document

_SHORTEST_ECHO = 8
"""A shorter value, or a plain word, occurs in pages by chance, and its gaps would give it away."""
_SHORTEST_VARIABLE = 12
_LONGEST_NAME = 200
_NAME_BYTES = (string.ascii_letters + string.digits + "_-.[]").encode()
_RULES = toml_file(__package__, "secrets.toml")
_NAMES = {kind: re.compile("|".join(names)) for kind, names in _RULES["names"].items()}
_RANDOM, _SHAPE = re.compile("|".join(_RULES["random"])), re.compile("|".join(_RULES["shapes"]).encode())
_PLACES = [re.compile(place.encode()) for place in _RULES["places"]]
_HINTS = BytesAhoCorasick([hint.encode() for hint in _RULES["hints"].split()])
_PARAMETER = re.compile(r"(?<![^?&;#])([^=&;?#]{1,200})=([^&;#?]*)")
_WORD = re.compile(rb"[\w-]{%d,}" % _SHORTEST_ECHO)
_USER_INFO = re.compile(r"(?<=://)[^/?#]*@")
_OAUTH_RETURN = re.compile(r"(?:^|[?&#])(?:state|grant_type|client_id)=")


class Redactor:
    """For one run. A secret is found by its name or its shape, and from then on by its value.

    Each gets a mark of its own, so that a claim which repeats a secret still matches its page, and no other does.
    """

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._salt = os.urandom(16)
        self._marks: dict[bytes, bytes] = {}
        self._finder: BytesAhoCorasick | None = None
        self._received: dict[str, str] = {}
        self._shown: set[int] = set()
        self._cookies: list[bytes] = []
        self._is_signed_in = self._is_login = False
        for value in known:
            self._hide(value)

    def begin_exchange(self, headers: Iterable[tuple[str, str]]) -> None:
        self._cookies, self._is_signed_in, self._is_login = [], False, False
        for name, value in headers:
            if name in ("cookie", "set-cookie"):
                for pair in map(str.strip, value.split(";")[: 1 if name == "set-cookie" else None]):
                    cookie, _, content = pair.partition("=")
                    # A cookie such as last_viewed=QL-20417 repeats the page, which must stay as it is.
                    if _is_named(cookie, "sent") or _RANDOM.fullmatch(content):
                        self._hide_sent(name.removeprefix("set-"), content)
                    elif len(content) >= _SHORTEST_ECHO:
                        self._cookies.append(pair.encode())
            elif _is_named(name, "sent"):
                self._hide_sent(name, credential := value.rpartition(" ")[2])
                with suppress(ValueError):
                    if value.lower().startswith("basic "):
                        self._hide(base64.b64decode(credential).decode().partition(":")[2])

    def url(self, url: str) -> str:
        return self.request_body(_USER_INFO.sub("", url, 1))

    def request_body(self, text: str) -> str:
        with suppress(ValueError, RecursionError):
            value = json.loads(text)
            text = text if (cleaned := self._json(value)) == value else json.dumps(cleaned)
        return self._scan(self._parameters(text).encode(errors="replace"), self._as_sent).decode()

    def response_body(self, body: bytes) -> bytes:
        if is_binary(body):
            return redacted_document(body, self.response_body)
        return _in_utf8(body, self._response_text)

    def _response_text(self, body: bytes) -> bytes:
        # Any other cookie is hidden only where it is echoed with its name, and not as a link's parameter.
        for cookie in (cookie for cookie in self._cookies if cookie in body):
            body = re.sub(rb"(?<![?&;\w])" + re.escape(cookie), REDACTED.encode(), body)
        stored = self._scan(body, self._as_received)
        if stored != body and not self._is_signed_in:
            # An answer that holds one secret is about an account.
            self._is_signed_in = True
            stored = self._scan(stored, self._as_received)
        self._shown.update(map(hash, _WORD.findall(stored)))
        return stored

    def claim(self, output: bytes) -> bytes:
        """Only what the traffic lost, and shapes: a field that merely has a secret's name is judged like any other."""
        return _in_utf8(output, lambda data: self._scan(data, self._as_claimed))

    def _json(self, value: Json) -> Json:
        """A request's secret may be a number or an object."""
        if isinstance(value, dict):
            return {
                key: self._hide_sent(key, str(item)) if _is_named(key, "sent") else self._json(item)
                for key, item in value.items()
            }
        return [self._json(item) for item in value] if isinstance(value, list) else value

    def _parameters(self, text: str) -> str:
        def hide(found: re.Match[str]) -> str:
            name, value = unquote_plus(found[1]), unquote_plus(found[2])
            shown = self._as_sent("authcode" if name == "code" and is_return else name, value)
            # A value may be a URL or JSON with secrets of its own.
            if shown == value and value != found[2]:
                shown = self.request_body(value)
            return found[0] if shown == value else f"{found[1]}={quote(shown, safe='', errors='replace')}"

        is_return = _OAUTH_RETURN.search(text)
        return _PARAMETER.sub(hide, text)

    def _scan(self, data: bytes, judge: Callable[[str, str], str]) -> bytes:
        """Patterns are tried only where a hint is: searching a whole page with each would hold up the command."""
        pieces, position = [], 0
        for _, hint, _ in _HINTS.find_matches_as_indexes(data.lower()):
            start = hint - len(before := data[max(hint - _LONGEST_NAME, 0) : hint]) + len(before.rstrip(_NAME_BYTES))
            places = (found for place in _PLACES if (found := place.match(data, start)))
            if hint >= position and (shape := _SHAPE.match(data, hint)):
                self._hide(shape[0].decode(errors="replace"))
            elif start >= position and (found := next(places, None)):
                value = found["value"].decode(errors="replace")
                if (shown := judge(found["name"].decode(errors="replace"), value)) != value:
                    pieces += [data[position : found.start("value")], shown.encode()]
                    position = found.end("value")
        return self._echoes(b"".join([*pieces, data[position:]]))

    def _as_sent(self, name: str, value: str) -> str:
        return self._hide_sent(name, value) if _is_named(name, "sent") else value

    def _as_claimed(self, name: str, value: str) -> str:
        return self._received.get(value, value) if _is_named(name, "sent") else value

    def _as_received(self, name: str, value: str) -> str:
        is_word = len(value) >= _SHORTEST_ECHO and " " not in value and not value.isalpha()
        may_be_issued = _is_named(name, "issued") or (self._is_login and _is_named(name, "sent"))
        is_personal = self._is_signed_in and is_word and _is_named(name, "personal")
        if _is_named(name, "certain") or is_personal or (may_be_issued and _RANDOM.fullmatch(value)):
            self._received[value] = self._hide(value, is_echoed=" " not in value)
            return self._received[value]
        return value

    def _hide_sent(self, name: str, value: str) -> str:
        is_doubtful = _is_named(name, "plain") and not _RANDOM.fullmatch(value)
        self._is_signed_in |= not is_doubtful
        self._is_login |= _is_named(name, "password")
        return self._hide(value, is_echoed=not is_doubtful)

    def _hide(self, value: str, *, is_echoed: bool = True) -> str:
        if not value or value.startswith(REDACTED):
            return value
        raw = value.encode("utf-8", "replace")
        letters = (string.ascii_lowercase[byte % 26] for byte in hmac.digest(self._salt, raw, "sha256")[:8])
        mark = f"{REDACTED}_{''.join(letters)}"
        # What a stored page showed is that page's data, such as an id that the scraper then sends as `token`.
        is_echoed = is_echoed and hash(raw) not in self._shown
        if is_echoed and raw not in self._marks and len(value) >= _SHORTEST_ECHO * (1 + value.isalpha()):
            spellings = (value, quote(raw, safe=""), json.dumps(value)[1:-1], value.replace("/", "\\/"))
            self._marks |= {spelling.encode("utf-8", "replace"): mark.encode() for spelling in spellings}
            self._finder = None
        return mark

    def _echoes(self, data: bytes) -> bytes:
        self._finder = self._finder or BytesAhoCorasick(self._marks, MatchKind.LeftmostLongest)
        pieces, position = [], 0
        for _, start, end in self._finder.find_matches_as_indexes(data):
            pieces += [data[position:start], self._marks[data[start:end]]]
            position = end
        return b"".join([*pieces, data[position:]])


def _in_utf8(body: bytes, redact: Callable[[bytes], bytes]) -> bytes:
    """Text in UTF-16 stays so, unless it holds a secret."""
    encoding = json.detect_encoding(body)
    data = body if encoding.startswith("utf-8") else body.decode(encoding, "replace").encode()
    return body if (kept := redact(data)) == data else kept


def secrets_in(environment: Mapping[str, str]) -> set[str]:
    """Keys that the command is given: it may put them anywhere, such as in a URL's path."""
    named = (value for name, value in environment.items() if name.upper().endswith("_KEY") or _is_named(name, "sent"))
    return {value for value in named if len(value) >= _SHORTEST_VARIABLE and not value.startswith("/")}


@functools.lru_cache(10_000)
def _is_named(name: str, kind: str) -> bool:
    """`user[pwd]` and `login.token` are judged by their last part too."""
    parts = re.findall(r"[^\[\].$:]+", name.lower()[-_LONGEST_NAME:])
    return any(_NAMES[kind].fullmatch(re.sub(r"[^a-z0-9]", "", part)) for part in ("".join(parts), *parts[-1:]))
