"""A failed verification as plain text, for an assertion."""

from fetchproof.formats.verification import Verification
from fetchproof.text import printable
from fetchproof.verification.report.groups import Finding, fault_groups

_MOST_GROUPS = 20
_MOST_IN_A_GROUP = 5
_VALUE_LENGTH = 100


def failure_message(verification: Verification) -> str:
    groups = fault_groups(verification)
    lines = [f"the claim is not anchored: {' '.join(verification.faults)}"]
    for group in groups[:_MOST_GROUPS]:
        lines += [f"  {group.title}", *map(_line, group.findings[:_MOST_IN_A_GROUP])]
        if len(group.findings) > _MOST_IN_A_GROUP:
            lines.append(f"    and {len(group.findings) - _MOST_IN_A_GROUP:,} more")
    if len(groups) > _MOST_GROUPS:
        lines.append(f"  and {len(groups) - _MOST_GROUPS:,} more kinds of fault")
    return "\n".join(printable(line).replace("\n", "\\n") for line in lines)


def _line(finding: Finding) -> str:
    field = finding.first
    remarks = (finding.name and f"in {finding.name!r}", field.nearest and f"the page gives {field.nearest!r:.100}")
    said = f"    {finding.pointer} = {finding.claimed(_VALUE_LENGTH)} is {field.verdict}"
    return "; ".join(filter(None, (said, *remarks, finding.detail)))
