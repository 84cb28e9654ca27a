"""A page as most LLM scrapers show it to a model: its text, one block a line, with its links."""

import re

from selectolax.lexbor import LexborHTMLParser

from fetchproof.benchmark.traps.task import Page

_BLOCKS = "p,li,tr,dd,div,h1,h2,h3,h4,h5,h6,section,article,header,footer,nav,br"
_LINE_END = "\u2028"


def page_text(page: Page) -> str:
    if "html" not in page.headers.get("content-type", "html"):
        return page.text
    tree = LexborHTMLParser(page.text)
    tree.strip_tags(["head", "script", "style", "svg", "template"])
    for link in tree.css("a[href]"):
        link.insert_after(f" ({link.attributes['href']})")
    for cell in tree.css("td,th,dt"):
        cell.insert_after(" | ")
    for block in tree.css(_BLOCKS):
        block.insert_after(_LINE_END)
    lines = (re.sub(r"\s+", " ", line).strip(" |") for line in tree.text(separator=" ").split(_LINE_END))
    return "\n".join(filter(None, lines))
