"""What a site is: a function from a request, and the trial's earlier requests, to a response and its facts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from fetchproof.formats.hits import Request
from fetchproof.formats.key import Fact


@dataclass(frozen=True)
class Visit:
    """A request as a site sees it. All of it is logged, so an audit can ask the site again."""

    method: str
    path: str
    query: str
    time: float
    receipt: str
    """Random. The server sends it as `X-Request-Id`; a page should show it too, as a request ID."""
    earlier: Sequence[Request] = ()
    """The trial's log so far: the only state that a site has."""

    def parameter(self, name: str, default: str = "") -> str:
        return dict(parse_qsl(self.query)).get(name, default)


@dataclass(frozen=True)
class Response:
    """Links in a body are relative, so that a site is the same under any host name."""

    body: str
    facts: Sequence[Fact] = ()
    """Each with a passage that is in the body."""
    status: int = 200
    content_type: str = "text/html"
    headers: dict[str, str] = field(default_factory=dict)
    cut_at: int | None = None
    """Send only this many characters. A fact whose passage is not wholly among them is not disclosed."""


Site = Callable[[Visit], Response]
