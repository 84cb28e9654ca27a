"""What it means that two pieces of visible text are next to each other."""

import re
from itertools import islice

from fetchproof.verification.grounding.pages.layer import Layer
from fetchproof.verification.grounding.pages.tree import TEXT, Node, fork
from fetchproof.verification.grounding.words import mentions

TOKEN = re.compile(r"\d+(?:[.,'’．，٫٬]\d+|[ \xa0\u202f\u2009]\d{3}(?!\d))*")
"""A number, as far as it stands in one piece."""
WIDEST_SEAM = 400
_FORMATTING = frozenset(("b", "i", "em", "strong", "mark", "u", "font", "span", TEXT))
_OWN_ROW = frozenset(("td", "th", "tr", "li", "dd", "dt", "option", "button", "a", "p"))
_RAISED = ("sup", "sub", "small")


def _paths(layer: Layer, left: int, right: int) -> tuple[list[Node], list[Node]]:
    return fork(layer.place(layer.piece_at(left)).node, layer.place(layer.piece_at(right)).node)


def is_one_word(layer: Layer, left: int, right: int) -> bool:
    """Whether only emphasis parts the characters at two offsets, as in `<b>1</b>9.99`."""
    first, second = _paths(layer, left, right)
    if not first or not second or first[0].is_data or second[0].index != first[0].index + 1:
        return False
    plain = all(n.tag in _FORMATTING and not n.classes and not n.attribute("style") for n in first + second)
    return plain and (len(first) == 1 or len(second) == 1)


def is_one_price(layer: Layer, left: int, right: int) -> bool:
    """Whether two pieces are close enough to be the parts of one number."""
    first, second = _paths(layer, left, right)
    if not (0 < len(first) <= 4 and 0 < len(second) <= 4) or first[0].is_data or first[0].parent is None:
        return False
    between = first[0].parent.children[first[0].index + 1 : second[0].index]
    return not any(node.tag in _OWN_ROW or node.tag == "br" for node in first + second + between)


def looks_like_cents(layer: Layer, offset: int) -> bool:
    above = islice(layer.place(layer.piece_at(offset)).node.lineage(), 3)
    return any(node.tag in _RAISED or mentions(node.attribute("class"), "cents") for node in above)
