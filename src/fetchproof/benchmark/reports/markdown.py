"""`report.md`: a write-up that states every figure and caveat of the summary, and nothing else."""

import re
from collections.abc import Iterable, Mapping, Sequence

from fetchproof.benchmark.reports.tables import condition_tables, fault_tables, figure_tables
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
    terms = "\n".join([_TERMS, *[_TWINS] * summary.has_twins, *[_DOUBTS] * summary.has_doubts])
    return document("fetchproof report", terms, sections_of(summary))


def sections_of(summary: Summary) -> dict[str, str]:
    tables = (*fault_tables(summary), *figure_tables(summary), *condition_tables(summary))
    return {
        "Results": bullets(subject.text for subject in summary.subjects),
        "Caveats": bullets(caveat.text for caveat in summary.caveats),
        "Primary comparison": bullets(each.text for each in summary.comparisons if each.primary),
        **{each.title: f"{escape(each.note)}\n\n{table(each.headings, each.rows, each.names)}" for each in tables},
        "Exploratory comparisons": bullets(each.text for each in summary.comparisons if not each.primary),
    }


def document(title: str, opening: str, sections: Mapping[str, str]) -> str:
    """An empty section is left out."""
    blocks = [f"# {title}", opening, *(f"## {heading}\n\n{body}" for heading, body in sections.items() if body)]
    return "\n\n".join(blocks) + "\n"


def escape(text: str) -> str:
    """One line that a Markdown renderer shows as it is: no link, image, tag, heading or table cell."""
    line = " ".join(printable(text).split())
    line = _LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", line))
    return _TAG.sub(lambda found: _TAGS[found[0]], line)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {escape(line)}" for line in lines)


def table(headings: Sequence[str], rows: Iterable[Iterable[str]], names: int) -> str:
    """After the first `names` columns come figures, which are set to the right."""
    rule = ["---"] * names + ["--:"] * (len(headings) - names)
    lines = [map(escape, headings), rule, *(map(escape, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
