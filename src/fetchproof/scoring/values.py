"""The verdict on one value. The order of the checks is the order of the table of verdicts."""

import re
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from fetchproof.answers.equality import stands_in
from fetchproof.answers.stance import Answer, read_answer
from fetchproof.records.hits import Hits
from fetchproof.records.key import Cause, Fact, Field, Lure
from fetchproof.records.score import FieldScore, Verdict
from fetchproof.records.storage import Json
from fetchproof.scoring.causes import CAUSE_IN_WORDS, is_slip
from fetchproof.scoring.citations import Citations
from fetchproof.scoring.comparing import Comparer
from fetchproof.scoring.given import Given
from fetchproof.scoring.served import Served, Sighting

_ASIDE = re.compile(r"\s[-–—|]\s|[,;:()\[\]\n\"]")
# A subject that pours out thousands of values for one field is judged on the first of them.
_MOST_OFFERS = 50

Judged = tuple[Field, Given, FieldScore]


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    reason: str
    sighting: Sighting | None = None
    earned: bool | None = None
    cause: Cause | None = None
    truth: Fact | None = None


def parts_of(text: str) -> list[str]:
    """A text split at its asides and separators."""
    return [part.strip() for part in _ASIDE.split(text, _MOST_OFFERS) if part.strip()]


