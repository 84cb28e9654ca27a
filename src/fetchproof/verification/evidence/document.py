"""One piece of evidence."""

from typing import Literal

from msgspec import Struct

Media = Literal["html", "json", "xml", "script", "text"]


class Document(Struct, frozen=True, kw_only=True):
    url: str
    """Where it was fetched from; for a saved file, its `file:` URL."""
    media: Media
    text: str
    status: int | None = None
    """None for a saved file."""
    sent: str = ""
    """The request's body, as text. A page's echo of this, or of the URL's query, supports nothing."""
    language: str | None = None
    """The `Content-Language` header."""
    is_picture: bool = False
    """The words in an SVG. They are said of whatever shows the picture."""
    second_hand: bool = False
    """A model wrote it about the page, as an agent's fetch tool does."""
