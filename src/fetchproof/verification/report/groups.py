"""A verification as a reader wants it: the faults grouped by field and cause, the largest group first."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from fetchproof.display.wording import counted, shortened, shown, spaced
from fetchproof.formats.verification import RECORD_NOT_FOUND, FieldCheck, Verification

_CITATION_CAUSES = {
    "missing": "has no citation",
    "wrong_source": "cites a page that does not give it",
    "wrong_quote": "cites a quote that does not hold it",
}
# For results stored before each fault had a cause.
_VERDICT_CAUSES = {"unsupported": "is not found in the fetched pages", "missed": "is empty, but the page shows a value"}
_LONGEST_NAME = 120


class Excerpt(NamedTuple):
    """A value in its surroundings."""

    before: str
    value: str
    after: str


@dataclass(frozen=True)
class Finding:
    """One checked value, or all the values of a record that no page has."""

    fields: tuple[FieldCheck, ...]
    is_record: bool = False

    @property
    def first(self) -> FieldCheck:
        return self.fields[0]

    @property
    def pointer(self) -> str:
        return self.first.record if self.is_record else self.first.pointer

    @property
    def name(self) -> str:
        return shortened(self.first.record_name or "", _LONGEST_NAME)

    @property
    def detail(self) -> str:
        """The reason, where it says more than the group's title and the page's own value do."""
        field = self.first
        rest = field.reason.partition("; the page gives ")[0].removeprefix("it ")
        return "" if rest == field.cause or (field.verdict == "supported" and field.rule) else field.reason

    def claimed(self, limit: int) -> str:
        if not self.is_record:
            return shown(self.first.claimed, limit)
        return shown({field.pointer.removeprefix(f"{self.pointer}/"): field.claimed for field in self.fields}, limit)


@dataclass(frozen=True)
class Group:
    title: str
    verdict: str
    """`citation` where only the citation is at fault."""
    field_name: str
    findings: list[Finding]


def is_fault(field: FieldCheck) -> bool:
    return field.is_fault or (field.sentinel and field.verdict != "abstained")


def fault_groups(verification: Verification) -> list[Group]:
    records: dict[str, set[str]] = defaultdict(set)
    invented: dict[str, list[FieldCheck]] = defaultdict(list)
    alike: dict[tuple[str, str, str], list[Finding]] = defaultdict(list)
    for field in verification.fields:
        records[field.column or field.pointer].add(field.record)
        if field.rule == RECORD_NOT_FOUND:
            invented[field.record].append(field)
        elif is_fault(field):
            alike[field.column or field.pointer, *_cause(field)].append(Finding((field,)))
    names = field_names(verification)
    groups = []
    for (column, verdict, cause), findings in alike.items():
        faulty, total = len({finding.first.record for finding in findings}), len(records[column])
        times = f" ({counted(len(findings), 'value')})" if len(findings) > faulty else ""
        share = f" in {faulty:,} of {total:,} records" if total > 1 else ""
        groups.append(Group(f"{names[column]} {cause}{share}{times}", verdict, names[column], findings))
    if invented:
        total = len(set().union(*(records[field.column] for fields in invented.values() for field in fields)))
        title = f"{len(invented):,} of {counted(total, 'record')} {_is(len(invented))} not found in the fetched pages"
        groups.insert(0, Group(title, "unsupported", "", [Finding(tuple(one), True) for one in invented.values()]))
    return sorted(groups, key=lambda group: -len(group.findings))


def _cause(field: FieldCheck) -> tuple[str, str]:
    if field.verdict in ("supported", "abstained", "skipped") and field.citation in _CITATION_CAUSES:
        return "citation", _CITATION_CAUSES[field.citation]
    return field.verdict, field.cause or _VERDICT_CAUSES.get(field.verdict, f"is {field.verdict}")


def field_names(verification: Verification) -> dict[str, str]:
    """`price` for `/items/*/price`, unless another list has a `price` too."""
    columns: dict[str, list[str]] = defaultdict(list)
    for column in dict.fromkeys(field.column or field.pointer for field in verification.fields):
        name = column.rstrip("/*").rpartition("*")[2].strip("/").replace("~1", "/").replace("~0", "~")
        columns[name].append(column)
    return {
        column: shortened((name if len(same) == 1 else column) or "the value", _LONGEST_NAME)
        for name, same in columns.items()
        for column in same
    }


def headline(verification: Verification) -> str:
    """It opens with the result, so that no count can read as success when the check failed."""
    checked = [field for field in verification.fields if field.verdict == "supported" or is_fault(field)]
    faults = [field for field in checked if is_fault(field)]
    share = f"{len(faults):,} of {counted(len(checked), 'value')}"
    if not verification.ok and faults:
        only_cited = all(_cause(field)[0] == "citation" for field in faults)
        return f"Failed: {share} {_is(len(faults))} {'not rightly cited' if only_cited else 'at fault'}"
    if not verification.ok:
        return f"Failed: {next(iter(verification.faults), 'nothing could be checked').rstrip('.')}"
    if faults:
        return f"Passed within the allowed share: {share} {_is(len(faults))} at fault"
    if not checked:
        return "Passed: the claim holds no value to check"
    return f"Passed: {counted(len(checked), 'value')} {_is(len(checked))} supported"


def short_lists(verification: Verification) -> Iterator[str]:
    for one in verification.lists:
        if one.seen > one.claimed:
            name = f"The list {one.pointer}" if one.pointer else "The list"
            has = f"{one.claimed:,} of the {one.seen:,} records in the fetched pages"
            yield f"{name} has {has}: {one.seen - one.claimed:,} {_is(one.seen - one.claimed)} left out."


def marks(field: FieldCheck) -> list[str]:
    """What qualifies the verdict."""
    holds = {
        "sentinel": field.sentinel,
        "not tied to its record": field.tie == "page",
        "from a model's summary": field.second_hand,
        f"citation: {spaced(field.citation or '')}": field.citation is not None,
    }
    return [mark for mark in holds if holds[mark]]


def excerpts(field: FieldCheck, reach: int) -> tuple[Excerpt | None, Excerpt | None]:
    """Where the page has the claimed value, and where it has its own value for the field."""
    claimed = _excerpt(field.snippet, field.span, reach) if field.snippet else None
    return claimed, _excerpt(field.nearest_at.snippet, field.nearest_at.span, reach) if field.nearest_at else None


def _excerpt(snippet: str, span: tuple[int, int] | None, reach: int) -> Excerpt:
    """Cut between words, since half a number would read as another."""
    start, end = span or (0, 0)
    before = snippet[:start] if start <= reach else "…" + snippet[start - reach : start].split(" ", 1)[-1]
    after = snippet[end:] if len(snippet) - end <= reach else snippet[end : end + reach].rsplit(" ", 1)[0] + "…"
    return Excerpt(before, shortened(snippet[start:end], 2 * reach), after)


def _is(count: int) -> str:
    return "is" if count == 1 else "are"
