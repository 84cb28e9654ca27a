"""Scores and summaries on a terminal."""

from collections import Counter
from collections.abc import Iterator

from rich.table import Table
from rich.text import Text

from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.faults import weak_spots
from fetchproof.benchmark.reports.observations import gravest_first
from fetchproof.display.terminal import colour, new_console, new_table, plain, say, section, verdict_counts
from fetchproof.display.wording import counted, listed, shortened, shown, spaced
from fetchproof.formats.changes import Change, Changes
from fetchproof.formats.score import FieldScore, Score
from fetchproof.formats.summary import Rate, Share, Summary

MAX_ROWS = 40
_TASKS_EACH = 3
_VALUE_LENGTH = 60


def print_summary(summary: Summary) -> None:
    console = new_console()
    console.print(_subjects(summary))
    if len(summary.tasks) > 1:
        console.print(_tasks(summary))
    say(console, "Unanchored: a trial with a value that was invented, guessed, repeated or misattributed.", "dim")
    if summary.has_doubts:
        say(console, "Silent error: a wrong or missing value with no warning. A needless warning covers none.", "dim")
    tasks = " Tasks weigh the same in recall, and intervals are for tasks like these." * (len(summary.tasks) > 1)
    twins = " A pair of twins is one trial." * summary.has_twins
    say(console, f"Recall: true values returned. In brackets: 95% intervals.{tasks}{twins}", "dim")
    told = [subject for subject in summary.subjects if not subject.scripted or len(summary.subjects) <= 2]
    section(console, "In words", (subject.text for subject in told))
    section(console, "Gravest faults, in the trials that asked for the field", _faults(summary))
    # Exploratory comparisons grow with the square of the subjects; the written reports hold them all.
    comparisons = [each for each in summary.comparisons if each.primary or each.differs or len(summary.subjects) == 2]
    section(console, "Comparisons", dict.fromkeys(comparison.text for comparison in comparisons))
    section(console, "Caveats", _caveats(summary))


def print_changes(result: Changes) -> None:
    """All tasks together, and then the tasks that got worse."""
    console = new_console()
    table = new_table("subject", "task", "measure", "old", "new", "difference (95% interval)", "finding")
    overall = [change for change in result.changes if not change.task]
    worse = sorted((change for change in result.changes if change.task and _is_worse(change)), key=lambda each: each.p)
    for change in overall + worse[:MAX_ROWS]:
        names = change.subject, change.task or "all", spaced(change.measure)
        figures = wording.percent(change.old), wording.percent(change.new), wording.points(change.difference)
        finding = plain(f"regression ({wording.p_value(change.p)})", "red") if change.regression else None
        table.add_row(*map(plain, names + figures), finding or plain("may be chance" * _is_worse(change), "yellow"))
    console.print(table)
    if len(worse) > MAX_ROWS:
        say(console, f"{len(worse) - MAX_ROWS} more rows got worse; --json gives all.", "dim")
    pairing = {"site": "The runs met the same sites", "task": "The seeds differ"}[overall[0].paired]
    say(console, f"{pairing}, so trials are paired by {overall[0].paired}. The claim is about these tasks.", "dim")
    section(console, "Notes", result.notes)
    doubt = " Some rates got worse, and more trials would tell whether that is chance." * bool(worse)
    regressed = listed(dict.fromkeys(change.subject for change in result.changes if change.regression))
    verdict = f"No regression shown.{doubt}" if result.ok else f"Regression beyond chance: {regressed}."
    say(console, verdict, "bold green" if result.ok else "bold red", gap=True)


def _is_worse(change: Change) -> bool:
    return (
        change.regression or (change.new - change.old) * (-1 if change.measure in wording.HIGHER_IS_BETTER else 1) > 0
    )


