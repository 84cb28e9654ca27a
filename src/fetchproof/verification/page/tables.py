"""A table as a grid, with spanning cells in every slot that they cover."""

from functools import cached_property
from itertools import takewhile

from fetchproof.verification.page.tree import CELLS, Layer, Node

_WIDEST_SPAN = 100
_LONGEST_HEADER = 60


class Grid:
    def __init__(self, table: Node, layer: Layer) -> None:
        self._layer = layer
        self.rows = [row for part in table.children for row in part.children if row.tag == "tr"]
        self.slots: dict[Node, dict[int, Node]] = {row: {} for row in self.rows}
        self.column: dict[Node, int] = {}
        for number, row in enumerate(self.rows):
            column = 0
            for cell in (child for child in row.children if child.tag in CELLS):
                while column in self.slots[row]:
                    column += 1
                self.column[cell] = column
                width = min(_span(cell, "colspan"), _WIDEST_SPAN)
                for covered in self.rows[number : number + _span(cell, "rowspan")]:
                    self.slots[covered].update(dict.fromkeys(range(column, column + width), cell))
                column += width

    @cached_property
    def dittos(self) -> dict[Node, list[Node]]:
        """For each row whose first cells are empty, the last that were filled. Reports mean "as above" by that."""
        found: dict[Node, list[Node]] = {}
        filled: list[Node] = []
        for row in (row for row in self.rows if self.header and row not in self.header and len(row.children) > 2):
            blanks = len(list(takewhile(lambda cell: not self.text(cell), row.children[:-2])))
            filled = [*filled[:blanks], *row.children[blanks:]]
            found |= {row: filled[:blanks]} if blanks else {}
        return found if len(found) > 1 else {}

    def cells(self, row: Node) -> list[Node]:
        slots = self.slots[row]
        return list(dict.fromkeys(map(slots.__getitem__, sorted(slots))))

    def text(self, cell: Node) -> str:
        return " ".join(self._layer.text[cell.start : cell.end].split())

    @cached_property
    def header(self) -> list[Node]:
        """The rows that name the columns."""
        marked = []
        for row in self.rows[:4]:
            filled = [cell for cell in self.cells(row) if self.text(cell)]
            if len(filled) > 1 and ((row.parent and row.parent.tag == "thead") or all(c.tag == "th" for c in filled)):
                marked.append(row)
            elif len(filled) > 1:
                break
        if marked or len(self.rows) < 2 or len(self.slots[self.rows[0]]) < 3:
            return marked
        # Without markup: words alone, above a row with numbers.
        first, second = (" ".join(map(self.text, row.children)) for row in self.rows[:2])
        is_plain = all(cell.tag == "td" for cell in self.rows[0].children) and not any(map(str.isdigit, first))
        return self.rows[:1] if is_plain and any(map(str.isdigit, second)) else []

    def headers_of(self, cell: Node) -> list[str]:
        """Its column's name, and that with the names above it."""
        if cell.parent in self.header or cell not in self.column:
            return []
        above = dict.fromkeys(self.slots[row].get(self.column[cell]) for row in self.header)
        names = [name for head in above if head and 0 < len(name := self.text(head)) <= _LONGEST_HEADER]
        return list(dict.fromkeys((names[-1], " ".join(names)))) if names else []


def _span(cell: Node, name: str) -> int:
    given = cell.attribute(name).strip()
    return max(1, int(given)) if given.isdecimal() and len(given) < 5 else 1
