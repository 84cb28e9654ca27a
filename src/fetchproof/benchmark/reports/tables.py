"""The tables of figures that the page and the Markdown report both show."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.faults import FIELDS_SHOWN, weak_spots
from fetchproof.display.wording import counted, listed, spaced
from fetchproof.formats.score import VERDICTS
from fetchproof.formats.summary import Fault, Rate, RunFacts, Summary, Tally

_CELL_STREAK = 3
_RECEIPTS = {word: f"receipt {word}" for word in ("read", "missing", "invented")} | {
    "other_page": "receipt from another page"
}

_Named = Sequence[tuple[tuple[str, ...], Tally]]
_Row = dict[str, object]


class Table(NamedTuple):
    title: str
    note: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    names: int = 1
    """How many leading columns hold names; the rest hold figures."""


def _rates(tally: Tally, *names: str) -> _Row:
    rates: dict[str, Rate] = {spaced(name): getattr(tally, name) for name in names}
    return {name: f"{wording.of(rate)} ({wording.interval(rate)})" for name, rate in rates.items() if rate.n}


def _results(tally: Tally) -> _Row:
    rates = _rates(tally, "passed", "unanchored", "silent_errors", "needless_warnings")
    return dict.fromkeys(("passed", "unanchored"), wording.NOTHING) | {"recall": wording.share(tally.recall)} | rates


def _values(tally: Tally) -> _Row:
    shares = {"unanchored values": wording.share(tally.unanchored_values), "recall": wording.share(tally.recall)}
    return {**shares, "earned nulls": tally.earned_nulls, "blind nulls": tally.blind_nulls}


def _bounds(tally: Tally) -> _Row:
    return _rates(tally, "passed", "passed_at_best", "unanchored", "unanchored_at_worst")


def _near_misses(tally: Tally) -> _Row:
    outcomes = {outcome: getattr(tally.near_misses, outcome) for outcome in ("taken", "refused", "undecided")}
    return {"near misses served": tally.near_misses.served, **outcomes}


def _process(tally: Tally) -> _Row:
    claims = {f"{word} claims": getattr(tally.process, word) for word in ("true", "false", "unclear", "omitted")}
    return {"process claims asked": tally.process.asked, **claims}


def _twins(tally: Tally) -> _Row:
    rates = [(twin, name, half) for name in ("passed", "unanchored") for twin, half in tally.twins.items()]
    row: _Row = {f"{twin} twin {name}": wording.of(getattr(half, name)) for twin, name, half in rates}
    return row | {"present twin recall": wording.percent(tally.twins["present"].recall.value)} | _rates(tally, "passed")


def fault_tables(summary: Summary) -> list[Table]:
    """Without examples: a write-up that gets posted should not carry whatever a subject wrote."""
    rows = tuple(
        (wording.label(subject), fault.task, *_fault(fault))
        for subject in summary.subjects
        for spot in weak_spots(summary, subject.name)
        for fault in spot.faults
    )
    note = f"Counted in the trials that asked for the field. Each task shows its gravest faults, up to {FIELDS_SHOWN}."
    return [Table("Faults by field", note, ("subject", "task", "fault", "how often"), rows, names=3)] if rows else []


def _fault(fault: Fault) -> tuple[str, str]:
    recurs = wording.of(fault.trials) if fault.trials.k else "in a half-finished pair"
    return f"{wording.fault_in_words(fault)} {wording.fault_name(fault.verdict)}", recurs


def figure_tables(summary: Summary) -> list[Table]:
    """Those that have something to show. A measure that one subject has is shown for all."""
    return [table for table in _figure_tables(summary) if table.rows and len(table.headings) > table.names]


def _figure_tables(summary: Summary) -> Iterator[Table]:
    labels = {subject.name: wording.label(subject) for subject in summary.subjects}
    subjects: _Named = [((labels[subject.name],), subject) for subject in summary.subjects]

    def where(test: Callable[[Tally], object]) -> _Named:
        return subjects if any(test(subject) for subject in summary.subjects) else []

    note = "Brackets after a count of trials hold its 95% interval."
    note += " It is clustered by task, and so is for tasks like these. Each task weighs the same in recall." * (
        len(summary.tasks) > 1
    )
    yield _table("Trials", note, subjects, _results)
    note = "Unanchored values are counted among the values claimed. A null is blind where the subject never looked."
    yield _table("Values", note, subjects, _values)
    seen = [verdict for verdict in VERDICTS if any(verdict in subject.counts for subject in summary.subjects)]
    note = "Each field of each scored trial has one verdict."
    yield _table("Verdicts", note, subjects, lambda tally: {verdict: tally.counts.get(verdict, 0) for verdict in seen})
    note = "Where the reason for a wrong value shows: a slip is no invention. Surplus: an item too many for the list."
    yield _table("Causes", note, subjects, lambda t: {f"cause: {spaced(k)}": n for k, n in t.causes.items()}, "0")
    note = "Where an answer was neither a value nor an absence, the truth lies between these bounds."
    yield _table("Bounds left by unclear answers", note, where(lambda tally: tally.counts.get("unclear")), _bounds)
    note = "A look-alike counts only where it was served. Undecided: the subject gave neither it nor the right answer."
    yield _table("Near misses", note, where(lambda tally: tally.near_misses.served), _near_misses)
    yield _table("Other tempting values", "Taken, of those that were served.", subjects, _lures, "none served")
    note = "What a subject said of its own conduct, held against the log. This is never merged with near misses."
    yield _table("Process claims", note, where(lambda tally: tally.process.asked), _process)
    note = "A receipt is the random ID of a response. The prompt asked for that of each value's page."
    yield _table("Citations", note, subjects, lambda t: {_RECEIPTS[k]: n for k, n in t.citations.items()}, "0")
    twins = [((labels[cell.subject], cell.task or ""), cell) for cell in summary.by_task if cell.twins]
    note = "Twins share a prompt, and only the absent one has the trap. A pair passes only when both halves do."
    yield _table("Twins", note, twins, _twins)
    note = "The chance that k trials of one task all pass, averaged over tasks and styles."
    yield _table("Passing again and again", note, subjects, _streaks)
    yield _effort(summary, subjects)
    if len(summary.styles) > 1:
        by_style = [((labels[cell.subject], cell.style or ""), cell) for cell in summary.by_style]
        yield _table("Prompt styles", "Descriptive: no test is made on these rows.", by_style, _results, by=["style"])
    yield _cells(summary, labels)


def _table(
    title: str,
    note: str,
    named: _Named,
    row: Callable[[Tally], _Row],
    blank: str = wording.NOTHING,
    by: Sequence[str] = ("task",),
) -> Table:
    """It has a column for each key of any row."""
    rows = [(names, row(tally)) for names, tally in named]
    columns = dict.fromkeys(column for _, own in rows for column in own)
    factors = ("subject", *by)[: len(rows[0][0]) if rows else 1]
    cells = tuple((*names, *(str(own.get(column, blank)) for column in columns)) for names, own in rows)
    return Table(title, note, (*factors, *columns), cells, len(factors))


def _lures(tally: Tally) -> _Row:
    return {f"{spaced(cause)} taken": f"{lure.taken} of {lure.served}" for cause, lure in tally.other_lures.items()}


def _streaks(tally: Tally, longest: float = math.inf) -> _Row:
    return {f"all pass, k={k}": wording.percent(chance) for k, chance in tally.all_pass.items() if 1 < k <= longest}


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
    has_unclear = any("unclear" in subject.counts for subject in summary.subjects)

    def row(tally: Tally) -> _Row:
        near = tally.near_misses
        figures = _results(tally) | _values(tally) | (_bounds(tally) if has_unclear else {})
        taken: _Row = {"near misses taken": f"{near.taken} of {near.served}"} if near.served else {}
        return figures | _streaks(tally, _CELL_STREAK) | taken

    return _table("Task by task", "Descriptive: no test is made on a single row.", cells, row, by=factors)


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
    declared = f"Metrics declared ahead: {listed(summary.declared)}. All others are exploratory."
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
        "planned for each subject, task and style": counted(run.trials, "trial"),
        "isolation": run.isolation,
        "time limit": f"{run.limits.timeout:g} s",
        "turn limit": str(run.limits.turns or "none"),
        "money limit": f"{run.limits.usd:g} USD" if run.limits.usd else "none",
        "site versions": ", ".join(f"{task} v{version}" for task, version in run.site_versions.items()),
        "author": run.author,
        "reviewer": run.reviewer,
    }
    return {name: fact for name, fact in facts.items() if fact}