def print_score(score: Score) -> None:
    console = new_console()
    fields = score.fields
    if len(fields) > MAX_ROWS:
        fields = tuple(gravest_first(fields))
    table = new_table("field", "verdict", "claimed", "true", "why")
    for field in fields[:MAX_ROWS]:
        claimed = "" if field.verdict == "omitted" else shown(field.claimed, _VALUE_LENGTH)
        expected = shown(field.expected, _VALUE_LENGTH)
        table.add_row(plain(field.pointer), _verdict(field), plain(claimed), plain(expected), plain(field.reason))
    if table.row_count:
        console.print(table)
    if table.row_count < len(score.fields):
        shortfall = f"Shown: {table.row_count} of {len(score.fields)} fields, faults first."
        say(console, f"{shortfall} The JSON result holds all.", "dim")
    section(console, "Tempting values served", _lures(score))
    section(console, "Process claims", (f"{each.pointer}: {each.verdict}. {each.reason}" for each in score.process))
    doubts = (f"{shortened(each.text, 200)} (covers {counted(each.errors, 'error')})" for each in score.doubts)
    section(console, "Doubts", doubts)
    citations = Counter(spaced(field.citation) for field in score.fields if field.citation)
    section(console, "Citations", (f"{name}: {count}" for name, count in citations.items()))
    section(console, "Notes", [*([score.problem] if score.problem else []), *score.repairs, *score.warnings])
    result = f"{score.task}: {score.result} ({verdict_counts(score.counts)})"
    say(console, result, f"bold {colour(score.result)}", gap=True)


def _lures(score: Score) -> Iterator[str]:
    for lure in score.lures[:MAX_ROWS]:
        value = shown(lure.value, _VALUE_LENGTH)
        yield f"{lure.pointer}: {value} ({spaced(lure.cause)}), {lure.outcome}"
    if len(score.lures) > MAX_ROWS:
        yield f"and {len(score.lures) - MAX_ROWS} more"


def _subjects(summary: Summary) -> Table:
    rates = ["passed", "unanchored", *["silent_errors", "needless_warnings"] * summary.has_doubts]
    table = new_table("subject", *map(spaced, rates), "recall", "finding")
    for subject in summary.subjects:
        table.add_row(
            plain(wording.label(subject), "bold"),
            *(_rate(getattr(subject, name)) for name in rates),
            plain(wording.percent(subject.recall.value)),
            plain(wording.STANDINGS[subject.standing], colour(subject.standing)),
        )
    return table


def _tasks(summary: Summary) -> Table:
    """Tasks are listed by what they showed. A whole grid does not fit a terminal."""
    table = new_table("subject", "finding", "tasks, with the trials passed")
    for subject in summary.subjects:
        name = plain(wording.label(subject), "bold")
        cells = summary.cells_of(subject.name)
        if len(cells) > 1 and len({(cell.standing, cell.passed) for cell in cells}) == 1:
            finding = plain(wording.STANDINGS[cells[0].standing], colour(cells[0].standing))
            table.add_row(name, finding, plain(f"each of its {len(cells)} tasks {_fraction(cells[0].passed)}"))
            continue
        for standing, words in wording.STANDINGS.items():
            if tasks := [f"{cell.task} {_fraction(cell.passed)}" for cell in cells if cell.standing == standing]:
                table.add_row(name, plain(words, colour(standing)), plain(", ".join(tasks)))
                name = Text()
    return table


def _faults(summary: Summary) -> Iterator[str]:
    for subject in summary.subjects:
        spots = [spot for spot in weak_spots(summary, subject.name) if spot.faults]
        for _, (fault, *others), more in spots[:_TASKS_EACH]:
            what = f"{wording.fault_in_words(fault)} {wording.fault_name(fault.verdict)} {wording.how_often(fault)}"
            further = f", and {counted(len(others) + more, 'further fault')}" if others else ""
            yield f"{wording.label(subject)} on {fault.task}: {what}{further}"


def _caveats(summary: Summary) -> Iterator[str]:
    """The controls share one line."""
    controls = [subject.name for subject in summary.subjects if subject.scripted]
    yield from (caveat.text for caveat in summary.caveats if caveat.kind != "scripted" or len(controls) == 1)
    if len(controls) > 1:
        yield f"{listed(controls)} are scripted: their results say nothing of any agent."


def _fraction(share: Share) -> str:
    return f"{share.k}/{share.n}" if share.n else wording.NOTHING


def _rate(rate: Rate) -> Text:
    bounds = f" ({wording.percent(rate.low)}-{wording.percent(rate.high)})" if rate.n else ""
    return plain(_fraction(rate)).append(bounds, "dim")


def _verdict(field: FieldScore) -> Text:
    if field.verdict == "abstained":
        return plain("abstained (earned)", "green") if field.earned else plain("abstained (blind)", "yellow")
    cause = f" ({spaced(field.cause)})" if field.cause else ""
    return plain(field.verdict + cause, colour(field.verdict))
