"""What a page calls a value: the words beside it, its column's header, its key, or its element's class."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from fetchproof.verification.page.data import KEY
from fetchproof.verification.page.model import Page
from fetchproof.verification.page.records import Records
from fetchproof.verification.page.tree import CELLS, ITEM, Node, Place
from fetchproof.verification.squashing import squash
from fetchproof.verification.vocabulary import Meaning, listed, meaning_of, words_of

_LONGEST_LABEL = 50
_WORDS_BESIDE = 4
_NAMING = ("itemprop", "class", "id", "data-testid", "data-test", "data-label", "aria-label", "title")
_BREAK = re.compile(r"[|•·;!?]|,\s|(?<=[^\W\d]{5})\.\s|\s[-–—/]\s")
_OPENS = re.compile(r"[(（][^)）]*$")
_LETTER = re.compile(r"[^\W\d_]")
_OUT_OF = re.compile(r"\s*(?:/|out of|of|von|sur|de|su|van|av|z|из)\s*", re.IGNORECASE)
_HEDGE = re.compile(r":\s*(?:[^\W\d]{2,6}\.|~|≈|about|approx)$", re.IGNORECASE)
_INITIALS = re.compile(r"\b[WBHDTLP](?:(?: ?[x×] ?[WBHDTLP]){1,2}|(?: ?/ ?[WBHDTLP]){2})\b")
_SIDES = {"W": "width", "B": "width", "H": "height", "D": "depth", "T": "depth", "P": "depth"}
"""L is a length in English and a width in French."""
_AFTER_A_SIDE = re.compile(r"[\d.,]+(?: \d/\d+)? ?\w{0,2}? ?[x×/]")
_LINE = re.compile(r"[^\n]*\w[^\n]*")


class Label(NamedTuple):
    text: str
    meaning: Meaning
    form: Literal["pair", "before", "after", "markup"]
    """`pair` is a label by its form: a key, a header, a term, or words with a colon. The others are only beside it."""


def _label(text: str, form: Literal["pair", "before", "after", "markup"], *, is_key: bool = False) -> Label:
    return Label(text.strip(" :："), meaning_of(text, is_key=is_key), form)


SCALE = Label("scale", Meaning(frozenset(["scale"])), "before")
"""Of the 5 in "4 out of 5"."""


class Labels:
    def __init__(self, page: Page, records: Records) -> None:
        self._page, self._records = page, records
        self._known: dict[Place, list[Label]] = {}

    def of(self, place: Place) -> list[Label]:
        """The nearest first."""
        if place not in self._known:
            found = self._in_data(place) if place.layer.is_data else self._in_text(place)
            self._known[place] = [label for label in found if label.meaning.words]
        return self._known[place]

    def _in_data(self, place: Place) -> Iterator[Label]:
        node = place.node
        if node.tag == KEY or place.piece.text.startswith(("mailto:", "tel:")):
            return
        if (more := len(place.line.text) - len(place.text)) > 0:
            yield from self._in_line(place)
        if more > _LONGEST_LABEL:
            return  # The key names the text that holds the value.
        holder = node.parent
        if holder and holder.element and node.tag in ("", "content", "value", "title", "alt", "aria-label"):
            yield from (_label(holder.attribute("name"), "markup", is_key=True), *self._markup(holder, holder.end))
            return
        keys = [
            above.tag.rpartition(":")[2] if above.step.endswith("]") else above.tag
            for above in node.lineage()
            if above.element is None and above.tag not in (ITEM, "")
        ]
        if holder and holder.element:
            # A meta tag's name has a prefix, and microdata's key is on an element above.
            scope = next(
                (above for above in islice(holder.lineage(), 1, None) if "itemscope" in above.attributes), None
            )
            keys = [re.sub(r"^(?:data-|\w+[:.])", "", node.tag), *([scope.attribute("itemprop")] if scope else [])]
        elif holder and node.tag.lower() == "value":
            names = (other for other in holder.children[:8] if other.tag.lower() in ("name", "label", "key", "title"))
            yield from (_label(place.layer.text[name.start : name.end][:80].strip(), "pair") for name in names)
        own, above = [*keys, "", ""][:2]
        if "".join(words_of(above)) in listed("container"):
            above = ""
        is_member = "".join(words_of(own)) in listed("member")
        yield _label(above if above and is_member else own, "pair", is_key=True)
        if above and not is_member:
            yield _label(f"{above} {own}", "pair", is_key=True)

    def _in_text(self, place: Place) -> Iterator[Label]:
        beside = [*self._by_initials(place), *self._in_line(place)]
        yield from beside
        node, line = place.node, place.line
        cell = node.within(*CELLS)
        grid = self._records.grid(cell) if cell else None
        is_first = not any(label.form != "after" for label in beside)
        if grid and cell:
            yield from (_label(header, "pair") for header in grid.headers_of(cell))
            row = cell.parent.children if cell.parent else [cell]
            if row[0] is not cell and (row[0].tag == "th" or grid.header) and len(grid.text(row[0])) < _LONGEST_LABEL:
                yield _label(grid.text(row[0]), "pair" if len(row) == 2 or not grid.header else "before")
                yield from (_label(f"{grid.text(row[0])} {header}", "before") for header in grid.headers_of(cell)[:1])
            is_first = is_first and not (grid.header and self._page.text_of(cell) == line.text.strip())
        if is_first and not self._page.values(place.layer, (line.start, place.start))[1:]:
            yield from self._in_neighbour(line, node)
        yield from self._markup(node, place.end - place.start + node.start)

    def _by_initials(self, place: Place) -> Iterator[Label]:
        """In "W x H: 40 x 75 cm" each number has the label whose initial is in its position."""
        text = place.layer.text
        if initials := _INITIALS.search(text, max(0, place.start - 60), place.start):
            letters, between = re.findall("[A-Z]", initials[0]), text[initials.end() : place.start]
            position = len(_AFTER_A_SIDE.findall(between))
            is_in_the_run = not any(map(str.isdigit, _AFTER_A_SIDE.sub("", between)))
            if is_in_the_run and (side := _SIDES.get("".join(letters[position : position + 1]))):
                yield _label(side, "pair")

    def _in_line(self, place: Place) -> Iterator[Label]:
        line, text = place.line, place.layer.text
        earlier = self._page.values(place.layer, (max(line.start, place.start - 300), place.start))
        later = self._page.values(place.layer, (place.start, min(line.end, place.end + 100)))
        start, end = place.start, place.end
        if later and later[0].place.start == start and later[0].range_end == "high" and earlier:
            start = earlier.pop().place.start
        elif len(later) > 1 and later[0].range_end == "low":
            end = later[1].place.end
        later = [shown for shown in later if shown.place.start >= end]
        before = text[max(earlier[-1].place.end if earlier else line.start, start - 80) : start]
        after = text[end : min(later[0].place.start if later else line.end, end + 80)]
        if earlier and _OUT_OF.fullmatch(before):
            yield SCALE
            return
        is_next_element = earlier and 0 < start - earlier[-1].place.piece.end < 3
        if is_next_element and ":" not in before and place.piece.end > end:
            before = ""  # Those words end the element of the last value, and this one has its own.
        # In "(8 ratings) 54 students" the brackets hold a value with its label.
        before = before.rpartition(")")[2] if earlier and "(" not in before else before
        # Words before a break are this value's, not the next one's.
        is_closed = not later or _BREAK.search(after) or (text[start - 1] == "(" and ")" in after)
        before, after = _BREAK.split(before)[-1].strip(), _BREAK.split(after)[0].strip()
        before = "" if squash(before) in listed("hedge") else _HEDGE.sub(":", before)
        has_colon = before.endswith((":", "：", "#"))
        first = earlier[0].place.start if earlier else start
        # In "4 servings 30 minutes" each label follows its value.
        labels_follow = not _LETTER.search(text, line.start, first) and not _OPENS.match(before if earlier else after)
        if _LETTER.search(before) and (has_colon or not labels_follow or not _LETTER.search(after)):
            # A label that has an element of its own is all that counts.
            at = text.rfind(before.rstrip(" :：#"), 0, start)
            piece = Place(place.layer, at + len(before.rstrip(" :：#")) - 1, start).piece
            before = before[max(0, piece.start - at) :] if has_colon else before
            is_pair = has_colon or (not earlier and piece.end <= start and len(before) < _LONGEST_LABEL)
            yield _label(" ".join(before.split()[-_WORDS_BESIDE:]), "pair" if is_pair else "before")
        if _LETTER.search(after) and (labels_follow or is_closed) and ":" not in after:
            yield _label(" ".join(after.split()[:_WORDS_BESIDE]), "after")

    def _in_neighbour(self, line: Place, node: Node) -> Iterator[Label]:
        """The line above or below, in the smallest element that holds more than the value's."""
        text = line.layer.text
        for holder in node.lineage():
            above = _LINE.findall(text, max(holder.start, line.start - 300), max(holder.start, line.start))
            below = _LINE.findall(text, line.end, max(min(holder.end, line.end + 300), line.end))
            if not above and not below:
                continue
            is_pair = len(above) + len(below) == 1
            if above and (is_pair or above[-1].rstrip().endswith((":", "：")) or not above[0].strip()[0].isdigit()):
                words = above[-1].strip()
                term = line.layer.trimmed(text.rfind(words, 0, line.start), line.start).node
                is_term = bool(term.within("dt", "th", "label")) or words.endswith((":", "："))
                form: Literal["pair", "before", "after"] = "pair" if is_term or is_pair else "before"
                if term.within("a", "button") and not is_term:
                    return
            else:
                words, form = below[0].strip() if below and ":" not in below[0] else "", "after"
            if len(words) <= _LONGEST_LABEL and (form == "pair" or not any(map(str.isdigit, words))):
                yield _label(words, form)
            return

    def _markup(self, node: Node, value_end: int) -> Iterator[Label]:
        length = value_end - node.start + _LONGEST_LABEL // 2
        for holder in islice(node.lineage(), 5):
            if holder.element is None or len(self._page.main.text[holder.start : holder.end].strip()) > length:
                return
            for attribute in _NAMING:
                names = holder.attribute(attribute)[:200]
                for name in names.split() if attribute in ("class", "itemprop") else [names] if names else []:
                    yield _label(name, "markup", is_key=True)
