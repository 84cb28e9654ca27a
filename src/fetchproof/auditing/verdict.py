"""`AUDIT-VERDICT.md`, and the same in short for a terminal."""

from collections.abc import Iterator

from fetchproof.benchmark.reports.markdown import bullet_section, escape
from fetchproof.benchmark.reports.wording import counted, reported
from fetchproof.formats.audit import Audit, Finding
from fetchproof.text import printable

VERDICT = "AUDIT-VERDICT.md"

_SEAL_LIMITS = """\
A seal shows that the files are those that it lists. Whoever holds the folder can seal it again, so it proves something
only beside a digest that was published when the run ended. It cannot show that a subject is what the manifest says,
that the clock was right, that no other run was made and thrown away, or that a reply, its transcript, its log and its
score were not all forged together."""

_STATED = {True: " (stated in the write-up)", False: " (left out of the write-up)", None: ""}


def render(audit: Audit) -> str:
    blocks = [
        f"# Audit verdict: {audit.verdict}",
        f"{_tally(audit)}. It vouches for nothing under “What was not checked”.",
    ]
    blocks += bullet_section("What was audited", _identities(audit))
    if audit.findings:
        blocks += ["## Findings", "\n".join(line for finding in audit.findings for line in _finding(finding))]
    blocks += bullet_section("Caveats of the run", (each.caveat.text + _STATED[each.stated] for each in audit.caveats))
    blocks += bullet_section("What was checked", audit.checked)
    blocks += bullet_section("What was not checked", audit.unchecked)
    blocks += ["## What a seal cannot prove", _SEAL_LIMITS]
    blocks += bullet_section("Who reviewed, and by which method", _reviewers(audit))
    return "\n\n".join(blocks) + "\n"


def in_short(audit: Audit) -> str:
    lines = [f"{audit.verdict}: {_tally(audit)}"]
    for finding in audit.findings:
        lines.append(f"{finding.number:>3}. {_label(finding)}: {' '.join(finding.text.split())}")
        lines += [f"       {' '.join(evidence.split())}" for evidence in finding.evidence]
    return printable("\n".join(lines))


def _tally(audit: Audit) -> str:
    blocking = sum(finding.blocking for finding in audit.findings)
    return f"{counted(blocking, 'blocking finding')}, {len(audit.findings) - blocking} not blocking"


def _label(finding: Finding) -> str:
    weight = "a model's opinion" if finding.by == "model" else "blocking" if finding.blocking else "not blocking"
    return f"{weight} ({finding.check}{f', line {finding.line}' if finding.line else ''})"


def _finding(finding: Finding) -> Iterator[str]:
    marker = f"{finding.number}. "
    yield f"{marker}**{_label(finding).capitalize()}.** {escape(finding.text)}"
    yield from (f"{' ' * len(marker)}- {escape(evidence)}" for evidence in finding.evidence)


def _identities(audit: Audit) -> Iterator[str]:
    advice = " Hold it against the digest that was published." if audit.seal else ""
    yield f"The run's seal: {audit.seal or 'none'}.{advice}"
    if audit.writeup_sha256:
        yield f"The write-up's SHA-256: {audit.writeup_sha256}."


def _reviewers(audit: Audit) -> Iterator[str]:
    yield f"{audit.auditor}, by fixed rules. They alone decide the verdict."
    if review := audit.review:
        about = f"version {review.reviewer.version or 'unknown'}; models: {reported(review.usage.models)}"
        yield (
            f"{review.reviewer.name} ({about}; isolation: {review.isolation}), by reading. Its findings are a model's "
            f"and decide nothing. Its prompt and transcript are in {review.folder}."
        )
    else:
        yield "No model and no person took part."
