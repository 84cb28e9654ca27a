"""What an agent CLI's own file provides."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from fetchproof.benchmark.subjects.agents.access import Credential
from fetchproof.benchmark.subjects.agents.options import Options
from fetchproof.benchmark.subjects.agents.reading import Reading
from fetchproof.formats.subject import Limits


@dataclass(frozen=True)
class Terms:
    """What a CLI is to be configured for. It holds no secret."""

    model: str | None
    url: str
    at_vendor: bool
    subscription: bool
    options: Options
    limits: Limits


@dataclass(frozen=True)
class Configuration:
    """The manifest stores all of it."""

    arguments: tuple[str, ...]
    env: Mapping[str, str] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    """By their paths in HOME."""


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
    instructions_file: str
    skills_folder: str
    reports_cost: bool = False
    caveats: tuple[str, ...] = ()
