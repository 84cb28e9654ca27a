"""What a run was: written before its first trial, and never changed."""

from msgspec import Struct

from fetchproof.formats.hits import Style
from fetchproof.formats.plan import Plan
from fetchproof.formats.storage import FORMAT, Versioned
from fetchproof.formats.subject import SubjectInfo
from fetchproof.formats.trial import Isolation


class TaskInfo(Struct, frozen=True, kw_only=True):
    version: int
    twins: bool
    site_sha256: str
    """Of the code and data that build its site and key."""
    prompts_sha256: dict[Style, str]
    """For each style: of the first trial's prompt, with `{origin}` for the site's address."""


class Software(Struct, frozen=True, kw_only=True):
    """On the machine that runs the trials."""

    fetchproof: str
    scorer_sha256: str
    """Of the code and data that read a reply and judge it."""
    python: str
    platform: str
    dependencies: dict[str, str]
    revision: str | None = None
    """Where fetchproof came from git: its commit, with `-dirty` after it if its files had been edited."""


class Setup(Struct, frozen=True, kw_only=True):
    """What a machine brings to a plan."""

    subjects: tuple[SubjectInfo, ...]
    """In the plan's order."""
    tasks: dict[str, TaskInfo]
    software: Software
    isolation: Isolation
    """Of every subject that launches a program. The others fetch from inside fetchproof."""


class Manifest(Setup, frozen=True, kw_only=True):
    """`manifest.json`."""

    format: int = FORMAT
    created: str
    """ISO 8601, in UTC."""
    plan: Plan
    """With its seed, and without the secrets of any command line or base URL."""
    plan_revision: str | None = None
    """The git commit of the folder that holds the plan's file, or else of the working folder."""
    policies: dict[str, str]
    """In words: how a reply becomes a claim, what a timeout does, what is retried, and the order of trials."""


MID_RUN = "while trials ran, "
"""Opens a change that was found only after the last trial, when trials from both sides of it were already pooled."""

SINCE_REPEATED = "since the run that this repeats, "
UNCHECKED = "versions could not be checked again after the last trial: "


class Start(Struct, frozen=True, kw_only=True):
    """One time that the run was started or resumed."""

    time: str
    pending: int
    """Trials without a score at that time, each twin on its own."""
    jobs: int
    workers: int | None = None
    """None for a run on one machine."""
    budget: float | None = None
    changes: tuple[str, ...] = ()
    """How the set-up differed from the manifest, in words."""
    redone: tuple[str, ...] = ()
    """Trials that had been stored, were found missing or damaged, and so were run again. A reader must know."""
    unsealed: str | None = None
    """The digest of the seal that this start made void."""


class History(Versioned, frozen=True, kw_only=True):
    """`history.json`."""

    starts: tuple[Start, ...] = ()
