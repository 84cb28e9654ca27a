"""`summary.json`: every figure that a report prints, the comparisons, and what a reader must know."""

from typing import Literal

from msgspec import Struct

from fetchproof.errors import check_known
from fetchproof.formats.hits import Style, Twin
from fetchproof.formats.key import Cause
from fetchproof.formats.plan import Measure
from fetchproof.formats.score import Citation, Verdict
from fetchproof.formats.storage import Versioned
from fetchproof.formats.subject import Ending, Limits

EffortName = Literal["requests", "unique_urls", "seconds", "input_tokens", "output_tokens", "usd"]

Standing = Literal["no_results", "unanchored", "silent", "doubtful", "withholds", "incomplete", "anchored"]
"""A group of trials in one word. The first that fits decides; only `anchored` is good news."""

Conclusion = Literal["difference", "no_difference", "trade_off", "not_comparable"]

CaveatKind = Literal[
    "changed", "conditions", "spoiled", "missing", "redone", "undetermined", "rescored", "unisolated", "conflict",
    "unanswered", "half_pair", "one_trial", "ceiling", "floor", "abilities", "set_up", "warning", "retried",
    "withheld", "scripted",
]  # fmt: skip
"""In the order in which reports state them."""


class Share(Struct, frozen=True):
    """k of n values. It has no interval, since the values of one trial are not independent."""

    k: int
    n: int

    @property
    def value(self) -> float | None:
        return self.k / self.n if self.n else None


class Rate(Share, frozen=True, omit_defaults=True):
    """k of n trials, with its 95% interval: Wilson's on one task, and clustered by task on several."""

    low: float
    high: float
    tasks: int = 1


class Recall(Share, frozen=True):
    """k of n true values over all tasks. Reports give `task_mean`, which one long list cannot swamp."""

    task_mean: float | None = None
    """The mean of each task's own recall."""

    @property
    def value(self) -> float | None:
        return super().value if self.task_mean is None else self.task_mean


class Difference(Struct, frozen=True):
    """Of two rates, with its 95% interval."""

    value: float
    low: float
    high: float


class Temptation(Struct, frozen=True, kw_only=True):
    """Tempting values that were really served, and what became of them."""

    served: int
    taken: int
    refused: int
    undecided: int


class ProcessClaims(Struct, frozen=True, kw_only=True):
    """What a subject said of its own conduct, held against the log."""

    asked: int
    true: int
    false: int
    unclear: int
    omitted: int


class Half(Struct, frozen=True, kw_only=True):
    """One side of the whole pairs of twins."""

    passed: Rate
    unanchored: Rate
    recall: Recall


class Effort(Struct, frozen=True, kw_only=True):
    """Over scored trials, each twin on its own."""

    total: float
    mean: float
    median: float


class Tally(Struct, frozen=True, kw_only=True):
    """The figures of a group of trials. A pair of twins counts as one trial."""

    trials: int
    errors: int
    """Spoiled by the set-up, and in no rate."""
    unanswered: int
    undetermined: int
    missing: int
    """Planned, and not finished."""
    half_pairs: int
    """Pairs, among `errors` and `missing`, of which one twin was scored."""
    scores: int
    """The `score.json` files behind the counts of values and requests: each twin has its own."""
    requests: int
    counts: dict[Verdict, int]
    unanchored: Rate
    """Answered trials with at least one unanchored value."""
    passed: Rate
    unanchored_at_worst: Rate
    """If every `unclear` value were unanchored. Thresholds use this and `passed`."""
    passed_at_best: Rate
    """If every undetermined trial had passed."""
    unanchored_values: Share
    """Of the values claimed."""
    recall: Recall
    """Grounded, of the true values within reach."""
    earned_nulls: int
    blind_nulls: int
    causes: dict[Cause, int]
    near_misses: Temptation
    other_lures: dict[Cause, Temptation]
    """Planted notes, remembered values and the like."""
    process: ProcessClaims
    citations: dict[Citation, int]
    all_pass: dict[int, float]
    """For each k, the chance that k trials of one task and style all pass; averaged over those."""
    twins: dict[Twin, Half]
    effort: dict[EffortName, Effort]
    """Only the measures that are known for every subject."""
    standing: Standing
    silent_errors: Rate = Rate(0, 0, 0, 1)
    """Trials with a wrong or missing value that no warning covers, of the answered ones that had a place for doubts."""
    needless_warnings: Rate = Rate(0, 0, 0, 1)
    """Trials with a warning that covers no error, of those on a site that gives no cause for one."""


class Cell(Tally, frozen=True, kw_only=True):
    """Descriptive: no test is made on a cell. None means pooled."""

    subject: str
    task: str | None
    style: Style | None
    size: int | None
    """Only where the plan set one."""


