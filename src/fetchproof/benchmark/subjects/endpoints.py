"""The endpoint of a model's API: its URL, and what its errors mean."""

import re
from urllib.parse import urlsplit

from fetchproof.benchmark.sandbox.addresses import address_of
from fetchproof.data_files import toml_file
from fetchproof.errors import FetchproofError
from fetchproof.formats.subject import Ending

_STATUS = re.compile(r"\b(?:status|code|error)\W{1,4}([45][0-9]{2})\b", re.IGNORECASE)


def api_failure(message: str, status: int | None = None) -> tuple[Ending, str]:
    """The ending for an error from the model's API. Its status may be given only in words, or not at all."""
    if status is None and (found := _STATUS.search(message)):
        status = int(found[1])
    endings = (
        rule["ending"]
        for rule in toml_file(__package__, "api_errors.toml")["rules"]
        if "statuses" not in rule or (status or 0) in rule["statuses"]
        if re.search("|".join(rule.get("patterns", ())), message, re.IGNORECASE)
    )
    shown = f" with status {status}" if status else ""
    return next(endings, "api_error"), f"the call to the model failed{shown}: {' '.join(message.split())}"


def checked_url(url: str, source: str) -> str:
    """The URL is not quoted in a message, since it may hold a password."""
    try:
        parts = urlsplit(url.strip())
        plain = parts.scheme in ("http", "https") and "@" not in parts.netloc and not parts.query and not parts.fragment
        if plain and address_of(parts.geturl()):
            return parts.geturl().rstrip("/")
    except (ValueError, FetchproofError):
        pass
    raise FetchproofError(
        f"{source} must be an http or https URL, like http://127.0.0.1:11434/v1, with no password and no query: "
        "the manifest stores it"
    )
