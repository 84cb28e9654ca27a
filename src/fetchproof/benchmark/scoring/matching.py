"""Which true item each claimed item of a list is meant to be, in any order."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from fetchproof.benchmark.scoring.causes import is_slip
from fetchproof.benchmark.scoring.given import Given
from fetchproof.benchmark.scoring.remarks import parts_of
from fetchproof.benchmark.scoring.values import ValueJudge
from fetchproof.formats.key import Field, ListField


@dataclass(frozen=True)
class Match:
    item: int | None = None
    """The true item's position. None for one that is not in the list."""
    repeats: int | None = None
    """The position of the earlier claimed item that this one repeats."""


def match_items(judge: ValueJudge, field: ListField, columns: Sequence[Field], rows: list[list[Given]]) -> list[Match]:
    """By key; then, for a record whose key is wrong or missing, by its other values."""
    owners = [_owners(judge, field, position) for position in range(len(columns))]
    spellings = [[_spellings(judge, column, cell) for column, cell in zip(columns, row, strict=True)] for row in rows]
    by_key = [next((owners[0][one] for one in row[0] if one in owners[0]), None) for row in spellings]
    taken = set(by_key)
    first_at: dict[Hashable, int] = {}
    matches = []
    for position, (row, item) in enumerate(zip(spellings, by_key, strict=True)):
        if item is None and (voted := _vote(field, row, owners)) not in taken:
            item = voted
            taken.add(voted)
        identity = ("item", item) if item is not None else ("key", row[0][0]) if row[0] else ("row", position)
        first = first_at.setdefault(identity, position)
        matches.append(Match(item, first if first != position else None))
    return matches


def _owners(judge: ValueJudge, field: ListField, column: int) -> dict[Hashable, int]:
    """The item that each value of a column belongs to, where only one has it."""
    owned = {
        (judge.comparer.canonical(truth.value, item[column].kind), position)
        for position, item in enumerate(field.items)
        for truth in item[column].truths
    }
    holders = Counter(value for value, _ in owned)
    return {value: position for value, position in owned if holders[value] == 1}


def _spellings(judge: ValueJudge, column: Field, cell: Given) -> list[Hashable]:
    answer = judge.reader.read(column, cell)
    if answer.stance == "absent":
        return []
    offered = (answer.bare, *answer.values) if len(answer.values) == 1 else (answer.bare,)
    before_aside = parts_of(answer.bare)[:1] if column.kind == "text" and isinstance(answer.bare, str) else []
    return [judge.comparer.canonical(value, column.kind) for value in (*offered, *before_aside)]


def _vote(field: ListField, row: list[list[Hashable]], owners: list[dict[Hashable, int]]) -> int | None:
    key, *cells = row
    votes = Counter(
        owner[spellings[0]]
        for spellings, owner in zip(cells, owners[1:], strict=True)
        if spellings and spellings[0] in owner
    )
    for item, count in votes.most_common(1):
        # One equal value may be a coincidence, or a copy from a real record into an invented one.
        is_most = count >= 2 and count * 2 > len(cells)
        if is_most or not key or any(is_slip(key[0], truth.value) for truth in field.items[item][0].truths):
            return item
    return None
