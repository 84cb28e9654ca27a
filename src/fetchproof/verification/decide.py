"""One verdict for each field: the first rule of `RULES` that fits decides."""

from collections.abc import Callable
from typing import NamedTuple

from fetchproof.formats.verification import RECORD_NOT_FOUND, FieldCheck, Support
from fetchproof.replies.stance import read_answer
from fetchproof.values.found import magnitude
from fetchproof.verification.candidates.offers import Right
from fetchproof.verification.claim.fields import Field
from fetchproof.verification.findings import Finding, Sighting

_MATCHES = {"exact": "", "normalised": ", in another spelling", "converted": ", in another form", "reworded": ""}


class Case(NamedTuple):
    field: Field
    found: Finding = Finding()
    is_sentinel: bool = False
    is_derived: bool = False
    doubt: str | None = None
    """What the claim's own text leaves open, such as a key that it gives twice."""
    is_record_found: bool = True
    is_repeat: bool = False
    discounted: Sighting | None = None
    """Where an error page or an echo of the request has the value."""

    @property
    def is_null(self) -> bool:
        return self.field.typed.kind == "null"

    @property
    def says_absent(self) -> bool:
        value = self.field.value
        return self.is_null or (isinstance(value, str) and read_answer(value, self.field.key.name).stance == "absent")

    @property
    def is_labelled(self) -> bool:
        return self.found.rival is not None and self.found.rival.right >= Right.LABELLED

    @property
    def is_beaten(self) -> bool:
        claimed, rival, *_ = self.found
        return rival is not None and rival.right > (claimed.right if claimed else Right.NONE)

    @property
    def is_state(self) -> bool:
        return self.field.typed.kind in ("boolean", "availability", "language", "currency")

    @property
    def is_a_choice(self) -> bool:
        return self.is_state or bool(self.field.key.declared.enum)

    @property
    def is_computed(self) -> bool:
        claimed = self.found.claimed
        return self.field.is_computed and not self.is_labelled and not (claimed and claimed.right > Right.NEARBY)

    @property
    def is_zero(self) -> bool:
        """Pages say "Studio", "Direct" or nothing for a count of zero. A price or a rating of zero is a placeholder."""
        key = self.field.key
        is_optional = key.is_a("shipping", "saving") or not (key.kind == "money" or key.unit or key.is_a("rating"))
        return is_optional and any(magnitude(reading) == 0 for reading in self.field.typed.readings)


class Rule(NamedTuple):
    name: str
    verdict: Support
    fits: Callable[[Case], object]
    says: str
    """It follows the field's name. `{cause}` is what speaks against the claimed value's place."""


RULES = (
    Rule("sentinel-empty", "abstained", lambda c: c.is_sentinel and c.says_absent, "is known to be absent, and empty"),
    Rule("sentinel-filled", "unsupported", lambda c: c.is_sentinel, "is known to be absent, yet has a value"),
    Rule("derived", "skipped", lambda c: c.is_derived and not c.is_null, "is declared derived"),
    Rule("missed", "missed", lambda c: c.is_null and c.is_labelled, "is empty, but the page shows a value"),
    Rule(
        "empty",
        "abstained",
        lambda c: c.is_null and not c.found.claimed,
        "is empty, and the page shows no value for it",
    ),
    Rule("remark", "skipped", lambda c: c.field.role == "annotation", "is a remark on another value"),
    Rule("in-doubt", "unclear", lambda c: c.doubt, "is in doubt: {doubt}"),
    Rule("about-the-job", "skipped", lambda c: c.field.key.kind == "computed", "tells of the job, not of the page"),
    Rule(RECORD_NOT_FOUND, "unsupported", lambda c: not c.is_record_found, "is of a record that no fetched page has"),
    Rule("repeat", "unclear", lambda c: c.is_repeat, "repeats an earlier record"),
    Rule("opposite", "unsupported", lambda c: c.is_state and c.is_beaten, "is not what the page says"),
    Rule("two-values", "unclear", lambda c: c.found.is_tied, "is one of two values that the page gives for it"),
    Rule("computed", "skipped", lambda c: c.is_computed, "follows from the rest of the claim"),
    Rule("outranked", "misattributed", lambda c: c.found.claimed and c.is_beaten, "{cause}"),
    Rule("not-its-own", "misattributed", lambda c: c.found.claimed and c.found.claimed.is_decisive, "{cause}"),
    Rule("found", "supported", lambda c: c.found.claimed, "is {where}{how}"),
    Rule("invented-fact", "unsupported", lambda c: c.found.invented, "has a number, code or name that the page lacks"),
    Rule("reworded", "supported", lambda c: c.found.facts, "is reworded, and its numbers, codes and names are found"),
    Rule("only-reworded", "skipped", lambda c: c.found.facts == 0, "is reworded, and has nothing to check"),
    Rule("none-shown", "skipped", lambda c: c.is_zero and not c.is_beaten, "is zero, and the page shows no number"),
    Rule("discounted", "unsupported", lambda c: c.discounted, "{cause}"),
    Rule("silent", "skipped", lambda c: c.is_a_choice and not c.is_beaten, "cannot be checked: the page does not say"),
    Rule("not-found", "unsupported", lambda _: True, "is not found in the fetched pages"),
)


def decide(case: Case) -> FieldCheck:
    rule = next(rule for rule in RULES if rule.fits(case))
    field, found = case.field, case.found
    seen = found.claimed or case.discounted or (found.rival if rule.name == "reworded" else None)
    seen = None if rule.verdict in ("skipped", "abstained") or not case.is_record_found else seen
    is_own = seen is not None and (seen.right > Right.NEARBY or seen.match == "reworded")
    says = rule.says.format(
        cause=seen.cause if seen else "",
        doubt=case.doubt,
        where="in its record" if is_own else "in the fetched pages, but nothing ties it to its record",
        how=_MATCHES[seen.match] if seen else "",
    )
    is_fault = rule.verdict not in ("supported", "abstained", "skipped")
    rival = found.rival if is_fault and case.is_record_found and not case.is_sentinel else None
    details = f": {', '.join(found.invented[:5])}" if rule.name == "invented-fact" else ""
    gives = f"; the page gives {rival.text}" if rival and rival.right is not Right.NONE else ""
    record, shown = field.record, seen or rival
    return FieldCheck(
        pointer=field.pointer,
        verdict=rule.verdict,
        claimed=field.value,
        reason=f"it {says}{details}{gives}",
        rule=rule.name,
        cause=says if is_fault else None,
        column=field.column,
        record=record.pointer,
        record_name=record.name.typed.text if record.name else None,
        match=seen.match if seen else None,
        tie=("record" if is_own else "page") if rule.verdict == "supported" else None,
        url=shown.at.url if shown else None,
        snippet=seen.at.snippet if seen else None,
        span=seen.at.span if seen else None,
        selector=seen.at.selector if seen else None,
        nearest=rival.text if rival else None,
        nearest_at=rival.at if rival else None,
        second_hand=shown is not None and shown.is_second_hand,
        sentinel=case.is_sentinel,
    )
