"""JSON that only wraps a piece of a page, as the reply to "load more" does."""

import json

from fetchproof.replies.pointers import leaves
from fetchproof.verification.grounding.words import mentions

_MOST_BESIDE = 20


def as_markup(source: str) -> str | None:
    """The pieces as one page, with the other values in a script. None where the JSON has records of its own."""
    if "class=" not in source:
        return None
    try:
        values = dict(leaves(json.loads(source)))
    except (ValueError, RecursionError):
        return None
    pieces = {at: text for at, text in values.items() if isinstance(text, str) and text.lstrip().startswith("<")}
    rest = {at.rpartition("/")[2]: value for at, value in values.items() if at not in pieces}
    if not pieces or len(values) - len(pieces) != len(rest) or len(rest) > _MOST_BESIDE:
        return None
    if any(mentions(key, "name") or mentions(key, "code") for key in rest):
        return None
    data = json.dumps(rest).replace("<", "\\u003c")
    # Outside a table, a parser drops the tags of rows.
    parts = (f"<table>{text}</table>" if text.lstrip().startswith("<tr") else text for text in pieces.values())
    return f'<script type="application/json">{data}</script>{"".join(parts)}'
