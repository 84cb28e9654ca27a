"""Playwright MCP's page snapshots: an accessibility tree in YAML, alone or inside a tool's answer.

It is read by lines, since an agent's log may hold one with its middle cut out.
"""

import json
import re
from html import escape
from itertools import pairwise

from msgspec.structs import replace

from fetchproof.verification.evidence.exchange import Exchange, LeftOut

_FENCE = re.compile(r"^```.*", re.M)
_TREE = re.compile(r"\s*(?:- .*\n)*?- '?[a-z]+ .*\[ref=\w+\]")
_QUOTED = r'"(?:[^"\\]|\\.|(?!))*+"'
_NODE = re.compile(rf"^( *)- ('?)(/?[a-z]+)(?: ({_QUOTED}|/.*?/))?((?: \[[^\]\n]*\])*)\2(?:: ?(.*?))?\r?$", re.M)
_FACT = re.compile(r"^- (Page URL|Page Title|HTTP status): (.*?)\r?$", re.M)
_TAGS = dict(
    pair.split(":")
    for pair in """banner:header contentinfo:footer navigation:nav complementary:aside main:main article:article
    paragraph:p text:span link:a list:ul listitem:li term:dt definition:dd deletion:del strong:strong time:time
    table:table grid:table caption:caption rowgroup:tbody row:tr cell:td gridcell:td columnheader:th rowheader:th
    button:button combobox:select option:option superscript:sup subscript:sub""".split()  # noqa: SIM905
)
_TYPED_BY_THE_AGENT = ("textbox", "searchbox", "combobox")


def pages_in(text: str, exchange: Exchange) -> list[Exchange | LeftOut]:
    if text.lstrip().startswith(("<", "{", "[")) or "[ref=" not in text:
        return []
    pages: list[Exchange | LeftOut] = []
    for before, block in pairwise(["", *_FENCE.split(text)]):
        if _TREE.match(block):
            facts = dict(_FACT.findall(before))
            status = int(code) if (code := facts.get("HTTP status", "")[:3]).isdecimal() else exchange.status
            html = f"<!doctype html><title>{escape(facts.get('Page Title', ''))}</title>{_tree(block)}"
            pages.append(
                replace(exchange, url=facts.get("Page URL", exchange.url), body=html, status=status, headers={})
            )
    return pages


def _tree(yaml: str) -> str:
    html: list[str] = []
    parents: list[tuple[int, str, int]] = []
    nodes = _NODE.findall(yaml)
    for (indent, quote, role, name, states, value), following in zip(nodes, [*nodes[1:], ("", "", "")], strict=True):
        while parents and parents[-1][0] >= len(indent):
            html.append(f"</{parents.pop()[1]}> ")
        name, value = _unquoted(name.replace("''", "'") if quote else name), _unquoted(value)
        if role == "/url" and parents:
            html[parents[-1][2]] = f'<a href="{value}">'
        elif role == "img":
            html.append(f'<img alt="{name}">')
        elif not role.startswith("/"):
            level = re.search(r"level=([1-6])", states)
            tag = f"h{level[1] if level else 2}" if role == "heading" else _TAGS.get(role, "div")
            parents.append((len(indent), tag, len(html)))
            # A row's name only repeats its cells.
            has_children = len(following[0]) > len(indent) and following[2] != "/url"
            shown = "" if role in _TYPED_BY_THE_AGENT else value
            html += [f"<{tag}{' selected' * ('[selected]' in states)}>", f"{name * (not has_children)} {shown}".strip()]
    return "".join(html) + "".join(f"</{tag}>" for _, tag, _ in reversed(parents))


def _unquoted(scalar: str) -> str:
    try:
        return escape(json.loads(scalar) if scalar.startswith('"') else scalar)
    except ValueError:
        return escape(scalar.strip('"'))
