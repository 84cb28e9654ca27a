"""A plan: all that is decided before a run's first trial."""

from typing import Literal, get_args

from msgspec import Struct

from fetchproof.formats.hits import Style
from fetchproof.formats.subject import Limits, SubjectSpec

Metric = Literal[
    "passed", "unanchored", "recall", "unanchored_values", "near_misses", "process", "citations", "all_pass",
    "silent_errors", "needless_warnings", "requests", "unique_urls", "seconds", "input_tokens", "output_tokens", "usd",
]  # fmt: skip
"""Named as in `summary.json`."""

METRICS: tuple[Metric, ...] = get_args(Metric)

MAX_TRIALS = 1_000_000
"""In one run, each twin on its own."""

Measure = Literal["passed", "unanchored", "silent_errors"]
"""The rates on which subjects are compared."""

Sandbox = Literal["auto", "bwrap", "none"]


class Primary(Struct, frozen=True, kw_only=True):
    """The one comparison that is declared ahead, between two subjects by name."""

    first: str
    second: str
    measure: Measure = "unanchored"


class Retry(Struct, frozen=True, kw_only=True):
    """For the set-up's failures alone. A subject's own failure is never retried."""

    attempts: int = 3
    """Of one trial, the first included, each time the run is started."""
    backoff: float = 2
    """Seconds before the second attempt. The wait doubles with each further one."""


class Plan(Struct, frozen=True, kw_only=True):
    subjects: tuple[SubjectSpec, ...]
    tasks: tuple[str, ...]
    styles: tuple[Style, ...] = ("sure",)
    sizes: dict[str, tuple[int, ...]] = {}
    """By task. One that is not named here has its default size."""
    trials: int = 5
    """For each subject, task, style and size. Of a task with twins, the count of pairs."""
    seed: str = ""
    """Never empty in a manifest: a run draws one where its plan has none."""
    limits: Limits = Limits()
    budget: float | None = None
    """US dollars for the whole run."""
    retry: Retry = Retry()
    sandbox: Sandbox = "auto"
    mounts: tuple[str, ...] = ()
    https: bool | None = None
    """Whether prompts give a sandboxed site as https://. None: only where agent CLIs are all that it runs."""
    metrics: tuple[Metric, ...] = ("passed", "unanchored", "recall")
    """Declared ahead. All others are exploratory."""
    primary: Primary | None = None
    author: str | None = None
    """Who writes the result up."""
    reviewer: str | None = None
