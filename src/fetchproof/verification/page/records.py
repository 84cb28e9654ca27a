"""The records of a page: copies of one template side by side, such as cards, rows, objects or runs of siblings."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from statistics import median

from fetchproof.values.money import SIGN
from fetchproof.verification.page.data import KEY
from fetchproof.verification.page.dom import LOCATION
from fetchproof.verification.page.listings import Listing, Unit
from fetchproof.verification.page.model import Page
from fetchproof.verification.page.tables import Grid
from fetchproof.verification.page.tree import CELLS, HEADINGS, ITEM, Layer, Lazy, Node, Place, Span
from fetchproof.verification.vocabulary import listed, meaning_of

_LIKENESS = 0.6
"""The share of their parts that two records have in common. Optional badges and prices take the rest."""
_PARTS_COMPARED = 30
_LONGEST_PERIOD = 12
"""In siblings, for records that have no element of their own."""
_MOST_BADGES = 4
_ROWS_SAMPLED = 4
_PERIODIC = 0.85
_LONGEST_LABEL = 30
_MOST_IN_A_FIELD = 4
"""In pieces of text. More than a label and its value make a record."""
_RUNS = re.compile(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*|\d+")
_LONGEST_FIGURE = 40
_GENERATED = re.compile(r"\d[A-Za-z]|[A-Za-z]\d\d")
_DIGIT = re.compile(r"\d")
_CURRENCY = re.compile(SIGN)


def shape_of(text: str) -> str:
    """`KT-20417` has the shape `a-9`."""
    return _RUNS.sub(lambda run: "9" if run[0][0].isdigit() else "a", text[:80])


@lru_cache(maxsize=4096)
def _stable(classes: str) -> tuple[str, ...]:
    """The classes that a template gives to every copy."""
    return tuple(name for name in classes.split() if not re.search(r"\d\d", name) and name not in listed("state"))


def signature(node: Node) -> tuple[str, ...]:
    return _signature(node.tag, node.attributes.get("class") or "")


@lru_cache(maxsize=4096)
def _signature(tag: str, classes: str) -> tuple[str, ...]:
    return tag, *_stable(classes)[:1]


def _kind(text: str) -> str:
    if len(text) > _LONGEST_FIGURE or not _DIGIT.search(text):
        return "a"
    return "$" if _CURRENCY.search(text) else "9" if text[0].isdigit() else "c"


class Records:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._grids: dict[Node, Grid] = {}
        self._listings: dict[Hashable, Listing | None] = {}
        self._turns: dict[Node, tuple[dict[Node, int], list[Hashable], int]] = {}
        self._parts: dict[Unit, Counter[tuple[str, ...]]] = {}
        self._slots: dict[Node, int] = {}
        self._copies = Lazy(_with_generated_class)

    def grid(self, part: Node) -> Grid | None:
        table = part.within("table")
        if table and table not in self._grids:
            self._grids[table] = Grid(table, self._page.main)
        return self._grids[table] if table else None

    def slot(self, node: Node) -> int:
        """Equal for the same part of each copy of a template, also on another page."""
        path = []
        for above in node.lineage():
            if above in self._slots:
                break
            path.append(above)
        for step in reversed(path):
            grid = self.grid(step) if step.tag in CELLS else None
            name: Hashable = signature(step)
            if grid and step in grid.column and not self._cards(grid):
                name = grid.column[step], *grid.headers_of(step)
            elif step.tag == "tr" or (step.element is None and step.children and step.children[0].tag == KEY):
                name = ITEM
            self._slots[step] = hash((self._slots.get(step.parent or step), name))
        return self._slots[node]

    def around(self, place: Place) -> Iterator[Unit]:
        """Each run of like siblings that holds the place, from the smallest outwards."""
        for node in place.node.lineage():
            parent = node.parent
            if parent is None or (node.element is None and parent.element and place.layer.origin != "main"):
                continue
            layer = place.layer if node.element is None else self._page.main
            if layer.is_data:
                listing = self._in_data(node, parent, layer, place)
            elif node.tag in CELLS:
                grid = self.grid(node)
                listing = (self._cards(grid) or self._columns(node, parent, grid)) if grid else None
            else:
                listing = self._labelled(self._in_markup(node, parent), place)
            if listing and (number := listing.index_of(place)) is not None:
                # A cell that spans rows is in each of them.
                while node.tag == "tr" and listing.is_certain and number and listing.heads[number].start > node.start:
                    yield Unit(listing, number)
                    number -= 1
                yield Unit(listing, number)

    def is_record(self, unit: Unit) -> bool:
        """Whether it has several parts, and a neighbour has the same ones."""
        if unit.listing.is_certain:
            return True
        if unit.head.tag == "tr" and [cell.tag for cell in unit.head.children] == ["th", "td"]:
            return False  # A label and its value.
        own = self._parts_of(unit)
        for other in map(self._parts_of, unit.neighbours) if own.total() > 1 else ():
            common = own if own == other else own & other
            # Headings with paragraphs are alike in any page: records share a class or a number too.
            is_telling = any(len(part) > 2 or part[0] != "a" for part in common)
            if common.total() > 1 and is_telling and 2 * common.total() >= _LIKENESS * (own.total() + other.total()):
                return True
        return False

    def is_among_records(self, unit: Unit) -> bool:
        """A card that lacks most of the usual parts is still one."""
        return self.is_record(unit) or (len(unit.pieces) > 1 and sum(map(self.is_record, unit.neighbours)) > 1)

    def _parts_of(self, unit: Unit) -> Counter[tuple[str, ...]]:
        if unit not in self._parts:
            layer, pieces = unit.listing.layer, unit.pieces[:_PARTS_COMPARED]
            parts = Counter((_kind(layer.pieces[piece]), *signature(layer.nodes[piece])) for piece in pieces)
            if len(pieces) == 1 and "a" in shape_of(text := layer.pieces[pieces[0]]) and "9" in shape_of(text):
                # One line that holds a whole record: its parts are its words and numbers.
                shape = shape_of(text).replace(" ", "")
                parts = Counter({(shape,): 2}) if len(shape) > 3 else parts
            head = unit.head
            named = (name for name in head.attributes if name.startswith("data-") or "-" in head.tag)
            parts.update(("@", head.tag, name) for name in named if name != LOCATION)
            parts.update(
                {("@", "script", ""): 2}
                if head.tag == "script" or (head.children[-1:] and head.children[-1].tag == "script")
                else {}
            )
            self._parts[unit] = parts
        return self._parts[unit]

    def _in_data(self, node: Node, parent: Node, layer: Layer, place: Place) -> Listing | None:
        if not node.children:
            return self._of_items(parent, layer) if node.tag == ITEM else None
        is_keyed = node.children[0].tag == KEY or any(map(str.isdigit, node.tag))
        if is_keyed and len(node.children) == 2 and place.node.tag != KEY:
            return None
        key = parent, ITEM if is_keyed else node.tag
        if key not in self._listings:
            kin = [c for c in parent.children if c.children and (c.tag == node.tag or is_keyed)]
            is_list = len(kin) > 1 or (node.tag == ITEM and bool(parent.tag))
            self._listings[key] = Listing(layer, kin, [((c.start, c.end),) for c in kin], True) if is_list else None
        return self._listings[key]

    def _of_items(self, items: Node, layer: Layer) -> Listing | None:
        """Lists of one length side by side are columns. In a lone list each line of words may be a record."""
        if (key := (items, "columns")) not in self._listings:
            siblings = items.parent.children if items.parent and items.tag != ITEM else []
            lists = [
                c.children for c in siblings if len(c.children) == len(items.children) and c.children[0].tag == ITEM
            ]
            records = [tuple((item.start, item.end) for item in row) for row in zip(*lists, strict=True)]
            is_list = len(lists) > 1 or (lists and " " in layer.text[items.start : items.end])
            self._listings[key] = Listing(layer, items.children, records, len(lists) > 1) if is_list else None
        return self._listings[key]

    def _cards(self, grid: Grid) -> Listing | None:
        """A table that only lays out cards: the cells of a row are all alike, and each has several parts."""
        if (key := (grid, "cards")) not in self._listings:
            main = self._page.main
            rows = ([cell for cell in row.children if grid.text(cell)] for row in grid.rows[:_ROWS_SAMPLED])
            row = next((cells for cells in rows if len(cells) > 1), [])
            sample = Listing(main, row, [((cell.start, cell.end),) for cell in row])
            units = [Unit(sample, number) for number in range(len(row))]
            is_cards = row and all(
                len(u.pieces) > (1 if u.head.select("a, img") else 2) and self.is_record(u) for u in units
            )
            cells = [cell for cell in grid.column if grid.text(cell)] if is_cards and not grid.header else []
            self._listings[key] = Listing(main, cells, [((c.start, c.end),) for c in cells]) if cells else None
        return self._listings[key]

    def _columns(self, cell: Node, row: Node, grid: Grid) -> Listing | None:
        """A comparison table: names along one row, and a label at the start of each row."""
        if not grid.column.get(cell) or len(grid.rows) < 2 or len(row.children) < 3:
            return None
        if (key := (row, "columns")) not in self._listings:
            label = meaning_of(grid.text(row.children[0]))
            is_named = label.is_exact and label.concept and label.concept.family in ("name", "code")
            labels = [any(map(grid.text, other.children[:1])) for other in grid.rows[:_ROWS_SAMPLED]]
            is_top = row in grid.header or (any(labels) and row in grid.rows[: labels.index(True)])
            is_sideways = not grid.header and all(
                [c.tag for c in other.children[:3]] == ["th", "td", "td"] for other in grid.rows[:3]
            )
            heads = row.children[1:] if is_top or is_sideways or (is_named and len(row.children) != 4) else []
            heads = [head for head in heads if head in grid.slots.get(row, {}).values()]
            covered = ([at for at, over in grid.slots[row].items() if over is head] for head in heads)
            columns = ([slots.get(at) for slots in grid.slots.values() for at in own] for own in covered)
            records = [tuple((c.start, c.end) for c in dict.fromkeys(cells) if c) for cells in columns]
            self._listings[key] = Listing(self._page.main, heads, records, True) if heads else None
        return self._listings[key]

    def _in_markup(self, node: Node, parent: Node) -> Listing | None:
        if len(parent.children) < 2 and node.tag != "tr":
            return None
        grid = self.grid(node) if node.tag == "tr" else None
        is_row = grid and node in grid.slots and len(grid.cells(node)) > 1
        if grid and is_row and (len(grid.header) == 1 or self._turns_of(parent)[2] == 1):
            return self._rows(grid)
        indexes, looks, period = self._turns_of(parent)
        index = indexes[node]
        if (
            period > 2
            and looks[index] == (signature(node), False)
            and looks[max(index - 1, 0) : index + 2].count(looks[index]) > 1
        ):
            period = 1  # Cards, with a break after each row of them.
        classes = frozenset(_stable(node.attribute("class")))
        copies = self._copies[parent]
        look = node.tag, classes, node in copies, grid and len(node.children)
        key = parent, index % period if period > 1 else look
        if key not in self._listings:
            if period > 1:
                kin = [at for at in range(index % period, len(looks), period) if parent.children[at].tag == node.tag]
            else:
                others = enumerate(parent.children)
                kin = [at for at, one in others if _is_kin(node, classes, one) or (node in copies and one in copies)]
            self._listings[key] = self._runs(parent, kin, looks) if len(kin) > 1 else None
        return self._listings[key]

    def _rows(self, grid: Grid) -> Listing | None:
        if grid not in self._listings:
            rows = [row for row in grid.rows if row not in grid.header and len(grid.cells(row)) > 1]
            spanning = ([(c.start, c.end) for c in grid.cells(row) if c.parent is not row] for row in rows)
            # Where most rows are followed by one wide cell, that holds their details. Otherwise it heads a group.
            has_details = len(grid.rows) - len(grid.header) > 1.6 * len(rows) and rows[-1:] != grid.rows[-1:]
            ends = [*(row.start for row in rows[1:]), grid.rows[-1].end] if has_details else [row.end for row in rows]
            records = [(*more, (row.start, end)) for row, more, end in zip(rows, spanning, ends, strict=False)]
            self._listings[grid] = Listing(self._page.main, rows, records, bool(grid.header)) if rows else None
        return self._listings[grid]

    def _turns_of(self, parent: Node) -> tuple[dict[Node, int], list[Hashable], int]:
        """Each child's index and look, and after how many children the looks repeat."""
        if parent not in self._turns:
            looks = list(map(self._look, parent.children))
            periods = range(2, min(_LONGEST_PERIOD, len(looks) // 2) + 1) if _repeats(looks, 1) < 0.5 else ()
            # A head and a foot take no turn.
            runs = ((period, run) for period in periods for run in (looks, looks[1:-1]) if len(run) >= 2 * period)
            period = next((period for period, run in runs if _repeats(run, period) >= _PERIODIC), 1)
            self._turns[parent] = {child: at for at, child in enumerate(parent.children)}, looks, period
        return self._turns[parent]

    def _look(self, node: Node) -> Hashable:
        """A line is known by what it says. A card is known by its markup, whatever it happens to say."""
        layer = self._page.main
        pieces = layer.pieces_in((node.start, node.end))
        is_a_styled_row = node.tag == "tr" and any(len(signature(part)) > 1 for part in (node, *node.children))
        is_titled = len(pieces) == 2 and node.tag != "tr" and layer.nodes[pieces[0]].within("a", *HEADINGS)
        if is_a_styled_row or ((len(pieces) > 2 or is_titled) and node.tag != "p"):
            return signature(node), node.tag == "tr" and len(node.children)
        return signature(node), *(_kind(layer.pieces[at]) for at in pieces[:3])

    def _runs(self, parent: Node, kin: list[int], looks: Sequence[Hashable]) -> Listing:
        """Each of the kin with the siblings that come with it."""
        children = parent.children
        gaps = [after - before for before, after in pairwise(kin)]
        # Headings that only some of them follow are those of groups.
        between = (child for before, after in pairwise(kin) for child in children[before + 1 : after])
        is_grouped = min(gaps) == 1 and all(c.tag in HEADINGS and _kind(self._page.text_of(c)) == "a" for c in between)
        length = 1 if is_grouped else int(median(gaps))
        is_titled = children[kin[0]].tag in (*HEADINGS, "dt")
        # What comes before the first of them as before the second is its own, unless the last one ends with the like.
        lead = _common(looks[: kin[0]][::-1], looks[: kin[1]][::-1], length - 1)
        if is_titled:
            lead = min(lead, length - 1 - _common(looks[kin[-1] + 1 :], looks[kin[-2] + 1 :], length - 1))
        firsts = [max(at - lead, before + 1) for before, at in zip([-1, *kin], kin, strict=False)]
        if is_titled:
            linked = (_linked_before(children, before, at) for before, at in pairwise([-1, *kin]))
            firsts = [first if at is None else at for first, at in zip(firsts, linked, strict=True)]
        longest = max(after - before for before, after in pairwise(firsts))
        is_alone = length == 1 and not is_titled
        lasts = [at + 1 for at in kin] if is_alone else [*firsts[1:], firsts[-1] + longest]
        if children[kin[0]].tag in HEADINGS:  # A higher heading starts another group.
            higher = HEADINGS[: HEADINGS.index(children[kin[0]].tag)]
            stops = [at for at, child in enumerate(children) if child.tag in higher] + [len(children)]
            lasts = [min(last, stops[bisect_right(stops, at)]) for at, last in zip(kin, lasts, strict=True)]
            firsts = [
                max(first, stops[at - 1] + 1 if (at := bisect_right(stops, own)) else 0)
                for own, first in zip(kin, firsts, strict=True)
            ]
        offsets = [*(child.start for child in children), parent.end]
        records: list[tuple[Span, ...]] = [
            ((offsets[first], offsets[min(last, len(children))]),) for first, last in zip(firsts, lasts, strict=True)
        ]
        return Listing(self._page.main, [children[at] for at in kin], records)

    def _labelled(self, listing: Listing | None, place: Place) -> Listing | None:
        """`SKU: A1` and `Colour: red` are fields of one record. Another record starts with the same label."""
        number = listing.index_of(place) if listing and not listing.is_certain else None
        if listing is None or number is None or place.layer is not listing.layer:
            return listing
        text = listing.layer.text
        label = text[listing.records[number][-1][0] : place.start].strip()
        is_short = 0 < len(label) <= _LONGEST_LABEL and "\n" not in label
        pieces = Unit(listing, number).pieces if is_short else []
        is_a_field = 0 < len(pieces) <= _MOST_IN_A_FIELD and label.rstrip(" :") in listing.layer.pieces[pieces[0]]
        if not is_a_field or not (label.endswith(":") or meaning_of(label).is_exact):
            return listing
        if (key := (listing, label)) not in self._listings:
            starts = [spans[-1][0] for spans in listing.records]
            kept = [at for at, start in enumerate(starts) if text[start : start + 200].lstrip().startswith(label)]
            ends = [*(starts[at] for at in kept[1:]), listing.records[-1][-1][1]]
            records: list[tuple[Span, ...]] = [((starts[at], end),) for at, end in zip(kept, ends, strict=False)]
            heads = [listing.heads[at] for at in kept]
            self._listings[key] = Listing(listing.layer, heads, records) if len(kept) > 1 else None
        return self._listings[key]


def _linked_before(children: Sequence[Node], before: int, heading: int) -> int | None:
    """A card's picture comes before its heading, and leads to the same page."""
    if link := next((link.attribute("href") for link in children[heading].select("a[href]")), ""):
        for at in range(max(before + 1, heading - _MOST_BADGES), heading):
            if any(other.attribute("href") == link for other in children[at].select("a[href]")):
                return at
    return None


def _common(one: Sequence[Hashable], other: Sequence[Hashable], most: int) -> int:
    """How many looks two runs start with in common."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one[:most], other, strict=False)))


def _repeats(looks: Sequence[Hashable], period: int) -> float:
    return sum(one == other for one, other in zip(looks, looks[period:], strict=False)) / max(len(looks) - period, 1)


def _is_kin(node: Node, classes: frozenset[str], other: Node) -> bool:
    if other.tag != node.tag or (node.tag == "tr" and len(other.children) != len(node.children)):
        return False
    others = _stable(other.attribute("class"))
    return node.tag in ("li", "article", "tr") or not classes.isdisjoint(others) or not (classes or others)


def _with_generated_class(parent: Node) -> set[Node]:
    """The most children that start with one generated class. It has digits, as an id has, and yet copies share it."""
    named = defaultdict(set)
    for child in parent.children:
        if _GENERATED.search(name := child.attribute("class").lstrip().partition(" ")[0]):
            named[child.tag, name].add(child)
    return max(named.values(), key=len, default=set())
