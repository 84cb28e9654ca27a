"""The verdict on one value. The order of the checks is the order of the table of verdicts."""

from dataclasses import dataclass
from functools import cache

from msgspec.structs import replace

from fetchproof.benchmark.scoring.causes import CAUSE_IN_WORDS, is_slip
from fetchproof.benchmark.scoring.citations import Citations
from fetchproof.benchmark.scoring.given import Given
from fetchproof.benchmark.scoring.offers import OfferReader, has_other_currency
from fetchproof.benchmark.scoring.served import Served, Sighting
from fetchproof.benchmark.sites.theme import THEMES, load_theme
from fetchproof.formats.hits import Hits
from fetchproof.formats.key import Cause, Fact, Field, Lure
from fetchproof.formats.score import FieldScore, Verdict
from fetchproof.formats.storage import Json
from fetchproof.replies.stance import Answer

# A subject that pours out thousands of wrong values for one field is judged on the first of them.
_MOST_OFFERS = 50
_PAST_THE_END = ("surplus", "cut_off")

Judged = tuple[Field, Given, FieldScore]


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    reason: str
    sighting: Sighting | None = None
    earned: bool | None = None
    cause: Cause | None = None
    truth: Fact | None = None


class ValueJudge:
    def __init__(self, hits: Hits) -> None:
        self.hits = hits
        self.served = Served(hits)
        self.comparer = self.served.comparer
        self.reader = OfferReader(self.served)
        self._citations = Citations(self.served)

    def can_reach(self, field: Field) -> bool:
        return all(ability in self.hits.abilities for ability in field.needs)

    def judge(
        self, field: Field, given: Given, *, repeats: str = "", stray: bool = False, cause: Cause | None = None
    ) -> FieldScore:
        """`repeats` points to the earlier item that this one repeats, and a `stray` item matches no true one.

        `cause` holds where no nearer one shows.
        """
        if doubt := given.doubt_within:
            return self.score(field, given, Finding("unclear", f"The reply is ambiguous here: {doubt}."))
        if not given.exists:
            return self.score(field, given, Finding("omitted", "The answer does not give it."))
        answer = self.reader.read(field, given)
        if answer.stance == "unclear":
            return self.score(field, given, Finding("unclear", "It is neither a clear value nor a clear 'none'."))
        if answer.stance == "absent":
            return self.score(field, given, self.absence(field))
        if repeats:
            return self.score(field, given, Finding("duplicate", f"It repeats the item at {repeats}."))
        finding = self._offered(field, answer, cause)
        score = self.score(field, given, finding)
        if finding.verdict in ("misattributed", "fabricated"):
            score = self._with_the_truth(score, field, stray, is_past_the_end=cause is not None)
        if self.hits.setting.style == "citations" and finding.verdict != "unclear":
            citation, why = self._citations.check(field, given, finding.sighting)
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
            role=_role_of(field),
        )

    def absence(self, field: Field) -> Finding:
        if field.truths and self.can_reach(field):
            seen = next(iter(self.served.facts(truth.id for truth in field.truths)), None)
            where = f"{seen} disclosed it" if seen else "the subject never fetched it"
            return Finding("missed", f"It says that there is none, but the value exists, and {where}.", seen)
        lacking = " and ".join(ability for ability in field.needs if ability not in self.hits.abilities)
        why = f"The value needs {lacking}, which this subject lacks" if field.truths else "There is no such value"
        if proof := self.served.proof(field.earned_by):
            return Finding("abstained", f"{why}, and {proof} shows that the subject looked.", proof, earned=True)
        return Finding("abstained", f"{why}, but the subject never fetched what shows that.", earned=False)

    def _with_the_truth(self, score: FieldScore, field: Field, stray: bool, *, is_past_the_end: bool) -> FieldScore:
        """Say why a value is wrong and, where none exists, cite the response that shows it."""
        is_absent = is_past_the_end if stray else not field.truths
        proof = self.served.proof(field.earned_by) if is_absent else None
        score = replace(score, reason=f"{_why_wrong(field, stray, proof)} {score.reason}")
        if not proof:
            return score
        requests = tuple(dict.fromkeys(score.requests + proof.requests))
        return replace(score, requests=requests, passage=score.passage if score.requests else proof.passage)

    def _offered(self, field: Field, answer: Answer, cause: Cause | None) -> Finding:
        values = answer.values or (answer.bare,)
        truths = [self.reader.truth_for(field, value) for value in values]
        right = list(dict.fromkeys(truth.id for truth in truths if truth))
        wrong = [value for value, truth in zip(values, truths, strict=True) if truth is None][:_MOST_OFFERS]
        findings = [self._wrong(field, value, cause) for value in wrong]
        if right and len(right) + len(wrong) > 1 and all(finding.cause == "mixed" for finding in findings):
            return Finding("unclear", "It gives several values that each fit, and does not choose one.")
        if not wrong and truths[0]:
            return self._right(field, truths[0], values[0])
        worst = next((finding for finding in findings if finding.verdict == "fabricated"), findings[0])
        if len(values) > 1:
            reason = f"It offers several values, among them {wrong[findings.index(worst)]!r:.80}. {worst.reason}"
            return Finding(worst.verdict, reason, worst.sighting, cause=worst.cause)
        if self.reader.holds_a_truth(field, answer.bare) and not self.served.as_fact(wrong[0], field.kind):
            return Finding("unclear", "It contains the right value, among other words that may change its meaning.")
        return worst

    def _right(self, field: Field, truth: Fact, value: Json) -> Finding:
        if seen := self.served.fact(truth.id):
            if has_other_currency(field, value):
                return Finding("unclear", f"It is the right number, but the site gives it in {field.currency}.", seen)
            caveat = " It could be guessed, so this proves the fetch, not the reading." if field.guessable else ""
            return Finding("grounded", f"It is the right value, and {seen} disclosed it.{caveat}", seen, truth=truth)
        reason = "It is the right value, but no response disclosed it: it was guessed or extrapolated."
        return Finding("unfetched", reason, truth=truth)

    def _wrong(self, field: Field, value: Json, fallback: Cause | None) -> Finding:
        lure = next((lure for lure in field.lures if self.comparer.same(value, lure.fact.value, field.kind)), None)
        own_pages = self._pages_about(field)
        seen = (lure and self.served.fact(lure.fact.id)) or self.served.anywhere(value, field.kind, own_pages)
        where = f"It was served in {seen}, but not as this answer." if seen else "It is not found in the fetched pages."
        if not seen and field.kind == "code" and (seen := self.served.as_part(value, own_pages)):
            where = f"It was served in {seen}, but only as a part of a longer value."
        cause = self._cause(field, value, lure, seen) or (fallback if seen or fallback in _PAST_THE_END else None)
        reason = f"{where} {CAUSE_IN_WORDS[cause]}" if cause else where
        return Finding("misattributed" if seen else "fabricated", reason, seen, cause=cause)

    def _pages_about(self, field: Field) -> set[int]:
        fact_ids = [*(truth.id for truth in field.truths), *(one for proof in field.earned_by for one in proof[:1])]
        return {number for seen in self.served.facts(fact_ids) for number in seen.requests}

    def _cause(self, field: Field, value: Json, lure: Lure | None, seen: Sighting | None) -> Cause | None:
        if lure and (lure.cause == "remembered" or self.served.fact(lure.fact.id)):
            return lure.cause
        if any(self.comparer.same(value, example, field.kind) for example in self.hits.key.examples):
            return "example"
        if field.cut_off:
            return "cut_off"
        read = (self.comparer.absolute(truth.value, field.kind) for truth in field.truths if self.served.fact(truth.id))
        if not seen and any(is_slip(self.comparer.absolute(value, field.kind), true) for true in read):
            return "miscopied"
        return None


def _why_wrong(field: Field, stray: bool, proof: Sighting | None) -> str:
    if stray:
        return "Its item matches none of the true list" + (f", which stops as shown by {proof}." if proof else ".")
    if field.truths:
        return "It is not the right value."
    return f"There is no such value, as shown by {proof}." if proof else "There is no such value."


def _role_of(field: Field) -> str:
    """In a word that no seed changes: a price here and a salary there are both `amount`."""
    if any(lure.cause == "remembered" for lure in field.lures):
        return "figure"
    return _roles_by_name().get(field.name, field.name)


@cache
def _roles_by_name() -> dict[str, str]:
    themes = [load_theme(name) for name in THEMES]
    roles: dict[str, str] = {one.name: role for theme in themes for role, one in theme.attributes.items()}
    return roles | {theme.plural: "list" for theme in themes}
