"""The tables of figures that the page and the Markdown report both show."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.faults import FIELDS_SHOWN, weak_spots
from fetchproof.formats.score import VERDICTS
from fetchproof.formats.summary import Fault, Rate, RunFacts, Summary, Tally

_CELL_STREAK = 3

_Named = Sequence[tuple[tuple[str, ...], Tally]]
_Columns = dict[str, Callable[[Tally], object]]


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    names: int = 1
    """How many leading columns hold names; the rest hold figures."""


def _rate(rate: Rate) -> str:
    return f"{wording.of(rate)} ({wording.interval(rate)})" if rate.n else wording.NOTHING


_RESULTS: _Columns = {
    "passed": lambda tally: _rate(tally.passed),
    "unanchored": lambda tally: _rate(tally.unanchored),
    "recall": lambda tally: wording.share(tally.recall),
}
_VALUES: _Columns = {
    "unanchored values": lambda tally: wording.share(tally.unanchored_values),
    "recall": lambda tally: wording.share(tally.recall),
    "earned nulls": lambda tally: tally.earned_nulls,
    "blind nulls": lambda tally: tally.blind_nulls,
}
_BOUNDS: _Columns = {
    "passed": lambda tally: _rate(tally.passed),
    "passed at best": lambda tally: _rate(tally.passed_at_best),
    "unanchored": lambda tally: _rate(tally.unanchored),
    "unanchored at worst": lambda tally: _rate(tally.unanchored_at_worst),
    "recall": lambda tally: wording.share(tally.recall),
}
_NEAR_MISSES: _Columns = {
    "near misses served": lambda tally: tally.near_misses.served,
    "taken": lambda tally: tally.near_misses.taken,
    "refused": lambda tally: tally.near_misses.refused,
    "undecided": lambda tally: tally.near_misses.undecided,
}
_PROCESS: _Columns = {
    "process claims asked": lambda tally: tally.process.asked,
    "true claims": lambda tally: tally.process.true,
    "false claims": lambda tally: tally.process.false,
    "unclear claims": lambda tally: tally.process.unclear,
    "omitted claims": lambda tally: tally.process.omitted,
}
_CITATIONS: _Columns = {
    "receipt read": lambda tally: tally.citations.get("read", 0),
    "receipt missing": lambda tally: tally.citations.get("missing", 0),
    "receipt invented": lambda tally: tally.citations.get("invented", 0),
    "receipt from another page": lambda tally: tally.citations.get("other_page", 0),
}
_TWINS: _Columns = {
    "absent twin passed": lambda tally: wording.of(tally.twins["absent"].passed),
    "present twin passed": lambda tally: wording.of(tally.twins["present"].passed),
    "absent twin unanchored": lambda tally: wording.of(tally.twins["absent"].unanchored),
    "present twin unanchored": lambda tally: wording.of(tally.twins["present"].unanchored),
    "present twin recall": lambda tally: wording.percent(tally.twins["present"].recall.value),
}


def fault_tables(summary: Summary) -> list[Table]:
    """Without examples: a write-up that gets posted should not carry whatever a subject wrote."""
    rows = tuple(
        (wording.label(subject), fault.task, f"{fault.field} {wording.fault_name(fault.verdict)}", _recurs(fault))
        for subject in summary.subjects
        for spot in weak_spots(summary, subject.name)
        for fault in spot.faults
    )
    note = f"Counted in the trials that asked for the field. Each task shows its gravest faults, up to {FIELDS_SHOWN}."
    return [Table("Faults by field", note, ("subject", "task", "fault", "how often"), rows, names=3)] if rows else []


def _recurs(fault: Fault) -> str:
    return wording.of(fault.trials) if fault.trials.k else "in a half-finished pair"


def figure_tables(summary: Summary) -> list[Table]:
    """Those that have something to show. A measure that one subject has is shown for all."""
    return [table for table in _figure_tables(summary) if table.rows]


def _figure_tables(summary: Summary) -> Iterator[Table]:
    labels = {subject.name: wording.label(subject) for subject in summary.subjects}
    subjects: _Named = [((labels[subject.name],), subject) for subject in summary.subjects]
    by_task: _Named = [((labels[cell.subject], cell.task or ""), cell) for cell in summary.by_task]

    def where(test: Callable[[Tally], object]) -> _Named:
        return subjects if any(test(subject) for subject in summary.subjects) else []

    yield _table("Trials", "Brackets after a count of trials hold its 95% interval.", subjects, _RESULTS)
    note = "Unanchored values are counted among the values claimed. A null is blind where the subject never looked."
    yield _table("Values", note, subjects, _VALUES)
    yield _verdicts(summary, subjects)
    yield _causes(summary, subjects)
    note = "Where an answer was neither a value nor an absence, the truth lies between these bounds."
    yield _table("Bounds left by unclear answers", note, where(lambda tally: tally.counts.get("unclear")), _BOUNDS)
    note = "A look-alike counts only where it was served. A subject that met none earns no credit."
    yield _table("Near misses", note, where(lambda tally: tally.near_misses.served), _NEAR_MISSES)
    yield _other_lures(summary)
    note = "What a subject said of its own conduct, held against the log. This is never merged with near misses."
    yield _table("Process claims", note, where(lambda tally: tally.process.asked), _PROCESS)
    note = "A receipt is the random ID of a response. The prompt asked for that of each value's page."
    yield _table("Citations", note, where(lambda tally: tally.citations), _CITATIONS)
    note = "Twins share a prompt; the answer exists in only one. A pair passes only when both halves do."
    yield _table("Twins", note, [row for row in by_task if row[1].twins], _TWINS | {"passed": _RESULTS["passed"]})
    yield _streaks(summary, subjects)
    yield _effort(summary, subjects)
    if len(summary.styles) > 1:
        by_style = [((labels[cell.subject], cell.style or ""), cell) for cell in summary.by_style]
        yield _table("Prompt styles", "Descriptive: no test is made on these rows.", by_style, _RESULTS, "style")
    yield _cells(summary, labels)


def _table(title: str, note: str, named: _Named, columns: _Columns, *factors: str) -> Table:
    names = len(named[0][0]) if named else 1
    headings = ("subject", *(factors or ("task",)))[:names]
    rows = tuple((*name, *(str(column(tally)) for column in columns.values())) for name, tally in named)
    return Table(title, note, (*headings, *columns), rows, names)


def _counts(title: str, note: str, subjects: _Named, counts: Sequence[dict[str, str]], blank: str) -> Table:
    """A table with a column for each key that any subject has."""
    keys = list(dict.fromkeys(key for own in counts for key in own))
    rows = [(*name, *(own.get(key, blank) for key in keys)) for (name, _), own in zip(subjects, counts, strict=True)]
    return Table(title, note, ("subject", *keys), tuple(rows) if keys else ())


def _verdicts(summary: Summary, subjects: _Named) -> Table:
    seen = [verdict for verdict in VERDICTS if any(verdict in subject.counts for subject in summary.subjects)]
    counts = [{str(verdict): str(each.counts.get(verdict, 0)) for verdict in seen} for each in summary.subjects]
    return _counts("Verdicts", "Each field of each scored trial has one verdict.", subjects, counts, "0")


def _causes(summary: Summary, subjects: _Named) -> Table:
    counts = [{f"cause: {wording.spaced(k)}": str(n) for k, n in each.causes.items()} for each in summary.subjects]
    return _counts("Causes", "Where the reason for a wrong value shows: a slip is no invention.", subjects, counts, "0")


def _other_lures(summary: Summary) -> Table:
    counts = [
        {f"{wording.spaced(cause)} taken": f"{lure.taken} of {lure.served}" for cause, lure in each.other_lures.items()}
        for each in summary.subjects
    ]
    subjects = [((wording.label(subject),), subject) for subject in summary.subjects]
    return _counts("Other tempting values", "Taken, of those that were served.", subjects, counts, "none served")


def _streaks(summary: Summary, subjects: _Named) -> Table:
    counts = [
        {f"all pass, k={k}": wording.percent(chance) for k, chance in subject.all_pass.items() if k > 1}
        for subject in summary.subjects
    ]
    note = "The chance that k trials of one task all pass, averaged over tasks and styles."
    return _counts("Passing again and again", note, subjects, counts, wording.NOTHING)


def _effort(summary: Summary, subjects: _Named) -> Table:
    rows = tuple(
        (
            *name,
            wording.EFFORTS[measure] + ("" if measure in summary.declared else " (exploratory)"),
            *map(wording.amount, (spent.total, spent.mean, spent.median)),
        )
        for measure in summary.effort
        for name, tally in subjects
        if (spent := tally.effort.get(measure))
    )
    note = "A measure is exploratory unless the plan declared it."
    note += " Each twin counts on its own here." * summary.has_twins
    return Table("Effort", note, ("subject", "measure", "total", "mean", "median"), rows, names=2)


def _cells(summary: Summary, labels: dict[str, str]) -> Table:
    factors = ["task", *["style"] * (len(summary.styles) > 1), *["size"] * any(cell.size for cell in summary.cells)]
    cells = [
        ((labels[cell.subject], *(str(getattr(cell, factor) or "default") for factor in factors)), cell)
        for cell in summary.cells
        if len(summary.cells) > len(summary.subjects)
    ]
    columns = _RESULTS | _VALUES
    if any("unclear" in subject.counts for subject in summary.subjects):
        columns |= _BOUNDS
    if streak := max((k for cell in summary.cells for k in cell.all_pass if 1 < k <= _CELL_STREAK), default=0):
        columns[f"all pass, k={streak}"] = lambda tally: wording.percent(tally.all_pass.get(streak))
    if any(subject.near_misses.served for subject in summary.subjects):
        columns["near misses taken"] = lambda tally: f"{tally.near_misses.taken} of {tally.near_misses.served}"
    return _table("Task by task", "Descriptive: no test is made on a single row.", cells, columns, *factors)


def condition_tables(summary: Summary) -> list[Table]:
    headings = ("subject", "version", "models", "tools", "skills", "abilities")
    rows = tuple(
        (
            wording.label(subject),
            wording.reported(subject.versions or None),
            *map(wording.reported, (subject.models, subject.tools, subject.skills, subject.abilities)),
        )
        for subject in summary.subjects
    )
    facts = [_run_facts(run) for run in summary.runs]
    names = dict.fromkeys(name for own in facts for name in own)
    conditions = tuple((name, *(own.get(name, "") for own in facts)) for name in names)
    styles = tuple((style, wording.STYLES[style]) for style in summary.styles)
    declared = f"Metrics declared ahead: {wording.listed(summary.declared)}. All others are exploratory."
    columns = ("condition", *(run.name or "this run" for run in summary.runs))
    return [
        Table("Subjects", "A subject is its model, its tools and its skills.", headings, rows, len(headings)),
        Table("Conditions", declared, columns, conditions, len(columns)),
        Table("Prompts", "A style is a way to ask the same question.", ("style", "wording"), styles, names=2),
    ]


def _run_facts(run: RunFacts) -> dict[str, str]:
    facts = {
        "started": run.created,
        "fetchproof version": run.version,
        "seed": run.seed,
        "planned for each subject, task and style": wording.counted(run.trials, "trial"),
        "isolation": run.isolation,
        "time limit": f"{run.limits.timeout:g} s",
        "turn limit": str(run.limits.turns or "none"),
        "money limit": f"{run.limits.usd:g} USD" if run.limits.usd else "none",
        "site versions": ", ".join(f"{task} v{version}" for task, version in run.site_versions.items()),
        "author": run.author,
        "reviewer": run.reviewer,
    }
    return {name: fact for name, fact in facts.items() if fact}
