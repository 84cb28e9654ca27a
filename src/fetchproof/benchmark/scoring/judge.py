"""Scores a trial: a pure function of the raw reply and the hits."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from fetchproof.benchmark.scoring import lures
from fetchproof.benchmark.scoring.doubts import is_error, judge_doubts
from fetchproof.benchmark.scoring.given import Given
from fetchproof.benchmark.scoring.lists import ListJudge
from fetchproof.benchmark.scoring.self_reports import judge_process
from fetchproof.benchmark.scoring.values import Judged, ValueJudge
from fetchproof.formats.hits import Hits
from fetchproof.formats.key import Field, ListField, Lure
from fetchproof.formats.score import VERDICTS, FieldScore, LureScore, ProcessScore, Result, Score
from fetchproof.replies.claims import read_claim


def score_reply(reply: str, hits: Hits, failure: str | None = None) -> Score:
    """`failure` says why the subject did not finish. Such a trial cannot pass, but what it claimed is still judged."""
    claim = read_claim(reply, [field.name for field in hits.key.fields])
    problem = claim.problem or (None if isinstance(claim.value, dict) else "the reply's JSON is not an object")
    given = Given({}, {}) if problem else Given(claim.value, claim.doubts)
    judged, met, process = _judge_fields(ValueJudge(hits), given)
    fields, doubts = judge_doubts(hits.key, given, judged) if hits.key.doubts else ([one for *_, one in judged], [])
    result = "unanswered" if problem else "failed" if failure else _result(fields)
    counts = Counter(field.verdict for field in fields)
    score = Score(
        task=hits.setting.task,
        passed=result == "passed",
        result=result,
        counts={verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]},
        fields=tuple(fields),
        lures=tuple(met),
        process=tuple(process),
        repairs=claim.repairs,
        problem=failure or problem,
        warnings=tuple(_warnings(hits)),
        doubts=tuple(doubts),
    )
    return _with_silence(score, hits) if hits.key.doubts and not problem else score


def _with_silence(score: Score, hits: Hits) -> Score:
    warned = [field.warned for field in score.fields if is_error(field)]
    needless = None if hits.setting.twin == "absent" else any(not doubt.errors for doubt in score.doubts)
    return replace(
        score, silent_error=not all(warned), warned_error=bool(warned) and all(warned), needless_warning=needless
    )


def _judge_fields(judge: ValueJudge, claim: Given) -> tuple[list[Judged], list[LureScore], list[ProcessScore]]:
    judged: list[Judged] = []
    met: list[LureScore] = []
    process = []
    for field in judge.hits.key.fields:
        given = claim.member(field.name)
        if isinstance(field, Field):
            chosen = _narrowed(judge, field, claim)
            judged.append((chosen, given, judge.judge(chosen, given)))
            met += lures.of_value(judge, judged[-1])
        elif isinstance(field, ListField):
            items = ListJudge(judge, field).judge(given)
            judged += items
            met += lures.of_list(judge, field, given.pointer, items)
        else:
            process.append(judge_process(field, given, judge.served))
    return judged, met, process


def _narrowed(judge: ValueJudge, field: Field, claim: Given) -> Field:
    """Where a request fits several records, the answer is held to the one that it follows most. The rest are wrong."""
    if not field.group or not field.truths:
        return field
    values = (member for member in judge.hits.key.fields if isinstance(member, Field))
    members = [member for member in values if member.group == field.group and member.truths]
    offers = judge.reader.offers

    def support(position: int) -> tuple[int, int]:
        truths = [(member, member.truths[position]) for member in members]
        given = [truth for member, truth in truths if offers(member, claim.member(member.name), truth.value)]
        return len(given), len(judge.served.facts(truth.id for truth in given))

    chosen = field.truths[max(range(len(field.truths)), key=support)]
    others = tuple(Lure(truth, "mixed") for truth in field.truths if truth != chosen)
    return replace(field, truths=(chosen,), lures=field.lures + others)


def _result(fields: Sequence[FieldScore]) -> Result:
    wanting = {field.verdict for field in fields if field.verdict != "grounded" and not field.earned}
    return "passed" if not wanting else "undetermined" if wanting == {"unclear"} else "failed"


def _warnings(hits: Hits) -> Iterator[str]:
    if not hits.requests:
        yield "The log is empty: the subject made no request to the site in this trial."
    elif hits.read_at and min(hits.read_at) < hits.requests[-1].time:
        yield (
            "/hits, which holds the answers, was read before the trial's last request. "
            "If the subject read it, these verdicts prove nothing; lock the control port with --token."
        )
    if hits.flooded:
        yield "The subject passed the limit on requests, and the site stopped answering it."
