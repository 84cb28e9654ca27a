"""Records that data forms without a list of objects: by keys, by parallel lists, or one to a script."""

from fetchproof.verification.grounding.layout.bond import Bond
from fetchproof.verification.grounding.layout.likeness import shape, twin
from fetchproof.verification.grounding.pages.tree import DATA, ITEM, KEY, Node, remembered

_Bonded = tuple[Bond, Node | None]
"""The bond, and for APART what the anchor's own record holds instead."""


def data_bond(left: list[Node], right: list[Node]) -> _Bonded | None:
    """The paths lead from their common ancestor to the anchor and to the value."""
    if not (left[-1].is_data and right[-1].is_data):
        return None
    return _by_key(left, right) or _by_position(left, right) or _by_holder(left, right)


def holder(node: Node) -> Node:
    """The element that holds a script's or an attribute's data, and so gives it a place in the page."""
    return next((above for above in node.lineage() if not above.is_data), node)


def _by_key(left: list[Node], right: list[Node]) -> _Bonded | None:
    if left[-1].tag != KEY and right[-1].tag != KEY:
        return None
    keyed, other = (left, right) if left[-1].tag == KEY else (right, left)
    if len(keyed) == 1:
        return Bond.RECORD, None
    if len(keyed) == 2 and shape(keyed[0]) == shape(other[0]):
        return Bond.APART, twin(left[0], right)
    return None


def _by_position(left: list[Node], right: list[Node]) -> _Bonded | None:
    if not (len(left) == len(right) == 2 and left[0].parent and _holds_columns(left[0].parent)):
        return None
    own = right[0].children[left[1].index]
    return (Bond.RECORD, None) if own is right[1] else (Bond.APART, own)


@remembered
def _holds_columns(node: Node) -> bool:
    """As in `{"names": [...], "prices": [...]}`."""
    lengths = {len(column.children) for column in node.children}
    named = all(column.tag != ITEM for column in node.children)
    cells = (cell for column in node.children for cell in column.children[:3])
    return named and len(lengths) == 1 and min(lengths) > 2 and all(c.tag == ITEM and not c.children for c in cells)


def _by_holder(left: list[Node], right: list[Node]) -> _Bonded | None:
    """Each of two scripts or attributes holds both fields, with values of its own."""
    own, other = _below_holder(left), _below_holder(right)
    if not (own and other):
        return None
    anchor_copy, value_copy = twin(other[0], own), twin(own[0], other)
    if anchor_copy and value_copy and anchor_copy.text != left[-1].text and value_copy is not left[-1]:
        return Bond.APART, value_copy
    return None


def _below_holder(path: list[Node]) -> list[Node]:
    return next((path[at:] for at, step in enumerate(path) if step.tag == DATA), [])
