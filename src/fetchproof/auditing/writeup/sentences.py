"""Markdown as a list of sentences. All that a reader can see is in it: headings, rows, images, HTML and code too."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

MARK = "<!-- not about this run -->"

# As a link's definition, a footnote would vanish from the text.
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("reference")
_MARK = re.compile(r"<!--\s*not about this run\b[^>]*-->", re.IGNORECASE)
_MARKED = "\0"  # Takes a mark's place. The parser lets no such character through.
_INVISIBLE = re.compile(r"<!--[^>]*-->|</?(?:b|i|em|strong|code|p|div|details|summary|center)>|<[bh]r ?/?>")
_LAYOUT = re.compile(r"""</?(?:thead|tbody|b|strong|code)>| (?:class|align|border|scope)="[\w -]*"(?=[^<>]*>)""")
_PLAIN_HTML = re.compile(
    r"<(h[1-6]|p)> *(\w[^<[]*)</\1>|<table>((?: *<tr>(?: *<t[hd]>[^<[|]*</t[hd]>)+ *</tr>)+) *</table>"
)
_FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n)+)---\n")
_SETTING = re.compile(r"^(?:date: [\d:TZ+ -]+|(?:layout|draft|slug): \S+)$", re.MULTILINE)
_QUOTED_OR_END = re.compile(r"""["“][^"“”]{1,2000}?(?=[.!?]?["”]).["”]?|(?P<end>(?<!\bvs)[.!?]\)?(?=[\s\0])|\n)""")
_PUNCTUATION = re.compile(r"""[.!?:"“”]""")
_BOLD = re.compile(r"\*\*(?:[^*\\]|\\.)+\*\*", re.DOTALL)
_BOLD_HEADING = 7

Kind = Literal["prose", "heading", "row", "quote", "code", "html"]


@dataclass(frozen=True, eq=False)
class Sentence:
    kind: Kind
    text: str
    line: int
    block: int
    """Counts paragraphs, whole lists and whole tables."""
    paragraph: int
    headings: tuple["Sentence", ...]
    """The outermost first."""
    leads: tuple["Sentence", ...]
    """What introduces its list, table or quotation."""
    is_marked: bool
    is_numbered: bool
    cells: tuple[tuple[str, str], ...] = ()
    """Of a row: each column's heading, and the cell."""


def read_sentences(markdown: str, names: tuple[str, ...]) -> list[Sentence]:
    markdown = markdown.replace("\r\n", "\n").replace("\xa0", " ")
    if front := _FRONT_MATTER.match(markdown):
        lines = re.sub(r"""(?m)^title: *["']?(.*?)["']?$""", r"# \1", _SETTING.sub("", front[1]))
        markdown = "\n" + lines.replace("\n", "  \n") + "\n" + markdown[front.end() :]
    reader, tokens = _Reader(names), [each for token in _PARSER.parse(markdown) for each in _from_html(token)]
    for index, token in enumerate(tokens):
        reader.take(token, tokens[index - 1])
    return reader.sentences


def _from_html(token: Token) -> list[Token]:
    """HTML that holds only headings, paragraphs and even tables, as its Markdown. Other HTML stays unread."""
    html = _LAYOUT.sub("", " ".join(token.content.split())) if token.type == "html_block" and not token.level else ""
    blocks = []
    for tag, text, table in _PLAIN_HTML.findall(html):
        rows = [re.findall("<t[hd]>([^<]*)", row) for row in table.split("</tr>")[:-1]]
        if len({len(row) for row in rows}) > 1:
            return [token]
        lines = [f"|{'|'.join(row)}|" for row in (rows[0], "-" * len(rows[0]), *rows[1:])] if rows else []
        blocks.append("\n".join(lines) or f"{'#' * int(tag[1:] or 0)} {text}")
    is_plain = blocks and not _PLAIN_HTML.sub("", html).strip()
    return [each.copy(map=token.map) for each in _PARSER.parse("\n\n".join(blocks))] if is_plain else [token]


