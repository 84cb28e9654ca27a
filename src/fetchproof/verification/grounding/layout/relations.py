"""How two places of a page stand to each other: in one record, in two, or neither.

A record is a copy of a repeated template. Where the branches that lead to two values each hold a twin of the
other's value, they are two copies, and so two records. Where siblings alternate, each run of them is a record.
"""

from itertools import islice
from typing import NamedTuple

from fetchproof.verification.grounding.layout.bond import Bond
from fetchproof.verification.grounding.layout.data_bonds import data_bond, holder
from fetchproof.verification.grounding.layout.grid import Grid, come_in_turns, records_are_columns
from fetchproof.verification.grounding.layout.likeness import (
    around,
    has_heading,
    has_several_texts,
    label,
    like,
    pattern,
    previous_text,
    read_alike,
    same_kind,
    same_label,
    similar,
    twin,
)
from fetchproof.verification.grounding.layout.runs import WINDOW, Runs
from fetchproof.verification.grounding.pages.tree import CELLS, ITEM, Node, fork
from fetchproof.verification.grounding.words import name_words

_NEAR = 3
_LIST_ITEMS = ("li", "tr", "article", ITEM, "#paragraph")


class Relation(NamedTuple):
    bond: Bond
    depth: int
    """Of the lowest common ancestor."""
    instead: Node | None = None
    """For APART: what the anchor's own record holds in the value's place."""


