"""What an agent CLI's own file provides."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from fetchproof.benchmark.subjects.agents.access import Access, Credential
from fetchproof.benchmark.subjects.agents.options import Options
from fetchproof.benchmark.subjects.agents.reading import Reading
from fetchproof.formats.subject import Limits


@dataclass(frozen=True)
class Terms:
    """What a CLI is to be configured for."""

    model: str | None
    access: Access
    options: Options
    limits: Limits


@dataclass(frozen=True)
class Configuration:
    """The manifest stores it, without texts and secrets. An argument that starts with ~/ is a path in HOME."""

    arguments: tuple[str, ...]
    env: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    """By their paths in HOME. An empty one is not written."""


@dataclass(frozen=True, kw_only=True)
class Cli:
    name: str
    package: str
    """On npm."""
    url_variable: str
    find_credential: Callable[[], Credential]
    """Raises a `FetchproofError` that says how to get one."""
    configure: Callable[[Terms], Configuration]
    reading: type[Reading]
    efforts: tuple[str, ...]
    skills_folder: str
    reports_cost: bool = False
    caveats: tuple[str, ...] = ()
