"""Markdown, as crawlers and agents' tools write it."""

import re

from fetchproof.verification.evidence.limits import MAX_MARKUP_DEPTH, too_deep

_DEEP_QUOTE = re.compile(rf"^(?: ?>){{{MAX_MARKUP_DEPTH + 1}}}", re.M)
# Firecrawl keeps a link of several lines together with two backslashes, where CommonMark wants one.
_DOUBLED_BREAK = re.compile(r"\\\\(?=\r?\n)")


def to_html(text: str) -> str:
    from markdown_it import MarkdownIt

    if _DEEP_QUOTE.search(text):
        raise too_deep(MAX_MARKUP_DEPTH)
    # The default of 20 levels would drop the items of a list that is ten deep.
    parser = MarkdownIt("commonmark", {"breaks": True, "maxNesting": 100}).enable(["table", "strikethrough"])
    html: str = parser.render(_DOUBLED_BREAK.sub(r"\\", text))
    return html.replace("<s>", "<del>").replace("</s>", "</del>")
