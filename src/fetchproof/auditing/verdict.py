"""`AUDIT-VERDICT.md`, and the same in short for a terminal."""

from collections.abc import Iterator

from fetchproof.auditing.writeup.sentences import MARK
from fetchproof.benchmark.reports.markdown import bullets, document, escape
from fetchproof.benchmark.reports.wording import reported
from fetchproof.display.wording import counted
from fetchproof.formats.audit import Audit, Finding
from fetchproof.text import printable

VERDICT = "AUDIT-VERDICT.md"

_SEAL_LIMITS = """\
A seal shows that the files are those that it lists. Whoever holds the folder can seal it again, so it proves something
only beside a digest that was published when the run ended. It cannot show that a subject is what the manifest says,
that the clock was right, that no other run was made and thrown away, or that a reply, its transcript, its log and its
score were not all forged together."""

_SETTLE = f"""\
- Write it plainly, with the subject, the measure and the figure: `NAME passed 7 of 10 trials.`
- Or let `fetchproof render` write it: `{{{{ result("NAME") }}}}`, `{{{{ table() }}}}`, `{{{{ caveats() }}}}`.
- Or have a model translate it, with `--reviewer`.
- If it says nothing about this run, put `{MARK}` after it."""

_STATED = {True: " (stated in the write-up)", False: " (left out of the write-up)", None: ""}


def render(audit: Audit) -> str:
    seal = f"{audit.seal}. Compare it with the digest that was published" if audit.seal else "none"
    digests = {"The run's seal": seal, "The write-up's SHA-256": audit.writeup_sha256}
    sections = {
        "What was audited": bullets(f"{name}: {digest}." for name, digest in digests.items() if digest),
        "Findings": "\n".join(line for finding in audit.findings for line in _finding(finding)),
        "How to settle what is unconfirmed": _SETTLE if any(each.unconfirmed for each in audit.findings) else "",
        "Caveats of the run": bullets(each.caveat.text + _STATED[each.stated] for each in audit.caveats),
        "What was checked": bullets(audit.checked),
        "What was not checked": bullets(audit.unchecked),
        "What a seal cannot prove": _SEAL_LIMITS,
        "Who reviewed, and by which method": bullets(_reviewers(audit)),
    }
    opening = f"{_tally(audit)}. It vouches for nothing under “What was not checked”."
    return document(f"Audit verdict: {audit.verdict}", opening, sections)


def in_short(audit: Audit) -> str:
    lines = [f"{audit.verdict}: {_tally(audit)}"]
    for finding in audit.findings:
        lines.append(f"{finding.number:>3}. {_label(finding)}: {' '.join(finding.text.split())}")
        lines += [f"       {' '.join(evidence.split())}" for evidence in finding.evidence]
    lines += [f"\nTo settle what is unconfirmed:\n{_SETTLE}"] * any(each.unconfirmed for each in audit.findings)
    return printable("\n".join(lines))


def _tally(audit: Audit) -> str:
    blocking = sum(finding.blocking for finding in audit.findings)
    unconfirmed = sum(finding.unconfirmed for finding in audit.findings)
    notes = counted(len(audit.findings) - blocking - unconfirmed, "note")
    return f"{counted(blocking, 'blocking finding')}, {unconfirmed} unconfirmed, {notes}"


def _label(finding: Finding) -> str:
    weight = "blocking" if finding.blocking else "unconfirmed" if finding.unconfirmed else "note"
    return f"{weight} ({finding.check}{f', line {finding.line}' if finding.line else ''})"


def _finding(finding: Finding) -> Iterator[str]:
    marker = f"{finding.number}. "
    yield f"{marker}**{_label(finding).capitalize()}.** {escape(finding.text)}"
    yield from (f"{' ' * len(marker)}- {escape(evidence)}" for evidence in finding.evidence)


def _reviewers(audit: Audit) -> Iterator[str]:
    yield f"{audit.auditor}, by fixed rules. They judge every statement."
    if review := audit.review:
        about = f"version {review.reviewer.version or 'unknown'}; models: {reported(review.usage.models)}"
        yield (
            f"{review.reviewer.name} ({about}; isolation: {review.isolation}), by translating the sentences that "
            f"the rules left unconfirmed. Its prompt and transcript are in {review.folder}."
        )
    else:
        yield "No model and no person took part."
