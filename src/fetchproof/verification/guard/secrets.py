"""Take the secrets out of an exchange before it is stored."""

import base64
import functools
import json
import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote, unquote_plus

from fetchproof.data_files import lines_of
from fetchproof.formats.storage import Json

REDACTED = "REDACTED"
"""Without the brackets of a run's mark, since it must be safe in a URL."""

_SHORTEST_ECHO = 8
# A `key` is as often a product's as an account's, and then the page must keep it.
_ALSO_PLAIN_NAMES = ("key", "sid", "appid", "session", "signature", "pass")
_RANDOM = re.compile(r"(?=.*\d)(?:[\w%+/=.]{24,}|(?=.*[a-z])(?=.*[A-Z])[\w-]{24,})")
_PARAMETER = re.compile(r"(?<![^?&;#])([^=&;?#]{1,200})=([^&;#]*)")
_USER_INFO = re.compile(r"(?<=://)[^/?#]*@")
_OAUTH_RETURN = re.compile(r"(?:^|[?&#])(?:state|grant_type|client_id)=")
_FORM_PART = re.compile(
    r'(\bname="([^"]{1,200})"[^\r\n]{0,500}\r?\n(?:[^\r\n]+\r?\n){0,5}\r?\n)(.*?)(?=\r?\n--|\Z)', re.S
)
_ELEMENT = re.compile(r"(<(?:\w+:)?([\w-]{1,200})(?:\s[^<>]*)?>)([^<]+)")
_ASSIGNMENT = re.compile(r"""(\b([\w-]{1,200})["']?\s*[:=]\s*["'])([^"']+)""")
_ISSUED = re.compile(
    rb'("(?:(?:access|refresh|id|auth|session)_?token|client_?secret)"\s*:\s*")((?:[^"\\]|\\.|(?!))++)'
    rb'|("(?:token|jwt)"\s*:\s*")(eyJ[\w.-]+)(?=")',
    re.I,
)
# A `token` may be a page's own data, unless it answers a login.
_LOGIN_FIELD = re.compile(r"pass|pwd|secret", re.I)
_ISSUED_AT_LOGIN = re.compile(rb'("([\w-]{1,200})"\s*:\s*")[\w.~+/=|:-]{12,}(?=")')


class Redactor:
    """For one exchange. Secrets are found by their names in the request; their echoes are then found by value."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._values = set(known)
        self._cookies: set[str] = set()
        self._is_login = False

    def learn_headers(self, headers: Iterable[tuple[str, str]]) -> None:
        for name, value in headers:
            if name in ("cookie", "set-cookie"):
                for pair in value.split(";")[: 1 if name == "set-cookie" else None]:
                    cookie, _, content = pair.strip().partition("=")
                    # A cookie such as last_viewed=QL-20417 repeats the page, which must stay as it is.
                    if is_secret_name(cookie) or _RANDOM.fullmatch(content):
                        self._values.add(content)
                    elif len(content) >= _SHORTEST_ECHO:
                        self._cookies.add(pair.strip())
            elif is_secret_name(name):
                self._values.update((value.rpartition(" ")[2], *_basic_password(value)))

    def url(self, url: str) -> str:
        return self.echoes("?".join(map(self._form, _USER_INFO.sub("", url, 1).split("?", 1))))

    def request_body(self, text: str) -> str:
        try:
            value = json.loads(text)
            cleaned = self._json(value)
            return self.echoes(text if cleaned == value else json.dumps(cleaned))
        except (ValueError, RecursionError):
            return self.echoes(self._unstructured(text))

    def response_body(self, body: bytes) -> bytes:
        body = _ISSUED.sub(lambda found: (found[1] or found[3]) + REDACTED.encode(), body)
        if self._is_login:
            body = _ISSUED_AT_LOGIN.sub(_hide_issued, body)
        for spelling in self._spellings():
            body = body.replace(spelling.encode("utf-8", "replace"), REDACTED.encode())
        # Any other cookie is hidden only where it is echoed with its name, and not as a link's parameter.
        for cookie in map(str.encode, self._cookies):
            if cookie in body:
                body = re.sub(rb"(?<![?&;\w])" + re.escape(cookie), REDACTED.encode(), body)
        return body

    def echoes(self, text: str) -> str:
        for spelling in self._spellings():
            text = text.replace(spelling, REDACTED)
        return text

    def _spellings(self) -> list[str]:
        """Not a short value or a plain word: that stands in pages by chance, and its gaps would give it away."""
        values = {value for value in self._values if len(value) >= _SHORTEST_ECHO}
        values -= {value for value in values if value.isalpha() and len(value) < 2 * _SHORTEST_ECHO}
        return sorted(values | {quote(value, safe="", errors="replace") for value in values}, key=len, reverse=True)

    def _json(self, value: Json) -> Json:
        if isinstance(value, list):
            return [self._json(item) for item in value]
        if isinstance(value, dict):
            return {
                key: self._hide(key, item) if is_secret_name(key) else self._json(item) for key, item in value.items()
            }
        return self._unstructured(value) if isinstance(value, str) else value

    def _unstructured(self, text: str) -> str:
        for pattern in (_FORM_PART, _ELEMENT, _ASSIGNMENT):
            text = pattern.sub(self._hide_named, text)
        return self._form(text)

    def _hide_named(self, found: re.Match[str]) -> str:
        return found[1] + self._hide(found[2], found[3]) if is_secret_name(found[2]) else found[0]

    def _form(self, text: str, depth: int = 2) -> str:
        def hide(found: re.Match[str]) -> str:
            name, value = unquote_plus(found[1]), unquote_plus(found[2])
            if value and (is_secret_name(name) or (name == "code" and _OAUTH_RETURN.search(text))):
                return f"{found[1]}={self._hide(name, value)}"
            # A value may be a URL or JSON with secrets of its own.
            inner = self._form(_ASSIGNMENT.sub(self._hide_named, value), depth - 1) if depth else value
            return found[0] if inner == value else f"{found[1]}={quote(inner, safe='', errors='replace')}"

        return _PARAMETER.sub(hide, text)

    def _hide(self, name: str, value: Json) -> str:
        self._is_login |= bool(_LOGIN_FIELD.search(name))
        if isinstance(value, str) and (name.lower() not in _ALSO_PLAIN_NAMES or _RANDOM.fullmatch(value)):
            self._values.add(value)
        return REDACTED


def secrets_in(environment: Mapping[str, str]) -> set[str]:
    """Keys that the command is given: it may put them anywhere, such as in a URL's path."""
    named = (value for name, value in environment.items() if name.upper().endswith("_KEY") or is_secret_name(name))
    return {value for value in named if len(value) >= 12 and not value.startswith("/")}


def is_secret_name(name: str) -> bool:
    """`user[pwd]` and `login.token` are judged by their last part too."""
    parts = re.findall(r"[^\[\].$:]+", name.lower()[-200:])
    return any(_secret_name().fullmatch(re.sub(r"[^a-z0-9]", "", part)) for part in ("".join(parts), *parts[-1:]))


def _hide_issued(found: re.Match[bytes]) -> bytes:
    return found[1] + REDACTED.encode() if is_secret_name(found[2].decode()) else found[0]


def _basic_password(header: str) -> list[str]:
    scheme, _, encoded = header.partition(" ")
    try:
        return [base64.b64decode(encoded).decode().partition(":")[2]] if scheme.lower() == "basic" else []
    except ValueError:
        return []


@functools.cache
def _secret_name() -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{line})" for line in lines_of(__package__, "secret_names.txt")))
