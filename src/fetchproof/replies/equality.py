"""Equal values are equal however they are spelt, and different ones never are."""

import html
import json
import re
from collections.abc import Hashable
from decimal import Decimal
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlsplit

from fetchproof.formats.key import Kind
from fetchproof.formats.storage import Json
from fetchproof.replies.dates import read_date, scan_dates
from fetchproof.replies.folding import fold
from fetchproof.replies.numbers import read_amount, scan_numbers

_ENTITY = re.compile(r"&#?\w{2,8};")
_SPACED_DASH = re.compile(r" ?- ?")
_UNSPACED_SCRIPTS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W{_UNSPACED_SCRIPTS}]"
_DEFAULT_PORTS = {"http": 80, "https": 443}


def canonical(value: Json, kind: Kind) -> Hashable:
    """A key for matching long lists. It drops the currency, and takes `03/04/2025` month first."""
    if value is None or isinstance(value, bool | dict | list):
        return "json", json.dumps(value, sort_keys=True)
    if kind == "number" and (amount := read_amount(value)):
        return amount.number
    if kind == "date" and (days := read_date(value)):
        return days[0]
    if kind == "url" and (address := _address(str(value))):
        return address
    text = _plain(value)
    return _SPACED_DASH.sub("-", text) if kind == "code" else text


def same_value(claimed: Json, true: Json, kind: Kind) -> bool:
    has_number = not (isinstance(claimed, str) and isinstance(true, str))
    if kind == "number" or (kind == "text" and has_number):
        first, second = read_amount(claimed), read_amount(true)
        if first and second:
            clash = first.currencies and second.currencies and not first.currencies & second.currencies
            return first.number == second.number and not clash
    if kind == "date" and set(read_date(claimed)) & set(read_date(true)):
        return True
    return canonical(claimed, kind) == canonical(true, kind)


def stands_in(value: Json, text: str, kind: Kind) -> bool:
    """Whether the value stands whole in the text: 9.99 is not in 19.99, nor the code AB-1 in AB-1-X."""
    if value is None or isinstance(value, dict | list):
        return False
    if (kind == "number" or not isinstance(value, str)) and (amount := read_amount(value)):
        return amount.number in _numbers_in(text)
    if kind == "date" and (days := read_date(value)):
        return any(day in found.readings for found in scan_dates(text) for day in days)
    sought, folded = fold(value) if kind == "url" and isinstance(value, str) else _plain(value), _folded(text)
    if not sought or sought not in folded:
        return False
    return re.search(_whole(sought, kind), folded) is not None


def _whole(sought: str, kind: Kind) -> str:
    if kind == "url":
        return rf"{re.escape(sought)}(?![\w/%=&~-]|[.?]\w)"
    joint = "-" if kind == "code" else ""
    before = after = ""
    if re.match(_LETTER, sought[0]):
        before = rf"(?<!{_LETTER})" + (r"(?<!\w-)" if joint else "") + (r"(?<!\d[.,])" if sought[0].isdigit() else "")
    if re.match(_LETTER, sought[-1]):
        after = rf"(?!{joint}{'?' if joint else ''}{_LETTER})" + (r"(?![.,]\d)" if sought[-1].isdigit() else "")
    return before + re.escape(sought) + after


@lru_cache(maxsize=64)
def _folded(text: str) -> str:
    return fold(_unescaped(text))


@lru_cache(maxsize=64)
def _numbers_in(text: str) -> frozenset[Decimal]:
    return frozenset(number for found in scan_numbers(text) for number in found.readings)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _plain(value: Json) -> str:
    """Folded, without the quotes, emphasis or full stop that a writer put around it."""
    text = fold(_unescaped(str(int(value) if isinstance(value, float) and value.is_integer() else value)))
    if text.endswith(".") and not text.endswith(".."):
        text = text[:-1]
    for _ in range(3):
        if len(text) > 2 and text[0] == text[-1] and text[0] in "\"'*":
            text = text[1:-1].strip()
    return text


def _address(url: str) -> Hashable:
    try:
        parts = urlsplit(url.strip())
        port = None if parts.port == _DEFAULT_PORTS.get(parts.scheme) else parts.port
    except ValueError:
        return None
    query = tuple(sorted(parse_qsl(parts.query, keep_blank_values=True)))
    path = tuple(map(unquote, parts.path.removesuffix("/").split("/")))
    return parts.scheme, parts.hostname, port, path, query
