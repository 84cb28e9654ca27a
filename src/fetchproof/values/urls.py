"""Addresses, in a form in which two spellings of one address are equal."""

import posixpath
import re
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

_URL = re.compile(r"(?:https?:)?//[^\s/]\S*|www\.\S+\.\S+", re.IGNORECASE)
_TRACKING = re.compile(r"utm_\w+|gclid|fbclid|msclkid")


def is_url(text: str) -> bool:
    """Whether a text is one address with a host."""
    return bool(_URL.fullmatch(text.strip()))


def resolve_url(link: str, base: str) -> str:
    """The address that a link on the page at `base` leads to. A malformed one stays as it is."""
    try:
        return urljoin(base, link.strip())
    except ValueError:
        return link.strip()


def normal_url(url: str, base: str = "") -> str:
    """Without scheme, `www.`, default port, last slash, escapes, tracking parameters and order of parameters.

    A fragment stays only where it is a route (`#/item/7`, `#!item`).
    """
    url = url.strip()
    try:
        parts = urlsplit(resolve_url("//" + url if url.lower().startswith("www.") else url, base))
    except ValueError:
        return url
    host = parts.netloc.lower().removeprefix("www.").removesuffix(":80" if parts.scheme == "http" else ":443")
    query = sorted(pair for pair in parse_qsl(parts.query, keep_blank_values=True) if not _TRACKING.fullmatch(pair[0]))
    route = "#" + parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    path = posixpath.normpath(parts.path) if "/../" in parts.path[2:] and parts.path[0] == "/" else parts.path
    return host + unquote(path).rstrip("/") + ("?" + urlencode(query, errors="replace") if query else "") + route
