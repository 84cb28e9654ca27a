"""What an audit has noted so far. A fault that recurs in many trials is one finding."""

from collections import Counter
from dataclasses import dataclass, field

from msgspec.structs import replace

from fetchproof.benchmark.reports.wording import shortened
from fetchproof.formats.audit import Check, Finding

_EXAMPLES = 8
_LONGEST_EVIDENCE = 400


@dataclass
class Worksheet:
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    _evidence: dict[Finding, list[str]] = field(default_factory=dict)
    _counts: Counter[Finding] = field(default_factory=Counter)

    def note(self, check: Check, text: str, *evidence: str, blocking: bool = False, line: int | None = None) -> None:
        self.add(Finding(check=check, blocking=blocking, text=text, line=line), *evidence)

    def block(self, check: Check, text: str, *evidence: str, line: int | None = None) -> None:
        self.note(check, text, *evidence, blocking=True, line=line)

    def add(self, finding: Finding, *evidence: str) -> None:
        kept = self._evidence.setdefault(finding, [])
        new = [item for item in (shortened(item, _LONGEST_EVIDENCE) for item in evidence) if item not in kept]
        kept += new[: _EXAMPLES - len(kept)]
        self._counts[finding] += len(new)

    def findings(self) -> tuple[Finding, ...]:
        ordered = sorted(self._evidence, key=lambda finding: not finding.blocking)
        return tuple(replace(each, number=number, evidence=self._shown(each)) for number, each in enumerate(ordered, 1))

    def _shown(self, finding: Finding) -> tuple[str, ...]:
        kept = self._evidence[finding]
        more = self._counts[finding] - len(kept)
        return (*kept, f"and {more:,} more") if more else tuple(kept)
