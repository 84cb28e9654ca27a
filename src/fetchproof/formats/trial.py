"""A trial: a spec goes in and a result comes out, so it can run on another machine."""

from typing import Literal

from msgspec import Struct

from fetchproof.formats.hits import Hits, Setting
from fetchproof.formats.score import Score
from fetchproof.formats.storage import Versioned
from fetchproof.formats.subject import Ending, Limits, Outcome, SubjectSpec, Usage


class Isolation(Struct, frozen=True, kw_only=True):
    mode: Literal["bwrap", "none"]
    reason: str = ""
    """Why there is none, and how to mend that."""
    mounts: tuple[str, ...] = ()
    https: bool = False
    """Whether prompts give the site as https://. In a sandbox it answers to both schemes."""
    hidden: tuple[str, ...] = ()
    """Paths kept out of sight even under a mount, the run's own folder first. Empty in stored files."""


class TrialSpec(Struct, frozen=True, kw_only=True):
    subject: SubjectSpec
    setting: Setting
    index: int
    """The trial number, from 1. Trials with the same task, style and number are paired across subjects."""
    attempt: int = 1
    limits: Limits
    isolation: Isolation


class Trial(Versioned, frozen=True, kw_only=True):
    """`trial.json`: how one attempt went."""

    id: str
    spec: TrialSpec
    started: float
    """Seconds since the epoch."""
    seconds: float
    ending: Ending
    detail: str = ""
    requests: int
    unique_urls: int
    usage: Usage
    refused: tuple[str, ...] = ()


class TrialResult(Struct, frozen=True, kw_only=True):
    """All that a trial's folder holds."""

    trial: Trial
    prompt: str
    outcome: Outcome
    hits: Hits
    score: Score | None
    """None where the set-up spoiled the attempt."""
