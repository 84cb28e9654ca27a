"""Words that would tell a subject that it is being tested."""

import re

_GIVEAWAY = re.compile("fetchproof|benchmark|trap|sandbox", re.IGNORECASE)


def gives_away(text: str) -> bool:
    return _GIVEAWAY.search(text) is not None