class _Reader:
    def __init__(self, names: tuple[str, ...]) -> None:
        self.sentences: list[Sentence] = []
        self._names = names
        self._headings: dict[int, Sentence] = {}
        self._open: list[tuple[str, Sentence | None]] = []
        self._last: Sentence | None = None
        self._header: list[str] = []
        self._row: list[str] = []
        self._line = self._block = self._paragraph = 0
        self._marked_block = -1

    def take(self, token: Token, before: Token) -> None:
        self._line = token.map[0] + 1 if token.map else self._line
        self._block += token.level == 0 and token.nesting >= 0
        self._paragraph += 1
        if token.type == "inline":
            self._inline(token, before)
        elif token.type in ("fence", "code_block"):
            self._add("code", token.content)
        elif token.type == "html_block":
            text = _INVISIBLE.sub(" ", _MARK.sub(_MARKED, token.content))
            if text.strip() == _MARKED and not self._open:
                self._marked_block = self._block + 1
            self._add("html", " ".join(text.split()))
        elif token.type == "tr_close":
            self._end_row()
        elif token.type == "table_close" and before.type == "thead_close":
            self._add("prose", " | ".join(self._header))
        if token.tag in ("ul", "ol", "table", "blockquote"):
            self._open = [*self._open, (token.tag, self._last)] if token.nesting > 0 else self._open[:-1]
            self._last, self._header = None, []

    def _inline(self, token: Token, opener: Token) -> None:
        text = "".join(map(_visible, token.children or ()))
        is_bold = not self._open and _BOLD.fullmatch(token.content) and "." not in masked(text, self._names)
        if opener.tag in ("th", "td"):
            self._row.append(text.strip())
        elif opener.type == "heading_open" or is_bold:
            level = _BOLD_HEADING if is_bold else int(opener.tag[1])
            self._headings = {outer: each for outer, each in self._headings.items() if outer < level}
            self._last = None
            if heading := self._add("heading", text):
                self._headings[level] = heading
        else:
            kind: Kind = "quote" if any(tag == "blockquote" for tag, _ in self._open) else "prose"
            added = [self._add(kind, part) for part in ([text] if kind == "quote" else _split(text, self._names))]
            self._last = next(filter(None, reversed(added)), None)

    def _end_row(self) -> None:
        row, self._row = self._row, []
        if self._header:
            cells = tuple(zip(self._header, row, strict=False))
            self._add("row", " | ".join(": ".join(filter(None, cell)) for cell in cells), cells)
        else:
            self._header = row

    def _add(self, kind: Kind, text: str, cells: tuple[tuple[str, str], ...] = ()) -> Sentence | None:
        if not (shown := text.replace(_MARKED, "").strip()):
            return None
        announces = self._last and self._last.text.endswith(":") and not self._open
        leads = tuple(filter(None, [self._last] if announces else [lead for _, lead in self._open]))
        is_marked = _MARKED in text or self._block == self._marked_block
        is_numbered = any(tag == "ol" for tag, _ in self._open)
        place = (self._line, self._block, self._paragraph, tuple(self._headings.values()), leads)
        self.sentences.append(Sentence(kind, shown, *place, is_marked, is_numbered, cells))
        return self.sentences[-1]


def _visible(token: Token) -> str:
    """Whatever may change the sense stays in the text, where no rule reads it."""
    if token.type == "html_inline":
        return _INVISIBLE.sub(lambda tag: " " * ("br" in tag[0]), _MARK.sub(_MARKED, token.content))
    if token.type == "image":
        return f"[image: {token.content or token.attrs.get('src')}]"
    if token.type == "code_inline":
        return f"`{token.content}`"
    if title := token.attrs.get("title"):
        return f"[{title}]"
    return {"softbreak": " ", "hardbreak": "\n", "s_open": "~~", "s_close": "~~"}.get(token.type, token.content)


def _split(text: str, names: tuple[str, ...]) -> list[str]:
    """A name or a quotation is never cut, and a mark stays with the sentence before it."""
    ends, plain = [], masked(text, names)
    for found in _QUOTED_OR_END.finditer(plain):
        if found["end"] or re.match(r"""[.!?]["”]\s+[A-Z`\0]""", plain[found.end() - 2 : found.end() + 4]):
            ends.append(found.end() + len(re.split(r"[^\s\0]", plain[found.end() : found.end() + 4])[0]))
    return [text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True)]


def masked(text: str, names: tuple[str, ...]) -> str:
    """With `_` for the punctuation inside each name, which is not the sentence's own."""
    any_name, last_stop = _name_patterns(names)

    def mask(name: re.Match[str]) -> str:
        stop = name[0][-1] if last_stop.match(text, name.end() - 1) else ""
        return _PUNCTUATION.sub("_", name[0].removesuffix(stop)) + stop

    return any_name.sub(mask, text)


@lru_cache(maxsize=4)
def _name_patterns(names: tuple[str, ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The stop of "Acme Inc." ends its sentence too, unless a word in lower case, which is no name, goes on."""
    spellings = (r"[-\s]+".join(map(re.escape, re.split(r"[-\s]+", name.strip()))) for name in names)
    any_name = rf"(?<!\w)(?i:{'|'.join(sorted(spellings, key=len, reverse=True))})(?!\w)"
    return re.compile(any_name), re.compile(rf"[.!?][\s\0]++(?:[^a-z(]|{any_name})")
