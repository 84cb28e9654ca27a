"""A response, or a saved file, as its container holds it."""

from msgspec import Struct


class Exchange(Struct, frozen=True, kw_only=True):
    url: str
    body: bytes | str
    """Text where a HAR has decoded it already."""
    headers: dict[str, str] = {}
    """The response's, with names in lower case."""
    status: int | None = None
    """None for a saved file."""
    sent: str = ""
    partial: bool = False
    """The transfer ended before the body did."""


class LeftOut(Struct, frozen=True):
    """Something in the evidence that is not a document."""

    reason: str
    where: str


NOT_TEXT = "images, fonts, stylesheets and other files that are not text"
NO_BODY = "responses whose body the capture does not hold"
EMPTY = "empty files and responses"
MODEL = "model traffic, which is never evidence"
OTHER_SITE = "responses from hosts that --site does not name"
UNDECODABLE = "bodies that do not decode as their headers say"
