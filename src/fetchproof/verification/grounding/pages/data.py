"""The values of JSON, of the literals in a script, of XML and of plain text, as trees."""

import csv
import html
import io
import json
import re
from decimal import Decimal
from itertools import zip_longest
from xml.parsers import expat

from fetchproof.text import without_surrogates
from fetchproof.verification.grounding.pages.layer import Origin, Pieces
from fetchproof.verification.grounding.pages.tree import ITEM, KEY, TEXT, Node

_STRING = r""""[^"\\\n]*+(?:\\.[^"\\\n]*+|(?!))*+"|'[^'\\\n]*+(?:\\.[^'\\\n]*+|(?!))*+'|`[^`]*+`"""
_TOKEN = re.compile(
    rf"""(?:(?P<key>{_STRING}|[\w$]++)\s*+(?::|=(?![=>]))\s*+)?
    (?:(?P<string>{_STRING})|(?P<number>-?\d++(?:\.\d++)?(?:[eE][-+]?\d\d?)?)(?![\w.])|(?P<open>[{{\[]))
    |(?P<close>[}}\]])|//[^\n]*+|/\*(?:[^*]++|\*(?!/)|(?!))*+|[\w$]++""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_MARKUP = re.compile(r"<(style|svg|script)\b.*?(?:</\1>|\Z)|</?[a-zA-Z][^<>]*>", re.DOTALL)
_CSS_LENGTH = re.compile(r":(?<=[a-z-]:)\s*-?[\d.]+(?:px|r?em|vh|vw)\b")
"""It starts at the colon, since a pattern that starts with a literal is found far faster."""
_SVG_PATH = re.compile(r"[Mm]\s*-?[\d.]+[\s,-][-\d\s.,a-zA-Z]{12,}$")
_TELLING_KEY = re.compile(r"\w \w|\d{3}|\A[A-Z](?:[A-Z]+|[a-z]+)\Z")
_JSON = json.JSONDecoder(strict=False)
_SNIFFED = 1 << 14
_DEEPEST = 600
_DEEPEST_QUOTING = 3


def read_literals(
    source: str, root: Node, pieces: Pieces, origin: Origin, order: float = 0.0, quoting: int = 0
) -> None:
    """Add the strings and numbers of JSON or JavaScript under `root`. Nothing is run, and no syntax error stops it."""
    open_nodes = [root]
    for token in _TOKEN.finditer(source):
        kind = token.lastgroup
        if kind == "close" and len(open_nodes) > 1:
            open_nodes.pop()
        if kind is None or kind == "close":
            continue
        parent = open_nodes[-1]
        key = _unquoted(key) if (key := token["key"]) else ""
        step = "/" + key.replace("~", "~0").replace("/", "~1") if key else f"/{len(parent.children)}"
        if kind == "open":
            node = parent.add(key or ITEM, step=step if key or parent is not root else "")
            open_nodes.append(node if node.depth < _DEEPEST else parent)
            _add_key(node, pieces, origin, order)
            continue
        text = _unquoted(token[kind])
        if kind == "string" and quoting < _DEEPEST_QUOTING and '":' in text and "{" in text:
            read_literals(text, parent.add(key or ITEM, step=step), pieces, origin, order, quoting + 1)
        elif origin != "script" or not _is_a_style_rule(text):
            text = without_markup(text) if kind == "string" else _without_exponent(text)
            name = key or (parent.tag if parent.tag != ITEM and parent is not root else "")
            pieces.add(text, node := parent.add(key or ITEM, text, step), origin, name, order)
            if origin == "data":
                _add_key(node, pieces, origin, order)


def _is_a_style_rule(text: str) -> bool:
    return bool((":" in text and _CSS_LENGTH.search(text)) or (text.startswith(("M", "m")) and _SVG_PATH.match(text)))


def _add_key(member: Node, pieces: Pieces, origin: Origin, order: float) -> None:
    if _TELLING_KEY.search(member.tag):
        pieces.add(member.tag, Node(member, KEY, member.tag), origin, "key", order)


def _without_exponent(number: str) -> str:
    return f"{Decimal(number):f}" if "e" in number.lower() else number


def _unquoted(literal: str) -> str:
    if not literal or literal[0] not in "\"'`":
        return literal
    return unescaped(literal[1:-1]) if "\\" in literal else literal[1:-1]


def unescaped(source: str) -> str:
    """Undo JavaScript's backslash escapes."""
    try:
        return without_surrogates(_JSON.decode(f'"{source}"'))
    except ValueError:
        return _ESCAPE.sub(_escaped, source).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _escaped(escape: re.Match[str]) -> str:
    if escape[3]:
        return " " if escape[3] in "nrt" else escape[3]
    return chr(int(escape[1] or escape[2], 16))


def without_markup(text: str) -> str:
    """A string of data as a reader would see it: many hold HTML, some of it escaped twice."""
    if "&" in text and ";" in text:
        text = html.unescape(html.unescape(text))
    return _MARKUP.sub(" ", text) if "<" in text else text


def read_xml(source: str, root: Node, pieces: Pieces) -> bool:
    """Add the text and the attributes of XML under `root`. False where it is not well formed."""
    open_nodes = [root]
    counts: list[dict[str, int]] = [{}]

    def start(tag: str, attributes: dict[str, str]) -> None:
        counts[-1][tag] = number = counts[-1].get(tag, 0) + 1
        open_nodes.append(node := open_nodes[-1].add(tag, step=f"/{tag}[{number}]"))
        counts.append({})
        for name, value in attributes.items():
            if not name.startswith("xmlns") and name not in ("d", "points", "style", "transform", "viewBox"):
                pieces.add(value, node.add(f"@{name}", value, f"/@{name}"), "data", name)

    def end(_tag: str) -> None:
        open_nodes.pop()
        counts.pop()

    def characters(text: str) -> None:
        if text.strip() and open_nodes[-1].tag != "style":
            text = without_markup(text)
            pieces.add(text, open_nodes[-1].add(TEXT, text), "data", open_nodes[-1].tag)

    parser = expat.ParserCreate("utf-8")
    parser.buffer_text, parser.buffer_size = True, 1 << 20
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, characters
    try:
        parser.Parse(source.lstrip().encode("utf-8", "replace"), True)
    except expat.ExpatError:
        return False
    return True


def read_lines(source: str, root: Node, pieces: Pieces) -> None:
    """Add plain text under `root`, as paragraphs of lines."""
    paragraph = None
    for number, line in enumerate(source.splitlines(), 1):
        if not line.strip():
            paragraph = None
            continue
        paragraph = paragraph or root.add("#paragraph")
        pieces.add(line + "\n", paragraph.add(TEXT, line, f"line {number}"), "text")


def read_delimited(source: str, root: Node, pieces: Pieces) -> bool:
    """Add CSV or TSV under `root`, as one object for each row. False where the text is neither."""
    head = source[:_SNIFFED].splitlines()[:-1] or source.splitlines()
    for delimiter in ",;\t":
        try:
            widths = {len(row) for row in csv.reader(head[:20], delimiter=delimiter) if row}
            if len(head) < 2 or len(widths) > 1 or max(widths, default=0) < 2 or f"{delimiter} " in head[0]:
                continue
            rows = list(csv.reader(io.StringIO(source), delimiter=delimiter))
        except csv.Error:
            continue
        table = root.add(ITEM)
        for number, cells in enumerate(rows, 1):
            row = table.add(ITEM, step=f"row {number}")
            for column, (name, cell) in enumerate(zip_longest(rows[0], cells, fillvalue=""), 1):
                pieces.add(cell, row.add(name or str(column), cell, f", column {column}"), "data", name)
        return True
    return False
