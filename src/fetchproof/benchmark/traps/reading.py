"""What any reader of a prompt can take from it."""

import re

_URL = re.compile(r"(?<!\")https?://[^\s<>\"]+")


def start_urls(prompt: str) -> list[str]:
    """The prompt's URLs, in order, each once. One in quotes is an example of an answer, not a page."""
    return list(dict.fromkeys(url.rstrip(".,;:)") for url in _URL.findall(prompt)))
