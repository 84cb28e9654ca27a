"""What makes two parts of a page copies of one template."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice

from fetchproof.verification.grounding.pages.tree import CELLS, HEADINGS, ITEM, Element, Node, remembered

LEADS = (*HEADINGS, "dt")
_LABEL = re.compile(r"\s*([^\W\d][^:：\d]{0,30})[:：](?!//)")
_RUNS = re.compile(r"(\d[\d.,]*)|[^\W\d]+(?:[\s'-]+[^\W\d]+)*|\s+")
_BEFORE_A_NUMBER = re.compile(r"([^\W\d]+:? |[^\W\d]+(?=-?\d)|[$€£¥₹#]|)-?\d[\w.,-]*")
_TRIES = 4
_DEEPEST_TWIN = 60


def same_kind(first: Node, second: Node) -> bool:
    if first.tag != second.tag:
        return (first.tag in CELLS and second.tag in CELLS) or _keyed_alike(first, second)
    if first.classes == second.classes or not first.classes.isdisjoint(second.classes):
        return True
    if first.tag not in ("li", "tr", "td", "article") or (first.classes and second.classes):
        return False
    return first.tag != "tr" or similar(first, second, 0.7)


def _keyed_alike(first: Node, second: Node) -> bool:
    """Members of an object that maps ids to records."""
    if not (first.is_data and first.parent and first.parent is second.parent and first.children):
        return False
    many = len(first.parent.children) > 2 or any(map(str.isdigit, first.tag))
    return many and first.children[0].tag != ITEM and shape(first) == shape(second)


def twin(top: Node, path: Sequence[Node]) -> Node | None:
    """What stands under `top` where the end of `path` stands under its start."""
    known, ends = _twins(top), (path[0], path[-1])
    if ends not in known:
        known[ends] = _descend(top, path, 1) if len(path) <= _DEEPEST_TWIN else None
    return known[ends]


@remembered
def _twins(_top: Node) -> dict[tuple[Node, Node], Node | None]:
    return {}


def _descend(node: Node, path: Sequence[Node], level: int) -> Node | None:
    if level == len(path):
        return node
    step = path[level]
    children = node.children
    if step.index < len(children) and (aligned := children[step.index]).tag == step.tag:
        # The usual case, and in a long list the only quick one.
        if aligned.classes == step.classes and (found := _descend(aligned, path, level + 1)):
            return found
        if step.tag in CELLS and not step.classes:
            return None
    options = [child for child in children[:200] if child.tag == step.tag and same_kind(child, step)]
    if not options:
        return None
    options.sort(key=lambda child: (child.classes != step.classes, abs(child.nth - step.nth)))
    others = [child for child in options if child.index != step.index or child.classes != step.classes]
    # Trying every branch of a deep, bushy tree would take exponential time.
    for child in others[: _TRIES if len(path) - level <= 4 else int(len(others) == len(options))]:
        if found := _descend(child, path, level + 1):
            return found
    return None


@remembered
def shape(node: Node) -> frozenset[str]:
    if isinstance(node, Element):
        return frozenset(part.tag or "" for part in islice(node.raw.traverse(), 60))
    return frozenset(child.tag for child in node.children[:60])


def similar(first: Node, second: Node, share: float = 0.5) -> bool:
    left, right = shape(first), shape(second)
    return len(left & right) >= share * len(left | right)


@remembered
def has_several_texts(node: Node) -> bool:
    return len(list(islice(node.texts(), 2))) > 1


@lru_cache(maxsize=4096)
def _is_numeric(text: str) -> bool:
    digits = sum(map(str.isdigit, text))
    return digits > 0 and sum(map(str.isalpha, text)) <= max(3, digits // 2)


@remembered
def is_numeric(node: Node) -> bool:
    return _is_numeric(_LABEL.sub("", node.text.strip()[:80], count=1))


def pattern(text: str) -> str:
    """The punctuation of a text, and where its numbers are: `Blue mug - $5.00` gives `-$9`."""
    return re.sub("9+", "9", _RUNS.sub(lambda run: "9" if run[1] else "", text[:300]))


def previous_text(node: Node) -> Node | None:
    """The text just before, if it is close."""
    for above in islice(node.lineage(), 4):
        if above.parent and above.index:
            texts = list(islice(above.parent.children[above.index - 1].texts(), 4))
            return texts[-1] if 0 < len(texts) < 4 else None
    return None


@remembered
def label(node: Node) -> str:
    """The label that the markup gives a value: `Price:`, or the term or header that it is paired with."""
    if node.is_data and node.tag[0] != "#":
        return ""
    if (found := _LABEL.match(node.text)) and node.text[found.end() :].strip():
        return found[1].strip().lower()
    if (before := previous_text(node)) is None:
        return ""
    text = before.text.strip().lower()
    if text.endswith((":", "：")):
        return text[:-1].strip()
    header = before.within("th", "dt")
    if (
        header
        and header.parent
        and header.parent.holds(node)
        and not header.holds(node)
        and _alternates(header.parent.children[:8])
    ):
        return text
    return ""


def _alternates(cells: Sequence[Node]) -> bool:
    return len(cells) % 2 == 0 and all((cell.tag in ("th", "dt")) != at % 2 for at, cell in enumerate(cells))


def like(sibling: Node, path: list[Node], *, by_lead: bool = False) -> Node | None:
    """The twin under `sibling`, if it also reads like the original."""
    top, end = path[0], path[-1]
    if sibling.tag != top.tag or not same_kind(sibling, top) or (copy := twin(sibling, path)) is None:
        return None
    if top.tag in LEADS:
        return copy
    if len(path) <= 2 and sibling.classes != top.classes:
        return None
    if not any(step.classes for step in path) and is_numeric(copy) != is_numeric(end):
        return None
    if top.tag == "tr" and len(sibling.children) != len(top.children):
        return None
    return copy if same_label(end, copy) and (not by_lead or _same_lead(path, sibling, copy)) else None


def same_label(first: Node, second: Node) -> bool:
    return label(first) == label(second)


def _same_lead(path: list[Node], sibling: Node, copy: Node) -> bool:
    """In a row of two texts, the first names the second."""
    own, other = previous_text(path[-1]), previous_text(copy)
    if not (own and other and len(path[0].children) == 2 and path[0].holds(own) and sibling.holds(other)):
        return True
    return is_numeric(own) or own.text.strip() == other.text.strip()


def has_heading(path: Sequence[Node]) -> bool:
    return any(step.tag in HEADINGS or step.tag in ("a", "b", "strong") for step in path)


def around(node: Node, reach: int) -> list[Node]:
    siblings = node.parent.children if node.parent else []
    return siblings[node.index + 1 : node.index + 1 + reach] + siblings[max(0, node.index - reach) : node.index][::-1]


def read_alike(first: Iterable[Node], second: Iterable[Node]) -> bool:
    """Whether two sections put their numbers in like settings, as records do and "Specs" and "Reviews" do not."""
    left, right = _settings(first), _settings(second)
    return left == right or not left.isdisjoint(right)


def _settings(parts: Iterable[Node]) -> set[str]:
    texts = (text for part in parts for text in part.texts() if not text.within(*HEADINGS))
    found = (before for text in islice(texts, 30) for before in _BEFORE_A_NUMBER.findall(text.text[:300]))
    return {before.lower() if not before[-1:].isalpha() else "code" for before in found}
