"""A table as a grid, with spanning cells in every slot that they cover."""

from functools import cached_property

from fetchproof.grounding.pages.tree import CELLS, Node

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
    def has_header(self) -> bool:
        return any(len(row.children) > 1 and self.is_header(row) for row in self.rows[:3])


def _span(cell: Node, name: str) -> int:
    given = cell.attribute(name).strip()
    return max(1, int(given)) if given.isdecimal() and len(given) < 5 else 1
