"""Markdown as passages of plain text, each with the headings and labels that it stands under."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<[^<>]*>", re.DOTALL)
_FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n)+)---\n")
_NUMBERS_ROWS = re.compile(r"round|task|trial|attempt|run|size|seed", re.IGNORECASE)
_IS_A_NAME = re.compile(r"(?!n/a|none|all )[^\W\d][^%]*|`.*")
_BOLD_HEADING = 7
_LONGEST_LABEL = 300
_SENTENCE_END = re.compile(r"""(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\bapprox)(?<!\b[Ff]ig)(?<!\bavg)[.!?]["”’)]*\s+|\n""")
QUOTED = re.compile(
    r"""["“„«]([^"“”«»\n]{1,2000})["”“»]|(?<![\w'’])['‘]((?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,2000})['’](?!\w)"""
)


@dataclass(frozen=True)
class Passage:
    kind: Literal["prose", "heading", "cell", "quote", "code"]
    text: str
    """Inline code keeps its backticks."""
    line: int
    headings: tuple[str, ...] = ()
    """The outermost first."""
    lead: tuple[str, ...] = ()
    """What introduces its list, table or quotation."""
    labels: tuple[str, ...] = ()
    """Of a cell: its column's heading, then the cells that name its row."""
    titled: bool = False
    """Its first heading is the document's title."""

    def sentences(self) -> list[str]:
        """A quotation is never cut."""
        masked = QUOTED.sub(lambda found: re.sub(r"[.!?](?=.{2})", "_", found[0]), self.text)
        ends = [found.end() for found in _SENTENCE_END.finditer(masked) if _starts_anew(masked, found)]
        parts = (self.text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(masked)], strict=True))
        return [part for part in parts if part]


def _starts_anew(text: str, end: re.Match[str]) -> bool:
    return not (re.search('["”’]', end[0]) and re.match(r"(?:and|but|said|wrote|which|it)\b", text[end.end() :]))


def read_passages(markdown: str) -> list[Passage]:
    # Front matter would read as a heading over the whole text.
    markdown = _FRONT_MATTER.sub(lambda found: "\n" + found[1].replace("\n", "  \n") + "\n", markdown)
    return list(_Reader().read(_PARSER.parse(markdown)))


class _Reader:
    def __init__(self) -> None:
        self._headings: dict[int, str] = {}
        self._leads: list[str] = []
        self._last = self._title = ""
        self._quoted = 0
        self._header: list[str] = []
        self._row: list[str] = []

    def read(self, tokens: Sequence[Token]) -> Iterator[Passage]:
        line = 1
        for index, token in enumerate(tokens):
            line = token.map[0] + 1 if token.map else line
            if token.type == "inline":
                yield from self._inline(token, tokens[index - 1], line)
            elif token.type in ("fence", "code_block"):
                yield Passage("code", token.content, line, lead=(self._last,))
            elif token.type == "html_block":
                yield self._passage("prose", " ".join(html.unescape(_TAG.sub(" ", token.content)).split()), line)
            elif token.type == "tr_close":
                yield from self._cells(line)
            elif token.tag in ("ul", "ol", "table", "blockquote"):
                self._nest(token)

    def _nest(self, token: Token) -> None:
        if token.nesting > 0:
            self._leads.append(self._last)
        else:
            self._leads.pop()
        self._last, self._header = "", []
        self._quoted += token.nesting * (token.tag == "blockquote")

    def _inline(self, token: Token, opener: Token, line: int) -> Iterator[Passage]:
        text = _plain(token)
        if opener.tag in ("th", "td"):
            self._row.append(text)
        elif opener.type == "heading_open" or (_is_bold(token) and not self._leads and len(text.split()) < 8):
            level = int(opener.tag[1]) if opener.type == "heading_open" else _BOLD_HEADING
            self._headings = {outer: title for outer, title in self._headings.items() if outer < level}
            yield self._passage("heading", text, line)
            self._headings[level], self._last = text[:_LONGEST_LABEL], ""
            self._title = self._title or self._headings[level]
        else:
            passage = self._passage("quote" if self._quoted else "prose", text, line)
            self._last = "".join(passage.sentences()[-1:])[-_LONGEST_LABEL:]
            yield passage

    def _cells(self, line: int) -> Iterator[Passage]:
        row, self._row = self._row, []
        if not self._header:
            self._header = [heading[:_LONGEST_LABEL] for heading in row]
            return
        cells = list(zip(self._header, row, strict=False))
        # A bare number in such a column names its row: "round 2".
        row = [
            f"{heading} {cell}" if _NUMBERS_ROWS.fullmatch(heading) and cell.isdecimal() else cell
            for heading, cell in cells
        ]
        names = 1
        while names < len(row) - 1 and _IS_A_NAME.fullmatch(row[names]):
            names += 1
        labels = [cell[:_LONGEST_LABEL] for cell in row[:names]]
        for place, (heading, cell) in enumerate(zip(self._header, row, strict=False)):
            yield self._passage("cell", cell or "-", line, (heading, *labels[: place if place < names else None]))

    def _passage(
        self, kind: Literal["prose", "heading", "cell", "quote"], text: str, line: int, labels: tuple[str, ...] = ()
    ) -> Passage:
        headings, leads = tuple(self._headings.values()), tuple(filter(None, self._leads))
        return Passage(kind, text, line, headings, leads, labels, self._headings.get(1, "") == self._title != "")


def _is_bold(token: Token) -> bool:
    kinds = [child.type for child in token.children or () if child.content or child.type != "text"]
    return kinds[:1] == ["strong_open"] and "strong_close" in kinds and kinds.index("strong_close") == len(kinds) - 1


def _plain(token: Token) -> str:
    parts, struck = [], 0
    for child in token.children or ():
        struck += child.nesting * (child.tag == "s")
        if not struck:
            breaks = {"softbreak": " ", "hardbreak": "\n", "html_inline": " " if "<br" in child.content else ""}
            parts.append(f"`{child.content}`" if child.type == "code_inline" else breaks.get(child.type, child.content))
    return re.sub(r"[^\S\n]+", " ", "".join(parts)).strip()