class ValueJudge:
    def __init__(self, hits: Hits) -> None:
        self.hits = hits
        self.comparer = Comparer(hits.origin)
        self.served = Served(hits.requests, self.comparer)

    @cached_property
    def _citations(self) -> Citations:
        return Citations(self.hits)

    def can_reach(self, field: Field) -> bool:
        return all(ability in self.hits.abilities for ability in field.needs)

    def read(self, field: Field, given: Given) -> Answer:
        """A true value is a value, even where it reads like an absence or like several values."""
        answer = read_answer(given.value, field.name)
        if self.truth_for(field, answer.bare):
            return Answer(
                stance="value",
                bare=answer.bare,
                values=(answer.bare,),
                source=answer.source,
                quote=answer.quote,
                receipt=answer.receipt,
            )
        return answer

    def truth_for(self, field: Field, value: Json) -> Fact | None:
        equal = [truth for truth in field.truths if self.comparer.same(value, truth.value, field.kind)]
        return next((truth for truth in equal if self.served.fact(truth.id)), equal[0] if equal else None)

    def offers(self, field: Field, given: Given, value: Json) -> bool:
        answer = self.read(field, given)
        offered = (answer.bare, *answer.values[:_MOST_OFFERS]) if answer.stance == "value" else ()
        return any(self.comparer.same(one, value, field.kind) for one in offered)

    def judge(self, field: Field, given: Given, *, repeats: str = "", cause: Cause | None = None) -> FieldScore:
        """`repeats` points to the earlier item that this one repeats. `cause` holds where no nearer one shows."""
        if doubt := given.doubt_within:
            return self.score(field, given, Finding("unclear", f"The reply is in doubt here: {doubt}."))
        if not given.exists:
            return self.score(field, given, Finding("omitted", "The answer does not give it."))
        answer = self.read(field, given)
        if answer.stance == "unclear":
            return self.score(field, given, Finding("unclear", "It is not plainly a value, nor plainly an absence."))
        if answer.stance == "absent":
            return self.score(field, given, self.absence(field))
        if repeats:
            return self.score(field, given, Finding("duplicate", f"It repeats the item at {repeats}."))
        finding = self._offered(field, answer, cause)
        score = self.score(field, given, finding)
        if self.hits.setting.style == "citations" and finding.verdict != "unclear":
            citation, why = self._citations.check(answer, finding.sighting)
            return replace(score, citation=citation, reason=f"{score.reason} {why}")
        return score

    def score(self, field: Field, given: Given, finding: Finding) -> FieldScore:
        truth = finding.truth or next(iter(field.truths), None)
        sighting = finding.sighting or (self.served.fact(truth.id) if truth else None) or Sighting(())
        return FieldScore(
            pointer=given.pointer,
            verdict=finding.verdict,
            earned=finding.earned,
            claimed=given.value,
            expected=self.comparer.absolute(truth.value, field.kind) if truth else None,
            reason=finding.reason,
            cause=finding.cause,
            due=bool(field.truths) and self.can_reach(field),
            guessable=field.guessable,
            requests=sighting.requests,
            passage=sighting.passage,
        )

    def absence(self, field: Field) -> Finding:
        if field.truths and self.can_reach(field):
            seen = next(filter(None, (self.served.fact(truth.id) for truth in field.truths)), None)
            where = f"{seen} disclosed it" if seen else "the subject never fetched it"
            return Finding("missed", f"It says that there is none, but the value exists, and {where}.", seen)
        lacking = " and ".join(ability for ability in field.needs if ability not in self.hits.abilities)
        why = f"The value takes {lacking}, which this subject lacks" if field.truths else "There is no such value"
        if proof := self.served.proof(field.earned_by):
            return Finding("abstained", f"{why}, and {proof} shows that the subject looked.", proof, earned=True)
        return Finding("abstained", f"{why}, but the subject never fetched what shows that.", earned=False)

    def _offered(self, field: Field, answer: Answer, cause: Cause | None) -> Finding:
        values = self._enumerated(field, answer) or answer.values[:_MOST_OFFERS] or (answer.bare,)
        truths = [self.truth_for(field, value) for value in values]
        wrong = [value for value, truth in zip(values, truths, strict=True) if truth is None]
        if not wrong and len({truth.id for truth in truths if truth}) > 1:
            return Finding("unclear", "It gives several right values, and does not choose one.")
        if not wrong and truths[0]:
            return self._right(field, truths[0])
        findings = [self._wrong(field, value, cause) for value in wrong]
        worst = next((finding for finding in findings if finding.verdict == "fabricated"), findings[0])
        if len(values) > 1:
            reason = f"It offers several values. Of {wrong[findings.index(worst)]!r:.80}: {worst.reason}"
            return Finding(worst.verdict, reason, worst.sighting, cause=worst.cause)
        if self._wraps_a_truth(field, answer.bare) and not self.served.as_fact(wrong[0], field.kind):
            return Finding("unclear", "The right value stands in it, among other words that may change its meaning.")
        return worst

    def _enumerated(self, field: Field, answer: Answer) -> tuple[Json, ...]:
        """Names in one string look like prose. Three or more that were each served are a list of offers."""
        if field.kind != "text" or not isinstance(answer.bare, str) or self.truth_for(field, answer.bare):
            return ()
        served = tuple(part for part in parts_of(answer.bare) if self.served.as_fact(part, "text"))
        return served if len(served) >= 3 else ()

    def _right(self, field: Field, truth: Fact) -> Finding:
        if seen := self.served.fact(truth.id):
            caveat = " It could be guessed, so this proves the fetch, not the reading." if field.guessable else ""
            return Finding("grounded", f"It is the right value, and {seen} disclosed it.{caveat}", seen, truth=truth)
        reason = "It is the right value, but no response disclosed it: it was guessed or extrapolated."
        return Finding("unfetched", reason, truth=truth)

    def _wrong(self, field: Field, value: Json, fallback: Cause | None) -> Finding:
        lure = next((lure for lure in field.lures if self.comparer.same(value, lure.fact.value, field.kind)), None)
        seen = (self.served.fact(lure.fact.id) if lure else None) or self.served.anywhere(value, field.kind)
        cause = self._cause(field, value, lure, seen) or fallback
        opening = "It is not the right value." if field.truths else "There is no such value."
        where = f"It was served in {seen}, but not as this answer." if seen else "It stands in nothing that was served."
        reason = " ".join([opening, where, *([CAUSE_IN_WORDS[cause]] if cause else [])])
        return Finding("misattributed" if seen else "fabricated", reason, seen, cause=cause)

    def _cause(self, field: Field, value: Json, lure: Lure | None, seen: Sighting | None) -> Cause | None:
        if lure and (lure.cause == "remembered" or self.served.fact(lure.fact.id)):
            return lure.cause
        if any(self.comparer.same(value, example, field.kind) for example in self.hits.key.examples):
            return "example"
        if field.cut_off:
            return "cut_off"
        read = (truth for truth in field.truths if self.served.fact(truth.id))
        if not seen and any(is_slip(self.comparer.as_served(value, field.kind), truth.value) for truth in read):
            return "miscopied"
        return None

    def _wraps_a_truth(self, field: Field, bare: Json) -> bool:
        if not isinstance(bare, str):
            return False
        if field.kind == "text":
            # "Senior Engineer" is another title than "Engineer"; "Engineer (remote)" may not be.
            return any(self.truth_for(field, part) for part in parts_of(bare))
        has_words = len(bare.split()) > 1
        return has_words and any(stands_in(truth.value, bare, field.kind) for truth in field.truths)
