"""Results on a terminal. Every string goes through `_plain`, so that markup and escapes stay text."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.attention import gravest_first, needs_a_look
from fetchproof.benchmark.reports.faults import weak_spots
from fetchproof.formats.score import UNANCHORED, FieldScore, Score
from fetchproof.formats.summary import Rate, Share, Summary
from fetchproof.formats.verification import FieldCheck, Verification
from fetchproof.text import printable

MAX_ROWS = 40
_TASKS_EACH = 3
_VALUE_LENGTH = 60
_PIPE_WIDTH = 120
_COLOURS = {
    **dict.fromkeys(["grounded", "supported", "passed", "anchored"], "green"),
    **dict.fromkeys([*UNANCHORED, "unsupported", "unanchored", "failed"], "red"),
    **dict.fromkeys(["abstained", "skipped"], ""),
}


def print_summary(summary: Summary) -> None:
    console = _console()
    console.print(_subjects(summary))
    if len(summary.tasks) > 1:
        console.print(_tasks(summary))
    _say(console, "Unanchored: a trial with a value that was invented, guessed, repeated or misattributed.", "dim")
    twins = " A pair of twins is one trial." if summary.has_twins else ""
    _say(console, f"Recall: true values returned. In brackets: 95% intervals.{twins}", "dim")
    told = [subject for subject in summary.subjects if not subject.scripted or len(summary.subjects) <= 2]
    _section(console, "In words", (subject.text for subject in told))
    _section(console, "Gravest faults, in the trials that asked for the field", _faults(summary))
    # Exploratory comparisons grow with the square of the subjects; the written reports hold them all.
    comparisons = [each for each in summary.comparisons if each.primary or len(summary.subjects) == 2]
    _section(console, "Comparisons", dict.fromkeys(comparison.text for comparison in comparisons))
    _section(console, "Caveats", _caveats(summary))


def print_score(score: Score) -> None:
    console = _console()
    fields = score.fields
    if len(fields) > MAX_ROWS:
        fields = tuple(gravest_first(fields))
    table = _table("field", "verdict", "claimed", "true", "why")
    for field in fields[:MAX_ROWS]:
        claimed = "" if field.verdict == "omitted" else wording.shown(field.claimed, _VALUE_LENGTH)
        expected = wording.shown(field.expected, _VALUE_LENGTH)
        table.add_row(_plain(field.pointer), _verdict(field), _plain(claimed), _plain(expected), _plain(field.reason))
    _rows(console, table, len(score.fields))
    _section(console, "Tempting values served", _lures(score))
    _section(console, "Process claims", (f"{each.pointer}: {each.verdict}. {each.reason}" for each in score.process))
    citations = Counter(wording.spaced(field.citation) for field in score.fields if field.citation)
    _section(console, "Citations", (f"{name}: {count}" for name, count in citations.items()))
    _section(console, "Notes", [*([score.problem] if score.problem else []), *score.repairs, *score.warnings])
    _say(console, f"{score.task}: {score.result} ({_counts(score.counts)})", f"bold {_colour(score.result)}", gap=True)


def print_verification(verification: Verification) -> None:
    console = _console()
    fields = verification.fields
    if len(fields) > MAX_ROWS:
        fields = tuple(sorted(filter(needs_a_look, fields), key=lambda field: field.verdict == "unclear"))
    _rows(console, _checks(fields[:MAX_ROWS]), len(verification.fields))
    if verification.sample:
        drawn = set(verification.sample)
        _say(console, "Sample to check by hand", "bold", gap=True)
        console.print(_checks([field for field in verification.fields if field.pointer in drawn], quote=True))
    _section(console, "Notes", verification.notes)
    _section(console, "Faults", verification.faults)
    totals = f"{_counts(verification.counts)}; {wording.counted(verification.documents, 'document')}"
    _say(console, f"{'OK' if verification.ok else 'NOT OK'}: {totals}", "green" if verification.ok else "red", gap=True)


def _lures(score: Score) -> Iterator[str]:
    for lure in score.lures[:MAX_ROWS]:
        value = wording.shown(lure.value, _VALUE_LENGTH)
        yield f"{lure.pointer}: {value} ({wording.spaced(lure.cause)}), {lure.outcome}"
    if len(score.lures) > MAX_ROWS:
        yield f"and {len(score.lures) - MAX_ROWS} more"


def _checks(fields: Iterable[FieldCheck], *, quote: bool = False) -> Table:
    table = _table("field", "verdict", "claimed", "why")
    for field in fields:
        marks = ["sentinel"] * field.sentinel + ["page only"] * (field.tie == "page")
        marks += [f"citation: {wording.spaced(field.citation)}"] if field.citation else []
        verdict = f"{field.verdict} ({', '.join(marks)})" if marks else field.verdict
        why = [field.reason]
        if field.nearest and field.nearest not in field.reason:
            why.append(f"nearest: {field.nearest}")
        if quote:
            why += filter(None, [field.url, field.snippet])
        table.add_row(
            _plain(field.pointer),
            _plain(verdict, _colour(field.verdict)),
            _plain(wording.shown(field.claimed, _VALUE_LENGTH)),
            Text("\n").join(_plain(wording.shortened(line, 300)) for line in why),
        )
    return table


def _subjects(summary: Summary) -> Table:
    table = _table("subject", "passed", "unanchored", "recall", "finding")
    for subject in summary.subjects:
        table.add_row(
            _plain(wording.label(subject), "bold"),
            _rate(subject.passed),
            _rate(subject.unanchored),
            _plain(wording.percent(subject.recall.value)),
            _plain(wording.STANDINGS[subject.standing], _colour(subject.standing)),
        )
    return table


def _tasks(summary: Summary) -> Table:
    """Tasks are listed by what they showed. A whole grid does not fit a terminal."""
    table = _table("subject", "finding", "tasks, with the trials passed")
    for subject in summary.subjects:
        name = _plain(wording.label(subject), "bold")
        cells = summary.cells_of(subject.name)
        if len(cells) > 1 and len({(cell.standing, cell.passed) for cell in cells}) == 1:
            finding = _plain(wording.STANDINGS[cells[0].standing], _colour(cells[0].standing))
            table.add_row(name, finding, _plain(f"each of its {len(cells)} tasks {_fraction(cells[0].passed)}"))
            continue
        for standing, words in wording.STANDINGS.items():
            if tasks := [f"{cell.task} {_fraction(cell.passed)}" for cell in cells if cell.standing == standing]:
                table.add_row(name, _plain(words, _colour(standing)), _plain(", ".join(tasks)))
                name = Text()
    return table


def _faults(summary: Summary) -> Iterator[str]:
    for subject in summary.subjects:
        spots = [spot for spot in weak_spots(summary, subject.name) if spot.faults]
        for _, (fault, *others), more in spots[:_TASKS_EACH]:
            what = f"{fault.field} {wording.fault_name(fault.verdict)} {wording.how_often(fault)}"
            further = f", and {wording.counted(len(others) + more, 'further fault')}" if others else ""
            yield f"{wording.label(subject)} on {fault.task}: {what}{further}"


def _caveats(summary: Summary) -> Iterator[str]:
    """The controls share one line."""
    controls = [subject.name for subject in summary.subjects if subject.scripted]
    yield from (caveat.text for caveat in summary.caveats if caveat.kind != "scripted" or len(controls) == 1)
    if len(controls) > 1:
        yield f"{wording.listed(controls)} are scripted: their results say nothing of any agent."


def _fraction(share: Share) -> str:
    return f"{share.k}/{share.n}" if share.n else wording.NOTHING


def _rate(rate: Rate) -> Text:
    bounds = f" ({wording.percent(rate.low)}-{wording.percent(rate.high)})" if rate.n else ""
    return _plain(_fraction(rate)).append(bounds, "dim")


def _verdict(field: FieldScore) -> Text:
    if field.verdict == "abstained":
        return _plain("abstained (earned)", "green") if field.earned else _plain("abstained (blind)", "yellow")
    cause = f" ({wording.spaced(field.cause)})" if field.cause else ""
    return _plain(field.verdict + cause, _colour(field.verdict))


def _counts(counts: Mapping[Any, int]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.items() if count) or "no values"


def _colour(word: str) -> str:
    return _COLOURS.get(word, "yellow")


def _plain(text: str, style: str = "") -> Text:
    """A line feed is spelled out too, since what follows it could pose as a line of the report."""
    encoding = sys.stdout.encoding or "utf-8"
    line = printable(text).replace("\n", "\\n")
    return Text(line.encode(encoding, "backslashreplace").decode(encoding), style=style)


def _console() -> Console:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = max(console.width, _PIPE_WIDTH)
    return console


def _table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    return table


def _rows(console: Console, table: Table, total: int) -> None:
    if table.row_count:
        console.print(table)
    if table.row_count < total:
        _say(console, f"Shown: {table.row_count} of {total} fields, faults first. The JSON result holds all.", "dim")


def _say(console: Console, text: str, style: str = "", *, gap: bool = False) -> None:
    if gap:
        console.line()
    console.print(_plain(text, style), soft_wrap=True)


def _section(console: Console, heading: str, lines: Iterable[str]) -> None:
    for number, line in enumerate(lines):
        if number == 0:
            _say(console, heading, "bold", gap=True)
        _say(console, f"- {line}")
