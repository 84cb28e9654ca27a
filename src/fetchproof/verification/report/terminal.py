"""A verification on a terminal: the faults first, and the result in the last line."""

from collections.abc import Iterable

from rich.console import Console
from rich.table import Table
from rich.text import Text

from fetchproof.display.terminal import colour, new_console, new_table, plain, say, section, verdict_counts
from fetchproof.display.wording import counted, shortened, shown
from fetchproof.formats.verification import FieldCheck, Verification
from fetchproof.verification.report.groups import (
    Excerpt,
    Finding,
    Group,
    excerpts,
    fault_groups,
    is_fault,
    marks,
    short_lists,
)

# About a screen of each: groups, findings shared among them, and values without a fault.
MAX_GROUPS = 20
MAX_FINDINGS = 12
MAX_OTHERS = 40
_VALUE_LENGTH = 60
_REACH = 32
_CLAIMED, _PAGES_OWN = "magenta", "cyan"


def print_verification(verification: Verification) -> None:
    console = new_console()
    groups = fault_groups(verification)
    _print_faults(console, groups)
    others = [field for field in verification.fields if not is_fault(field)]
    if others and len(verification.fields) <= MAX_OTHERS:
        console.print(_table(others))
    if drawn := set(verification.sample):
        say(console, "Sample to check by hand", "bold", gap=True)
        for field in (field for field in verification.fields if field.pointer in drawn):
            _print_finding(console, Finding((field,)), f"  {field.verdict}")
    section(console, "Left out", short_lists(verification))
    section(console, "Notes", verification.notes)
    section(console, "Why it failed", verification.faults)
    totals = f"{verdict_counts(verification.counts)}; {counted(verification.documents, 'document')}"
    if uncited := sum(len(group.findings) for group in groups if group.verdict == "citation"):
        totals = f"{counted(uncited, 'value')} not rightly cited; {totals}"
    if not verification.ok and not groups:
        totals = f"{verification.faults[0]} {totals}"
    say(console, f"{'OK' if verification.ok else 'NOT OK'}: {totals}", "green" if verification.ok else "red", gap=True)


def _print_faults(console: Console, groups: list[Group]) -> None:
    is_short = sum(len(group.findings) for group in groups) <= MAX_FINDINGS
    each = MAX_FINDINGS if is_short else max(1, min(3, MAX_FINDINGS // len(groups)))
    for number, group in enumerate(groups[:MAX_GROUPS]):
        title = Text.assemble(plain(group.title, "bold"), plain(f"  {group.verdict}", colour(group.verdict)))
        console.print("\n" * bool(number), title, sep="", soft_wrap=True)
        for finding in group.findings[:each]:
            _print_finding(console, finding)
        if len(group.findings) > each:
            say(console, f"  and {len(group.findings) - each:,} more", "dim")
    if len(groups) > MAX_GROUPS:
        say(console, f"And {counted(len(groups) - MAX_GROUPS, 'smaller group')} of faults.", "bold", gap=True)
    if len(groups) > MAX_GROUPS or any(len(group.findings) > each for group in groups):
        say(console, "--html FILE and --json give every fault.", "dim", gap=True)


def _print_finding(console: Console, finding: Finding, remark: str = "") -> None:
    field = finding.first
    place = "  ".join(filter(None, (finding.name, shortened(finding.pointer, _VALUE_LENGTH), *marks(field))))
    say(console, f"  {place or 'the whole claim'}{remark}")
    claimed_at, own_at = excerpts(field, _REACH)
    sides = [("claimed ", finding.claimed(_VALUE_LENGTH * (3 if finding.is_record else 1)), claimed_at, _CLAIMED)]
    if field.nearest:
        sides.append(("the page", shortened(field.nearest, _VALUE_LENGTH), own_at, _PAGES_OWN))
    width = max(len(value) for _, value, _, _ in sides)
    for label, value, excerpt, style in sides:
        line = Text.assemble((f"    {label}  ", "dim"), plain(value.ljust(width + 2) if excerpt else value, style))
        console.print(line + _marked(excerpt, style), soft_wrap=True)
    if detail := finding.detail:
        say(console, f"    {shortened(detail, 300)}")
    if field.url:
        say(console, f"    {shortened(field.url, 300)}", "dim")


def _marked(excerpt: Excerpt | None, style: str) -> Text:
    """The brackets show the value where there is no colour."""
    if not excerpt:
        return Text()
    value = plain(f"[{excerpt.value}]" if excerpt.value else "", style)
    return Text.assemble(plain(excerpt.before, "dim"), value, plain(excerpt.after, "dim"))


def _table(fields: Iterable[FieldCheck]) -> Table:
    table = new_table("field", "verdict", "claimed", "why")
    for field in fields:
        remarks = [mark for mark in marks(field) if "tied" not in mark]
        table.add_row(
            plain(field.pointer or "the whole claim"),
            plain(f"{field.verdict} ({', '.join(remarks)})" if remarks else field.verdict, colour(field.verdict)),
            plain(shown(field.claimed, _VALUE_LENGTH), _CLAIMED),
            plain(shortened(field.reason, 300)),
        )
    return table
