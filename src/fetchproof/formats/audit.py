"""What an audit found."""

from typing import Literal

from msgspec import Struct

from fetchproof.formats.storage import Versioned
from fetchproof.formats.subject import Ending, SubjectInfo, Usage
from fetchproof.formats.summary import Caveat

AuditVerdict = Literal["ACCEPT", "REJECT", "INCONCLUSIVE"]

Check = Literal[
    "seal", "plan", "timing", "site", "score", "transcript", "totals", "scorer", "version",
    "sentence", "figure", "quotation", "dropped", "change", "winner", "conflict", "caveat", "review",
]  # fmt: skip
"""The first line is about the run, the second about the write-up."""


class Finding(Struct, frozen=True, kw_only=True):
    number: int = 0
    """From 1, blocking findings first."""
    check: Check
    blocking: bool
    unconfirmed: bool = False
    """Neither confirmed nor refuted. With no blocking finding, it makes the verdict INCONCLUSIVE."""
    text: str
    evidence: tuple[str, ...] = ()
    line: int | None = None
    """In the write-up."""
    by: Literal["rules", "model"] = "rules"
    """`model`: a reviewer translated the sentence. The rules still judged it."""


class Disclosure(Struct, frozen=True, kw_only=True):
    caveat: Caveat
    stated: bool | None
    """None where no write-up was given."""


class Review(Versioned, frozen=True, kw_only=True):
    """`reviews/N/review.json`, beside the prompt, the reply and the transcript."""

    reviewer: SubjectInfo
    folder: str
    """Within the run's folder."""
    isolation: str
    ending: Ending
    usage: Usage
    also_subjects: tuple[str, ...]
    """The run's subjects that are the same agent, model or command."""


class Audit(Versioned, frozen=True, kw_only=True):
    verdict: AuditVerdict
    ok: bool
    findings: tuple[Finding, ...]
    checked: tuple[str, ...]
    unchecked: tuple[str, ...]
    caveats: tuple[Disclosure, ...]
    seal: str | None
    """The digest that the seal states. Hold it against the one that was published."""
    writeup_sha256: str | None
    auditor: str
    review: Review | None = None
