"""A subject: as a plan names it, as it was found, and what it did in one trial."""

from typing import Literal

from msgspec import Struct

from fetchproof.formats.key import Ability
from fetchproof.formats.storage import Json

Ending = Literal[
    "finished", "timeout", "turn_limit", "money_limit", "resource_limit", "flooded", "crashed",
    "bad_credential", "rate_limited", "api_error", "missing_program",
]  # fmt: skip

SPOILED: frozenset[Ending] = frozenset({"bad_credential", "rate_limited", "api_error", "missing_program"})
"""The set-up's failures: kept on record and never scored. Every other ending is the subject's own."""

HOPELESS: frozenset[Ending] = frozenset({"bad_credential", "missing_program"})
"""Failures that no retry mends, so they stop the run."""


class SubjectSpec(Struct, frozen=True, kw_only=True):
    name: str
    """What reports call it: `claude:MODEL`, `command`, `control:honest`, or a plan's own label."""
    kind: str
    """`claude`, `codex`, `gemini`, `model`, `command`, `control`, or one that another package adds."""
    variant: str | None = None
    """What follows the colon: a model, or a control's name."""
    command: str | None = None
    base_url: str | None = None
    abilities: tuple[Ability, ...] | None = None
    """Replaces the kind's own abilities."""
    options: dict[str, Json] = {}
    """Settings of this kind alone. Never a secret: the manifest stores them."""


class Limits(Struct, frozen=True, kw_only=True):
    """What one trial may take."""

    timeout: float = 600
    turns: int | None = None
    usd: float | None = None
    memory: int = 2048
    """MiB, for all its processes together. An agent with Chromium on a small page takes a fifth of this."""
    disk: int = 1024
    """MiB, in its working folder, HOME and temporary folders."""
    processes: int = 512


DEFAULT_LIMITS = Limits()


class SubjectInfo(Struct, frozen=True, kw_only=True):
    """What the manifest says of a subject, before any trial."""

    name: str
    scripted: bool = False
    """A script, not an agent. Every report says so."""
    version: str | None = None
    abilities: tuple[Ability, ...]
    launch: tuple[str, ...] = ()
    configuration: dict[str, str] = {}
    """Variables and files that it is given, by name, with no secret."""
    files: dict[str, str] = {}
    """The SHA-256 of each file that it runs or is instructed by. A skill or a folder of packages has one for all."""
    credential: str | None = None
    """The name of the one credential passed in."""
    reports_cost: bool | None = None
    """False for one that can spend money and will not say how much, so that no budget can be kept."""
    usd_per_trial: float = 0
    """What a trial costs, where that is known ahead."""
    allowed_hosts: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()
    """What a reader of the results must know: a limit that cannot be enforced, an endpoint not the vendor's."""


class Usage(Struct, frozen=True, kw_only=True):
    """What a subject reported of itself. None is unknown, never zero."""

    models: tuple[str, ...] | None = None
    tools: tuple[str, ...] | None = None
    skills: tuple[str, ...] | None = None
    turns: int | None = None
    input_tokens: int | None = None
    """Cached tokens included."""
    cached_tokens: int | None = None
    output_tokens: int | None = None
    usd: float | None = None


class Outcome(Struct, frozen=True, kw_only=True):
    """What a subject gave back, with secrets removed."""

    reply: str
    ending: Ending = "finished"
    detail: str = ""
    """For any other ending than `finished`: what happened, in plain words."""
    transcript: Json
    """In ATIF."""
    usage: Usage = Usage()
    refused: tuple[str, ...] = ()
    """`host:port` of each connection that the sandbox refused, or the name alone where its lookup was refused."""
    retry_after: float | None = None
    """Seconds that the model's API asked to be left alone."""
    raw: dict[str, bytes] = {}
    """Files to keep beside the transcript, by name: `stream.jsonl`, `stderr.txt`."""
