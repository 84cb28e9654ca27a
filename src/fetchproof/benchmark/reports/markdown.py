"""`report.md`: a write-up that states every figure and caveat of the summary, and nothing else."""

import re
from collections.abc import Iterable

from fetchproof.benchmark.reports.tables import Table, condition_tables, fault_tables, figure_tables
from fetchproof.formats.summary import Summary
from fetchproof.text import printable

_MARKUP = re.compile(r"[\\`*\[\]|#~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=]")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)] )")
_TAGS = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_TAG = re.compile(r"<(?! )|[>&]")

_TERMS = """\
A trial passes when every field is grounded in a response that was served, or is a null that the subject earned by
looking. A value is unanchored when it is fabricated, misattributed, unfetched or a duplicate. Recall is the share of
the true values within reach that came back grounded; each task weighs the same in it."""
_DOUBTS = "A silent error is a wrong or missing value that no warning covers. A needless warning covers no error."
_TWINS = "Twins are two trials with one prompt, of which only one has the trap. A pair counts as one trial."


def render(summary: Summary) -> str:
    blocks = [
        "# fetchproof report",
        "\n".join([_TERMS, *[_TWINS] * summary.has_twins, *[_DOUBTS] * summary.has_doubts]),
    ]
    blocks += bullet_section("Results", (subject.text for subject in summary.subjects))
    blocks += bullet_section("Caveats", (caveat.text for caveat in summary.caveats))
    blocks += bullet_section("Primary comparison", (each.text for each in summary.comparisons if each.primary))
    for table in (*fault_tables(summary), *figure_tables(summary), *condition_tables(summary)):
        blocks += [f"## {table.title}", escape(table.note), _table(table)]
    blocks += bullet_section("Exploratory comparisons", (each.text for each in summary.comparisons if not each.primary))
    return "\n\n".join(blocks) + "\n"


def escape(text: str) -> str:
    """One line that a Markdown renderer shows as it is: no link, image, tag, heading or table cell."""
    line = " ".join(printable(text).split())
    line = _LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", line))
    return _TAG.sub(lambda found: _TAGS[found[0]], line)


def bullet_section(title: str, lines: Iterable[str]) -> list[str]:
    items = "\n".join(f"- {escape(line)}" for line in lines)
    return [f"## {title}", items] if items else []


def _table(table: Table) -> str:
    rule = ["---"] * table.names + ["--:"] * (len(table.headings) - table.names)
    rows = [map(escape, table.headings), rule, *(map(escape, row) for row in table.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
