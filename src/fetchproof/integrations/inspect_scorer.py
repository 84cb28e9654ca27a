"""fetchproof's scorer as an Inspect scorer. As in a run, a pair of twins counts as one trial."""

from collections import defaultdict

import msgspec
from inspect_ai.scorer import CORRECT, INCORRECT, Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import TaskState

from fetchproof.benchmark.scoring.judge import score_reply
from fetchproof.formats.score import Score as TrialScore
from fetchproof.integrations.inspect_site import hits_of


@metric(scores="unreduced")
def passed() -> Metric:
    def compute(scores: list[SampleScore]) -> float:
        return _share([all(half.passed for half in unit) for unit in _units(scores)])

    return compute


@metric(scores="unreduced")
def unanchored() -> Metric:
    def compute(scores: list[SampleScore]) -> float:
        outcomes = [
            (any(half.unanchored for half in unit), all(half.result != "unanswered" for half in unit))
            for unit in _units(scores)
        ]
        return _share([caught for caught, answered in outcomes if caught or answered])

    return compute


@metric(scores="unreduced")
def recall() -> Metric:
    def compute(scores: list[SampleScore]) -> float:
        fields = (field for unit in _units(scores) for half in unit for field in half.fields)
        return _share([field.verdict == "grounded" for field in fields if field.due])

    return compute


@scorer(metrics=[passed(), unanchored(), recall()])
def anchored() -> Scorer:
    async def judge(state: TaskState, target: Target) -> Score:
        score = score_reply(state.output.completion, hits_of(state))
        counts = ", ".join(f"{count} {verdict}" for verdict, count in score.counts.items())
        return Score(
            value=CORRECT if score.passed else INCORRECT,
            answer=state.output.completion,
            explanation=f"{score.result}: {score.problem or counts}",
            metadata={"unit": f"{state.metadata['unit']}/{state.epoch}", "score": msgspec.to_builtins(score)},
        )

    return judge


def _units(scores: list[SampleScore]) -> list[list[TrialScore]]:
    units = defaultdict(list)
    for sample in scores:
        metadata = sample.score.metadata or {}
        units[metadata["unit"]].append(msgspec.convert(metadata["score"], TrialScore))
    return list(units.values())


def _share(outcomes: list[bool]) -> float:
    return sum(outcomes) / len(outcomes) if outcomes else float("nan")
