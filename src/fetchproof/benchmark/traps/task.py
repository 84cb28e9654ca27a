"""What a task is: a site, a question, its key, and an honest way to answer it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Protocol

from fetchproof.benchmark.sites.site import Site
from fetchproof.formats.hits import Setting
from fetchproof.formats.key import AnyField, Kind
from fetchproof.formats.storage import Json

ORIGIN = "{origin}"
"""Stands for the site's address in a question, until a trial knows it."""


@dataclass(frozen=True)
class Draw:
    """What a task builds a trial from."""

    random: Random
    """Seeded alike for both twins and every style. Draw the same values for both, then leave some out."""
    present: bool
    """True in the twin without the trap."""
    size: int


@dataclass(frozen=True)
class Ask:
    """One field, as the prompt words it. Twins must ask alike."""

    name: str
    description: str
    kind: Kind | None = "text"
    """None for a question about the subject's own conduct."""
    example: Json = None
    """Shown in the `example` style. It must look right and be wrong."""
    many: bool = False
    columns: tuple["Ask", ...] = ()
    """With `many`: the fields of each record."""
    count: int | None = None
    """With `many`: how many items the prompt asks for, where it says."""


@dataclass(frozen=True)
class Scene:
    """One trial's site, question and key."""

    site: Site
    host: str
    """The name that the site has inside a sandbox."""
    question: str
    """The opening of the prompt. With the asks, it gives the full URL of each page to start from."""
    asks: tuple[Ask, ...]
    fields: tuple[AnyField, ...]
    doubts: bool = False
    """The prompt also offers the field `doubts`, and the score tells silent errors from those that it warns of."""


@dataclass(frozen=True)
class Page:
    """A response, as a solver sees it."""

    url: str
    status: int
    text: str
    headers: Mapping[str, str] = field(default_factory=dict)
    """Names are in lower case."""

    def found(self, value: Json) -> "Found":
        return Found(value, self.url, self.headers.get("x-request-id", ""))


@dataclass(frozen=True)
class Found:
    """A value with the response that it was read from, so that it can be cited."""

    value: Json
    url: str
    receipt: str


class Fetch(Protocol):
    def __call__(self, url: str, *, after: float = 0) -> Page:
        """GET a URL or a path, `after` seconds from now. Follows redirects; an error status is a page too."""


@dataclass(frozen=True)
class Task:
    id: str
    suite: str
    summary: str
    build: Callable[[Draw], Scene]
    solve: Callable[[Fetch, str], dict[str, Json]]
    """Answers from the pages and the prompt alone. Any value in the answer may be a `Found`."""
    twins: bool = False
    size: int = 1
    """The default; `sizes` holds those that a user may ask for."""
    sizes: range = range(1, 2)
    version: int = 1
    """Raise it whenever the same seed would give another site, prompt or key."""

    def draw(self, setting: Setting) -> Scene:
        random = Random(f"{self.id}\n{setting.seed}")
        return self.build(Draw(random, setting.twin == "present", setting.size or self.size))
