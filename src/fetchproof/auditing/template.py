"""Fills a write-up's references with the run's own figures, in words that `audit` confirms."""

from functools import partial
from traceback import walk_tb
from typing import Any, NoReturn

from jinja2 import StrictUndefined, TemplateSyntaxError, Undefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from fetchproof.auditing.writeup.measures import MEASURES, OF_TRIALS, figure_of
from fetchproof.benchmark.reports import markdown
from fetchproof.benchmark.reports.wording import NOTHING, amount, percent
from fetchproof.display.wording import spaced
from fetchproof.errors import FetchproofError, check_known
from fetchproof.formats.summary import Summary


class _Reference(str):
    """One figure. Its attributes are the other forms that it has."""

    def _refuse(self, *_: object) -> NoReturn:
        # As text, "9 of 10" is more than "10 of 10", and 12 + 12 is 1212.
        raise FetchproofError("add and compare figures by their .k or .percent")

    __lt__ = __le__ = __gt__ = __ge__ = __add__ = __mul__ = __rmul__ = __float__ = _refuse
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other) if isinstance(other, str) else self._refuse()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __bool__(self) -> bool:
        return bool(vars(self).get("k"))


class _Shown:
    """A number to compare or add, which prints as the report does."""

    text: str

    def __str__(self) -> str:
        return self.text


class _Count(_Shown, int): ...


class _Amount(_Shown, float): ...


def _shown(value: float, text: str) -> _Shown:
    number = _Amount(value) if value % 1 else _Count(value)
    number.text = text
    return number


class _Unknown(StrictUndefined):
    def __init__(self, hint: str | None = None, **where: Any) -> None:
        if not hint and isinstance(figure := where.get("obj"), _Reference):
            hint = f"this figure has no .{where['name']}. It has: {', '.join(vars(figure)) or 'none, being n/a'}"
        super().__init__(hint, **where)


def _figure(
    summary: Summary, measure: str, subject: str = "", task: str | None = None, style: str | None = None
) -> str:
    if not subject:
        raise FetchproofError(f'name a subject, as in {measure}("{summary.subjects[0].name}")')
    check_known("measure", [measure], MEASURES)
    check_known("task", filter(None, [task]), summary.tasks)
    check_known("style", filter(None, [style]), summary.styles)
    figure = figure_of(measure, summary, summary.subject(subject).name, task, style)
    if not figure or (measure == "recall" and not figure.of):
        return _Reference(NOTHING)
    amounts = {"k": figure.total, "n": figure.of, "mean": figure.mean, "median": figure.median}
    unit = "$" * (measure == "usd")
    forms: dict[str, object] = {
        form: _shown(value, unit + amount(value)) for form, value in amounts.items() if value is not None
    }
    forms |= {"percent": _shown(100 * (figure.rate or 0), percent(figure.rate))} if figure.of else {}
    forms |= {} if figure.low is None else {"interval": f"{percent(figure.low)} to {percent(figure.high)}"}
    usual = f"{forms['k']} of {forms['n']}" if measure in OF_TRIALS and "n" in forms else forms["k"]
    reference = _Reference(forms["percent"] if measure == "recall" else usual)
    vars(reference).update(forms)
    return reference


def _result(summary: Summary, subject: str) -> str:
    return markdown.escape(summary.subject(subject).text)


def _compare(summary: Summary, first: str, second: str, measure: str = "passed") -> str:
    pair = {summary.subject(first).name, summary.subject(second).name}
    texts = {str(each.measure): each.text for each in summary.comparisons if {each.first, each.second} == pair}
    check_known("measure to compare these two on", [measure], texts)
    return markdown.escape(texts[measure])


def _caveats(summary: Summary, all: bool = False) -> str:
    due = [each for each in summary.caveats if all or each.changes_result or each.kind == "conflict"]
    return markdown.bullets(each.text for each in due)


def _table(summary: Summary, *measures: str, task: str | None = None, style: str | None = None) -> str:
    measures = measures or ("passed", "unanchored", "recall")
    scope = {heading: name for heading, name in (("task", task), ("style", style)) if name}
    rows = (
        [each.name, *scope.values(), *(str(_figure(summary, name, each.name, task, style)) for name in measures)]
        for each in summary.subjects
    )
    return markdown.table(["subject", *scope, *map(spaced, measures)], rows, names=1 + len(scope))


def _section(summary: Summary, title: str) -> str:
    sections = {heading: body for heading, body in markdown.sections_of(summary).items() if body}
    check_known("section of report.md", [title], sections)
    return sections[title]


def render_template(template: str, summary: Summary, name: str) -> str:
    known: dict[str, object] = {measure: partial(_figure, summary, measure) for measure in MEASURES}
    known |= {call.__name__[1:]: partial(call, summary) for call in (_result, _compare, _caveats, _table, _section)}
    known |= {"subjects": [subject.name for subject in summary.subjects], "tasks": summary.tasks}
    # In Markdown, `{#anchor}` is no comment.
    environment = ImmutableSandboxedEnvironment(
        undefined=_Unknown, keep_trailing_newline=True, comment_start_string="{##", finalize=_called
    )
    try:
        return environment.from_string(template).render(known)
    except TemplateSyntaxError as error:
        raise FetchproofError(f"{name}, line {error.lineno}: {error.message}") from error
    except Exception as error:
        # A template is the user's code, and can raise anything.
        lines = [line for frame, line in walk_tb(error.__traceback__) if frame.f_code.co_filename == "<template>"]
        raise FetchproofError(f"{name}{f', line {lines[-1]}' if lines else ''}: {error}") from error


def _called(value: object) -> object:
    if callable(value) and not isinstance(value, Undefined):
        raise FetchproofError('a reference needs its brackets, as in passed("NAME") or caveats()')
    return value
