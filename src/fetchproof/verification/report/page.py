"""The page for `verify` and `guard`: the faults by field and cause, each value in its surroundings."""

from collections import Counter
from pathlib import Path

from fetchproof.display import wording
from fetchproof.display.pages import render_page
from fetchproof.formats.verification import Verification
from fetchproof.verification.report import groups
from fetchproof.verification.report.groups import Finding, Group

# These keep the file within about 20 MB. Faults have the larger share.
MAX_FAULTS = 20_000
MAX_OTHERS = 3_000
# Up to this many findings, their groups start open.
_FEW = 12
_TONES = {
    **dict.fromkeys(("unsupported", "misattributed", "missed", "citation"), "bad"),
    "unclear": "warn",
    "supported": "good",
    **dict.fromkeys(("abstained", "skipped"), "none"),
}


def render(verification: Verification) -> str:
    faults, others = groups.fault_groups(verification), _other_groups(verification)
    sizes = Counter[str]()
    for group in faults + others:
        sizes[group.verdict] += sum(len(finding.fields) for finding in group.findings)
    sample = set(verification.sample)
    return render_page(
        Path(__file__).with_name("templates") / "verification.html",
        ("verification.js",),
        words=wording,
        report=groups,
        verification=verification,
        headline=groups.headline(verification),
        faults=_within(faults, MAX_FAULTS, sample),
        others=_within(others, MAX_OTHERS, sample),
        opens_faults=sum(len(group.findings) for group in faults) <= _FEW,
        opens_others=not faults and len(verification.fields) <= _FEW,
        sizes={verdict: sizes[verdict] for verdict in _TONES if sizes[verdict]},
        field_names=list(dict.fromkeys(group.field_name for group in faults + others if group.field_name)),
        sample=sample,
        tones=_TONES,
    ).decode()


def _other_groups(verification: Verification) -> list[Group]:
    names = groups.field_names(verification)
    alike: dict[tuple[str, str], list[Finding]] = {}
    for field in verification.fields:
        if not groups.is_fault(field):
            alike.setdefault((names[field.column or field.pointer], field.verdict), []).append(Finding((field,)))
    return [Group(f"{name}: {len(same):,} {verdict}", verdict, name, same) for (name, verdict), same in alike.items()]


def _within(listed: list[Group], most: int, sample: set[str]) -> list[tuple[Group, list[Finding]]]:
    """Each group with the findings that the page has room for. Small groups stay whole, and so does the sample."""
    share = most
    for done, size in enumerate(sorted(len(group.findings) for group in listed)):
        share = max(1, most // (len(listed) - done))
        if size > share:
            break
        most -= size
    return [
        (group, [one for at, one in enumerate(group.findings) if at < share or one.first.pointer in sample])
        for group in listed
    ]
