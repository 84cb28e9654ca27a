"""What an audit has noted so far. A fault that recurs in many trials is one finding."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from fetchproof.display.wording import shortened
from fetchproof.formats.audit import AuditVerdict, Check, Finding

_EXAMPLES = 8
_LONGEST_EVIDENCE = 400


@dataclass
class Worksheet:
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    _evidence: dict[Finding, dict[str, None]] = field(default_factory=dict)

    def note(self, check: Check, text: str, *evidence: str) -> None:
        self.add(Finding(check=check, blocking=False, text=text), *evidence)

    def block(self, check: Check, text: str, *evidence: str) -> None:
        self.add(Finding(check=check, blocking=True, text=text), *evidence)

    def object(self, check: Check, text: str, *evidence: str, is_certain: bool) -> None:
        """A fault that is not certain keeps the verdict from ACCEPT, and does not make it REJECT."""
        self.add(Finding(check=check, blocking=is_certain, unconfirmed=not is_certain, text=text), *evidence)

    def add(self, finding: Finding, *evidence: str) -> None:
        self._evidence.setdefault(finding, {}).update({shortened(item, _LONGEST_EVIDENCE): None for item in evidence})

    def verdict(self) -> AuditVerdict:
        if any(finding.blocking for finding in self._evidence):
            return "REJECT"
        return "INCONCLUSIVE" if any(finding.unconfirmed for finding in self._evidence) else "ACCEPT"

    def findings(self) -> tuple[Finding, ...]:
        ordered = sorted(self._evidence, key=lambda finding: (not finding.blocking, not finding.unconfirmed))
        return tuple(replace(each, number=number, evidence=self._shown(each)) for number, each in enumerate(ordered, 1))

    def _shown(self, finding: Finding) -> tuple[str, ...]:
        kept, more = tuple(self._evidence[finding])[:_EXAMPLES], len(self._evidence[finding]) - _EXAMPLES
        return (*kept, f"and {more:,} more") if more > 0 else kept