class Layout:
    """The relations within one page."""

    def __init__(self) -> None:
        self._units: dict[Node, Node | None] = {}
        self._grids: dict[Node, Grid] = {}
        self._relations: dict[tuple[Node, Node, str], Relation] = {}

    def unit(self, node: Node) -> Node | None:
        """The smallest card, row or object around `node` that has a copy beside it."""
        if node not in self._units:
            self._units[node] = self._find_unit(node)
        return self._units[node]

    def _find_unit(self, node: Node) -> Node | None:
        path: list[Node] = []
        for above in node.lineage():
            path.insert(0, above)
            if above.parent is None or above.tag == "body" or len(path) > 14:
                break
            if not above.text and self._repeats(path):
                return above
        return None

    def _repeats(self, path: list[Node]) -> bool:
        top, end = path[0], path[-1]
        if not (top.is_data or top.tag in _LIST_ITEMS or any(step.classes for step in path) or has_heading(path)):
            return False
        for other in around(top, _NEAR):
            if same_kind(top, other) and (copy := twin(other, path)) and similar(top, other):
                if not has_several_texts(top) or (top.tag in CELLS and self._is_column(top)):
                    return False
                if same_label(end, copy):
                    return True
        return False

    def _grid(self, node: Node) -> Grid | None:
        if (table := node.within("table")) is None:
            return None
        if table not in self._grids:
            self._grids[table] = Grid(table)
        return self._grids[table]

    def _is_column(self, cell: Node) -> bool:
        """Whether its table has a header, so that cells are fields and not cards."""
        table = cell.within("table")
        rows = (row for part in (table.children if table else ()) for row in part.children[:3] if row.tag == "tr")
        return any(sum(other.tag == "th" for other in row.children) > 1 for row in islice(rows, 3))

    def relate(self, anchor: Node, value: Node, key: str) -> Relation:
        """`key` is the name of the value's field."""
        if (anchor, value, key) not in self._relations:
            self._relations[anchor, value, key] = self._relate(anchor, value, key)
        return self._relations[anchor, value, key]

    def _relate(self, anchor: Node, value: Node, key: str) -> Relation:
        if anchor.is_data != value.is_data:
            anchor, value = holder(anchor), holder(value)
        left, right = fork(anchor, value)
        depth = anchor.depth - len(left)
        if not left or not right:
            return Relation(Bond.RECORD if len(left) + len(right) <= 2 else self._bond(anchor, value, depth), depth)
        if found := data_bond(left, right):
            return Relation(found[0], depth, found[1])
        bond = self._in_table(left, right, key)
        if bond is None:
            bond = self._between_siblings(left, right, key)
        if bond is None:
            bond = self._bond(anchor, value, depth)
        if bond is Bond.RECORD and any(self._is_in_a_list_below(path) for path in (left, right)):
            bond = Bond.LOOSE
        if bond is Bond.LOOSE and self._in_like_lists(left, right):
            bond = Bond.APART
        return Relation(bond, depth, self.counterpart(anchor, value) if bond is Bond.APART else None)

    def _bond(self, anchor: Node, value: Node, depth: int) -> Bond:
        first = self.unit(anchor)
        if first and first.depth <= depth:
            return Bond.RECORD
        second = self.unit(value)
        if second and second.depth <= depth:
            return Bond.RECORD
        return Bond.LOOSE if first or second else Bond.OPEN

    def _is_in_a_list_below(self, path: list[Node]) -> bool:
        """Text before a table or a long list is about all of its records, and so about none."""
        card = self.unit(path[-1])
        if card is None or card.parent is None or card.depth <= path[0].depth:
            return False
        if card.tag == "tr":
            return (grid := self._grid(card)) is not None and grid.lists_records and card.parent is not path[0]
        return len(card.parent.children) > _NEAR and path[0].tag in ("ul", "ol") and label(path[-1]) == ""

    def _in_like_lists(self, left: list[Node], right: list[Node]) -> bool:
        """Cards of one template in lists that are wrapped differently."""
        card = self.unit(left[-1])
        if card not in left or not (card and card.classes):
            return False
        for level, other in enumerate(right):
            if other.tag == card.tag and other.classes == card.classes:
                copy = twin(other, left[left.index(card) :])
                return copy not in (None, right[-1]) and twin(card, right[level:]) is not None
        return False

    def counterpart(self, anchor: Node, value: Node) -> Node | None:
        """What the anchor's record holds where `value` stands in its own."""
        left, right = fork(anchor, value)
        if not left or not right:
            return None
        if cells := self._cells(left, right):
            grid, own, other = cells
            cell = grid.at(own.parent, grid.column[other]) if own.parent else None
            if cell is own and other.parent:
                cell = None if own.parent is other.parent else grid.at(other.parent, grid.column[own])
            if cell and cell is not other and grid.column[own] != grid.column[other] and grid.lists_records:
                return cell
        for level in reversed(range(min(len(left), len(right)))):
            found = twin(left[level], right[level:]) if same_kind(left[level], right[level]) else None
            if found and found is not anchor:
                return found
        following = left[0].parent.children[left[0].index + 1 : left[0].index + WINDOW] if left[0].parent else []
        return next(filter(None, (like(sibling, right) for sibling in following if sibling is not right[0])), None)

    def named_cell(self, value: Node, key: str) -> Node | None:
        """The cell of the value's row under the one header that is the field's name, unless the value is in it."""
        cell = value.within("td")
        grid = self._grid(cell) if cell and self._is_column(cell) else None
        if not (cell and cell.parent and grid) or cell not in grid.column:
            return None
        column = grid.columns_by_name.get(name_words(key))
        named = None if column is None else grid.at(cell.parent, column)
        return None if named is cell else named

    def _cells(self, left: list[Node], right: list[Node]) -> tuple[Grid, Node, Node] | None:
        """The cells of two values, where their paths part inside one table."""
        own = next((step for step in left[:3] if step.tag in CELLS), None)
        other = next((step for step in right[:3] if step.tag in CELLS), None)
        if not (own and other) or left[0].tag not in ("thead", "tbody", "tfoot", "tr", *CELLS):
            return None
        grid = self._grid(own)
        return (grid, own, other) if grid and own in grid.column and other in grid.column else None

    def _in_table(self, left: list[Node], right: list[Node], key: str) -> Bond | None:
        if left[0].tag in CELLS and right[0].tag in CELLS:
            return Bond.RECORD if self._is_column(left[0]) and left[0].tag == "td" else None
        if (cells := self._cells(left, right)) is None:
            return None
        grid, own, other = cells
        own_row, other_row = own.parent, other.parent
        assert own_row and other_row
        if grid.at(own_row, grid.column[other]) is other or grid.at(other_row, grid.column[own]) is own:
            return Bond.RECORD
        if records_are_columns(grid, own, other, key):
            return Bond.RECORD if grid.at(other_row, grid.column[own]) is other else Bond.APART
        if grid.is_header(other_row) or grid.is_header(own_row):
            return Bond.LOOSE if len(own_row.children) > 1 < len(other_row.children) else None
        if not grid.lists_records or len(grid.cells(own_row)) != len(grid.cells(other_row)) or come_in_turns(own_row):
            return None
        return Bond.LOOSE if grid.column[own] == grid.column[other] else Bond.APART

    def _between_siblings(self, left: list[Node], right: list[Node], key: str) -> Bond | None:
        own, other, anchor, value = left[0], right[0], left[-1], right[-1]
        if not same_kind(own, other):
            return self._in_runs(left, right)
        anchor_copy, value_copy = twin(other, left), twin(own, right)
        if anchor_copy is None or (own.tag == "tr" and (other.index - own.index) % 2 and come_in_turns(own)):
            return self._in_runs(left, right)
        if anchor_copy is value or value_copy is anchor:
            return self._in_one_slot(left, right)
        if not same_label(anchor, anchor_copy) or (value_copy and not _same_field(value, value_copy, key)):
            return self._in_runs(left, right)
        if own.tag == "section" and not any(step.classes for step in right) and not read_alike([own], [other]):
            return None
        if value_copy and (own.is_data or own.tag in _LIST_ITEMS or similar(own, other)):
            return Bond.APART
        # The other record has a field that this one lacks.
        return Bond.APART if self.unit(anchor) in left and similar(own, other) else self._in_runs(left, right)

    def _in_one_slot(self, left: list[Node], right: list[Node]) -> Bond | None:
        """The value stands in its sibling where the anchor stands in its own."""
        anchor, value = left[-1], right[-1]
        if left[0].tag in CELLS or (anchor.is_data and anchor.tag == ITEM and len(left) == 1):
            return None
        if not like(right[0], left, by_lead=True):
            return self._in_runs(left, right)
        if _holds_a_record(anchor.text) and pattern(anchor.text)[-2:] == pattern(value.text)[-2:]:
            return Bond.APART
        return Bond.LOOSE if has_several_texts(left[0]) and self.unit(anchor) in left else None

    def _in_runs(self, left: list[Node], right: list[Node]) -> Bond | None:
        own = left[0]
        if own.tag in CELLS or (own.is_data and own.tag[0] != "#"):
            return None
        runs = Runs(left, right)
        # The lines of one card are not runs, however alike they are.
        if runs.is_bare and own.tag != "tr" and (unit := self.unit(left[-1])) and unit.depth < own.depth:
            return None
        return runs.bond()


def _same_field(value: Node, copy: Node, key: str) -> bool:
    def named(node: Node) -> bool:
        before = previous_text(node)
        return before is not None and len(before.text) < 40 and name_words(before.text) == name_words(key)

    return (same_label(value, copy) and named(value) == named(copy)) or value.is_data


def _holds_a_record(text: str) -> bool:
    """Words and a number, set apart by punctuation: `Blue mug - $5.00`."""
    marks = pattern(text)
    letters = sum(map(str.isalpha, text))
    return "9" in marks and len(marks) > 1 and (letters > 3 or (letters > 0 and marks.count("9") > 1))
