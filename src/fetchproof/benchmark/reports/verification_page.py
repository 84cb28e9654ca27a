"""The page for `verify` and `guard`: each value in its context, the faults first."""

from collections import Counter
from dataclasses import dataclass

from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.attention import needs_a_look
from fetchproof.benchmark.reports.pages import render_page
from fetchproof.formats.verification import FieldCheck, Verification

MAX_CARDS = 3000
_VALUE_LENGTH = 400
_CONTEXT_LENGTH = 300
_TONES = {
    "unsupported": "bad",
    "misattributed": "bad",
    "unclear": "warn",
    "supported": "good",
    "abstained": "none",
    "skipped": "none",
}


@dataclass(frozen=True)
class _Card:
    number: int
    field: FieldCheck
    claimed: str
    context: tuple[str, str, str]
    """The snippet before, in and after its span."""
    sampled: bool


def render(verification: Verification) -> str:
    sample = set(verification.sample)

    def urgency(numbered: tuple[int, FieldCheck]) -> tuple[bool, bool, bool]:
        field = numbered[1]
        return not needs_a_look(field), field.verdict == "unclear", field.pointer not in sample

    chosen = sorted(enumerate(verification.fields), key=urgency)[:MAX_CARDS]
    cards = [
        _Card(number, field, wording.shown(field.claimed, _VALUE_LENGTH), _context(field), field.pointer in sample)
        for number, field in chosen
    ]
    counts = {str(verdict): count for verdict, count in verification.counts.items()}
    return render_page(
        "verification.html",
        ("verification.js",),
        verification=verification,
        headline=_headline(verification),
        counts={verdict: counts[verdict] for verdict in _TONES if counts.get(verdict)},
        ties=Counter(field.tie for field in verification.fields),
        cards=cards,
        tones=_TONES,
    ).decode()


def _headline(verification: Verification) -> str:
    counts = verification.counts
    wrong = counts.get("unsupported", 0) + counts.get("misattributed", 0)
    values = wrong + counts.get("supported", 0) + counts.get("unclear", 0)
    if not values:
        return "The claim holds no value to check"
    count, anchored = (wrong, "not anchored") if wrong else (counts.get("supported", 0), "anchored")
    return f"{count} of {wording.counted(values, 'value')} {'is' if count == 1 else 'are'} {anchored} in the evidence"


def _context(field: FieldCheck) -> tuple[str, str, str]:
    snippet = field.snippet or ""
    start, end = field.span or (0, 0)
    before = snippet[:start] if start <= _CONTEXT_LENGTH else f"…{snippet[start - _CONTEXT_LENGTH : start]}"
    return before, wording.shortened(snippet[start:end], _VALUE_LENGTH), wording.shortened(snippet[end:], _VALUE_LENGTH)