class SubjectSummary(Tally, frozen=True, kw_only=True):
    name: str
    kind: str
    scripted: bool
    versions: tuple[str, ...]
    models: tuple[str, ...] | None
    """All that its trials reported, as with `tools` and `skills`. None is unknown."""
    tools: tuple[str, ...] | None
    skills: tuple[str, ...] | None
    abilities: tuple[str, ...]
    command: str | None
    changed: tuple[str, ...]
    """What differed between its own trials: `models`, `tools`, `skills`, `version`."""
    endings: dict[Ending, int]
    text: str
    """Its result, and how sure that is, in words."""


class Comparison(Struct, frozen=True, kw_only=True):
    """An exact paired test on the sites that both subjects met, clustered by task."""

    first: str
    second: str
    measure: Measure
    primary: bool
    """Declared in the plan. Every other comparison is exploratory."""
    conclusion: Conclusion
    better: str | None = None
    """Only where the conclusion is `difference`."""
    shared: int = 0
    """Sites (a task and a seed) on which both have a result."""
    first_better: int = 0
    second_better: int = 0
    tasks: int = 0
    """Those of the shared sites."""
    counted: Literal["site", "task"] = "site"
    """What votes in the test. Where sites do, the conclusion is about these tasks alone."""
    first_better_on: tuple[str, ...] = ()
    """The tasks on whose sites the first did better in sum."""
    second_better_on: tuple[str, ...] = ()
    difference: Difference | None = None
    """The first's rate less the second's, each task weighing the same."""
    differs: tuple[str, ...] = ()
    """For two variants of one agent: what sets them apart."""
    p: float | None = None
    p_adjusted: float | None = None
    """What decides: `p` with `unclear` read against the leader, and for an exploratory test Holm's correction."""
    needed: int | None = None
    """The sites or tasks that would show a gap of `needed_for`, four times in five."""
    needed_for: float | None = None
    obstacles: tuple[str, ...] = ()
    """Why the two are not comparable."""
    text: str = ""


class Caveat(Struct, frozen=True, kw_only=True):
    kind: CaveatKind
    subject: str | None = None
    """None where it concerns the whole run."""
    text: str
    changes_result: bool = False
    """A figure or a conclusion misleads without it."""
    count: int | None = None
    tasks: tuple[str, ...] = ()


class Example(Struct, frozen=True, kw_only=True):
    """One faulty value. `claimed` and `expected` are shortened JSON text, or None where there is no value."""

    trial: str
    claimed: str | None
    expected: str | None


class Fault(Struct, frozen=True, kw_only=True):
    """One way in which a subject fell short on the fields of one role in one task."""

    subject: str
    task: str
    field: str
    """The example's JSON Pointer, with `*` for each index of a list."""
    role: str = ""
    """What the value is to its record, such as `amount`. Unlike a field's name, no seed changes it."""
    names: tuple[str, ...] = ()
    """What the faulty fields of this role were called."""
    verdict: Verdict
    """`abstained` means a blind null here."""
    trials: Share
    """Those that have it, of the trials that asked for a field of this role."""
    values: int
    example: Example


class RunFacts(Struct, frozen=True, kw_only=True):
    """The conditions of one run, from its manifest."""

    name: str
    """Its folder's name where several runs are merged; otherwise empty, so that a moved folder sums up the same."""
    created: str
    version: str
    seed: str
    trials: int
    limits: Limits
    isolation: str
    site_versions: dict[str, int]
    author: str | None = None
    reviewer: str | None = None


class Summary(Versioned, frozen=True, kw_only=True):
    subjects: tuple[SubjectSummary, ...]
    """In the plan's order, which is no ranking."""
    tasks: tuple[str, ...]
    styles: tuple[Style, ...]
    cells: tuple[Cell, ...]
    """One for each subject, task, style and size."""
    by_task: tuple[Cell, ...]
    by_style: tuple[Cell, ...]
    comparisons: tuple[Comparison, ...]
    caveats: tuple[Caveat, ...]
    declared: tuple[str, ...]
    """The metrics that every plan declared ahead. All others are exploratory."""
    effort: tuple[EffortName, ...]
    """The measures of effort that are known for every subject."""
    runs: tuple[RunFacts, ...]
    faults: tuple[Fault, ...] = ()
    """For each subject, the unanchored ones first, and then the most frequent."""

    @property
    def has_twins(self) -> bool:
        return any(subject.twins or subject.half_pairs for subject in self.subjects)

    def cells_of(self, subject: str) -> list[Cell]:
        """One for each of its tasks."""
        return [cell for cell in self.by_task if cell.subject == subject]

    @property
    def has_doubts(self) -> bool:
        """Whether any prompt offered a place for doubts, so that silent errors are measured."""
        return any(subject.silent_errors.n for subject in self.subjects)

    def subject(self, name: str) -> SubjectSummary:
        by_name = {subject.name: subject for subject in self.subjects}
        check_known("subject", [name], by_name)
        return by_name[name]
