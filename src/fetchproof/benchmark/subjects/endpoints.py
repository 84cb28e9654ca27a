"""The endpoint of a model's API: its URL, and what its statuses mean."""

from urllib.parse import urlsplit

from fetchproof.benchmark.sandbox.addresses import address_of
from fetchproof.errors import FetchproofError
from fetchproof.formats.subject import Ending

ENDING_BY_STATUS: dict[int, Ending] = {
    401: "bad_credential",
    402: "bad_credential",
    403: "bad_credential",
    429: "rate_limited",
}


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
