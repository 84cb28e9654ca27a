"""A table as a grid, with spanning cells in every slot that they cover."""

from collections import Counter
from functools import cached_property

from fetchproof.verification.grounding.layout.likeness import is_numeric
from fetchproof.verification.grounding.pages.tree import CELLS, Node, remembered
from fetchproof.verification.grounding.words import name_words

_WIDEST_SPAN = 100


class Grid:
    def __init__(self, table: Node) -> None:
        self.rows = [row for part in table.children for row in part.children if row.tag == "tr"]
        self.row_number = {row: number for number, row in enumerate(self.rows)}
        self.slots: list[dict[int, Node]] = [{} for _ in self.rows]
        self.column: dict[Node, int] = {}
        for number, row in enumerate(self.rows):
            self._lay_out(number, row)

    def _lay_out(self, number: int, row: Node) -> None:
        column = 0
        for cell in row.children:
            if cell.tag not in CELLS:
                continue
            while column in self.slots[number]:
                column += 1
            self.column[cell] = column
            width = min(_span(cell, "colspan"), _WIDEST_SPAN)
            for slots in self.slots[number : number + _span(cell, "rowspan")]:
                slots.update(dict.fromkeys(range(column, column + width), cell))
            column += width

    def cells(self, row: Node) -> list[Node]:
        slots = self.slots[self.row_number[row]]
        return list(dict.fromkeys(slots[column] for column in sorted(slots)))

    def at(self, row: Node, column: int) -> Node | None:
        return self.slots[self.row_number[row]].get(column)

    def is_header(self, row: Node) -> bool:
        filled = [cell for cell in row.children if cell.children]
        return (row.parent is not None and row.parent.tag == "thead") or all(cell.tag == "th" for cell in filled)

    @cached_property
    def columns_by_name(self) -> dict[frozenset[str], int]:
        """Only for a header of one plain row whose names all differ."""
        names = [name_words(cell.full_text()[:80]) for cell in self.rows[0].children]
        plain = len(names) == len(self.slots[0]) == len(set(names)) and not any(map(self.is_header, self.rows[1:2]))
        return {name: column for column, name in enumerate(names) if name} if plain else {}

    @cached_property
    def lists_records(self) -> bool:
        """It has a header, or else many rows that have their numbers in the same columns."""
        if self.has_header:
            return True
        looks = Counter(tuple(_look(row)) for row in self.rows[:40] if len(row.children) > 2)
        return any(count >= max(5, looks.total() / 3) and True in look for look, count in looks.items())

    @cached_property
    def has_header(self) -> bool:
        return any(len(row.children) > 1 and self.is_header(row) for row in self.rows[:3])


def _span(cell: Node, name: str) -> int:
    given = cell.attribute(name).strip()
    return max(1, int(given)) if given.isdecimal() and len(given) < 5 else 1


@remembered
def come_in_turns(row: Node) -> bool:
    """Whether each record takes two rows."""
    rows = row.parent.children if row.parent else []
    start = max(0, min(row.index - 2, len(rows) - 6))
    looks = [_look(other) for other in rows[start : start + 6] if any(cell.tag == "td" for cell in other.children)]
    return len(looks) >= 4 and looks[0] != looks[1] and all(a == b for a, b in zip(looks, looks[2:], strict=False))


@remembered
def _look(row: Node) -> list[object]:
    firsts = [next(cell.texts(), None) for cell in row.children[:4]]
    return [row.classes, *(text and is_numeric(text) for text in firsts)]


def records_are_columns(grid: Grid, own: Node, other: Node, key: str) -> bool:
    """A comparison table: names along the top, and a label at the start of each row."""
    assert own.parent and other.parent
    heading = other.parent.children[0]
    if not grid.column[own] or not grid.column[other] or len(other.parent.children) < 3:
        return False
    if own.parent is grid.rows[0] and (grid.is_header(own.parent) or heading.tag == "th"):
        return heading.tag == "th" or _names(heading, key) or not grid.rows[0].children[0].children
    return _names(heading, key) and not any(_names(cell, key) for cell in grid.rows[0].children[1:]) and _few(other)


def _names(cell: Node, key: str) -> bool:
    return bool(name_words(key)) and name_words(key) <= name_words(cell.full_text()[:40])


def _few(cell: Node) -> bool:
    """Not a row of several label-and-value pairs, nor a row whose first cell only happens to hold the key."""
    row = cell.parent.children if cell.parent else []
    return len(row[0].full_text()) < 30 and len({is_numeric(t) for c in row[1:] for t in list(c.texts())[:1]}) == 1
