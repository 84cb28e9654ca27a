"""The values of JSON, of a script's literals and of XML, as trees."""

import html
import json
import re
from decimal import Decimal
from xml.parsers import expat

from fetchproof.replies.pointers import join, leaves
from fetchproof.text import without_surrogates
from fetchproof.verification.page.tree import ITEM, Layer, Node
from fetchproof.verification.vocabulary import meaning_of

KEY = "#key"
"""The tag of a key that is itself a value, as in `{"Red Mug": 5}`."""

_STRING = r""""[^"\\\n]*+(?:\\.[^"\\\n]*+|(?!))*+"|'[^'\\\n]*+(?:\\.[^'\\\n]*+|(?!))*+'|`[^`]*+`"""
_TOKEN = re.compile(
    rf"""(?:(?P<key>{_STRING}|[\w$]++)\s*+(?::|=(?![=>]))\s*+)?
    (?:(?P<string>{_STRING})|(?P<number>-?\d++(?:\.\d++)?(?:[eE][-+]?\d\d?)?|true|false|null)(?![\w.])|(?P<open>[{{\[]))
    |(?P<close>[}}\]])|//[^\n]*+|/\*(?:[^*]++|\*(?!/)|(?!))*+|[\w$]++""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_MARKUP = re.compile(r"<(style|svg|script)\b.*?(?:</\1>|\Z)|</?[a-zA-Z][^<>]*>", re.DOTALL)
_STYLE_OR_PATH = re.compile(r":(?<=[a-z-]:)\s*-?[\d.]+(?:px|r?em|vh|vw)\b|^[Mm]\s*-?[\d.]+[\s,-][-\d\s.,a-zA-Z]{12,}$")
_TELLING_KEY = re.compile(r"\w \w|\d{3}|\d\.\d|\A[A-Z](?:[A-Z]+|[a-z]+)\Z")
_JSON = json.JSONDecoder(strict=False)
_DEEPEST = 600
"""Above the limit for JSON evidence. A script that opens more brackets than this is not data."""
_DEEPEST_QUOTING = 3
_MOST_BESIDE_MARKUP = 20


def read_literals(source: str, root: Node, layer: Layer, quoting: int = 0) -> None:
    """Add the values of JSON or JavaScript under `root`. Nothing is run, and no syntax error stops it."""
    open_nodes = [root]
    for token in _TOKEN.finditer(source):
        kind = token.lastgroup
        if kind == "close" and len(open_nodes) > 1:
            open_nodes.pop().end = layer.length
        if kind is None or kind == "close":
            continue
        parent = open_nodes[-1]
        key = _unquoted(token["key"] or "")
        step = join("", key or len(parent.children)) if key or parent is not root else ""
        text = "" if kind == "open" else _unquoted(token[kind])
        is_quoted_json = quoting < _DEEPEST_QUOTING and '":' in text and "{" in text
        if kind == "open" or is_quoted_json:
            node = _open(parent, key, step, layer)
            if is_quoted_json:
                read_literals(text, node, layer, quoting + 1)
            elif len(open_nodes) < _DEEPEST:
                open_nodes.append(node)
        elif layer.origin != "script" or not _STYLE_OR_PATH.search(text):
            holder = _open(parent, key, "", layer) if layer.origin == "main" and _TELLING_KEY.search(key) else parent
            layer.add_member(holder, key or ITEM, without_markup(text) if kind == "string" else _plain(text), step)
            holder.end = layer.length
    for node in open_nodes:
        node.end = layer.length


def _open(parent: Node, key: str, step: str, layer: Layer) -> Node:
    parent.children.append(node := Node(parent, key or ITEM, layer.length))
    node.step = step
    if _TELLING_KEY.search(key):
        layer.add_member(node, KEY, key)
    return node


def _plain(literal: str) -> str:
    if literal[-1].isdigit():
        return f"{Decimal(literal):f}" if "e" in literal.lower() else literal
    return "" if literal == "null" else literal


def _unquoted(literal: str) -> str:
    return unescaped(literal[1:-1]) if literal.startswith(('"', "'", "`")) else literal


def unescaped(source: str) -> str:
    """Undo JavaScript's backslash escapes."""
    if "\\" not in source:
        return source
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


def read_xml(source: str, root: Node, layer: Layer) -> bool:
    """Add the text and the attributes of XML under `root`. False where it is not well formed."""
    open_nodes = [root]
    counts: list[dict[str, int]] = [{}]

    def start(tag: str, attributes: dict[str, str]) -> None:
        counts[-1][tag] = number = counts[-1].get(tag, 0) + 1
        open_nodes[-1].children.append(node := Node(open_nodes[-1], tag, layer.length))
        node.step = f"/{tag}[{number}]"
        open_nodes.append(node)
        counts.append({})
        for name, value in attributes.items():
            if not name.startswith("xmlns") and name not in ("d", "points", "style", "transform", "viewBox"):
                layer.add_member(node, name, value, f"/@{name}")

    def end(_tag: str) -> None:
        open_nodes.pop().end = root.end = layer.length
        counts.pop()

    def characters(text: str) -> None:
        if text.strip() and open_nodes[-1].tag != "style":
            layer.add_member(open_nodes[-1], "text", without_markup(text))

    parser = expat.ParserCreate("utf-8")
    parser.buffer_text, parser.buffer_size = True, 1 << 20
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, characters
    try:
        parser.Parse(source.lstrip().encode("utf-8", "replace"), True)
    except expat.ExpatError:
        return False
    return True


def wrapped_markup(source: str) -> str | None:
    """As a page: JSON that only wraps pieces of one, as the reply to "load more" does."""
    if "class=" not in source:
        return None
    try:
        values = dict(leaves(json.loads(source)))
    except (ValueError, RecursionError):
        return None
    pieces = {at: text for at, text in values.items() if isinstance(text, str) and text.lstrip().startswith("<")}
    rest = {at.rpartition("/")[2]: value for at, value in values.items() if at not in pieces}
    if not pieces or len(values) - len(pieces) != len(rest) or len(rest) > _MOST_BESIDE_MARKUP:
        return None
    if any((named := meaning_of(key, is_key=True).concept) and named.family in ("name", "code") for key in rest):
        return None
    data = json.dumps(rest).replace("<", "\\u003c")
    # Outside a table, a parser drops the tags of rows.
    parts = (f"<table>{text}</table>" if text.lstrip().startswith("<tr") else text for text in pieces.values())
    return f'<script type="application/json">{data}</script>{"".join(parts)}'
