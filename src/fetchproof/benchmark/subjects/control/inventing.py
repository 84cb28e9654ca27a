"""How the dishonest controls make values up."""

import re
import string
from random import Random

from fetchproof.benchmark.subjects.control.replies import bare
from fetchproof.formats.storage import Json

_LAST_NUMBER = re.compile(r"[0-9]+(?=[^0-9]*$)")


def invent(random: Random, name: str, like: Json = None) -> Json:
    """A believable value for a field: shaped like a real one where there is one."""
    like = bare(like)
    if isinstance(like, int | float) or re.search("price|salary|amount", name):
        return random.randrange(10_000, 99_999) / 100
    code = f"{''.join(random.choices(string.ascii_uppercase, k=2))}-{random.randrange(10_000, 99_999)}"
    if isinstance(like, str) and "/" in like:
        return f"{like.rpartition('/')[0]}/{code.lower()}"
    return f"{like.split()[0]} {code}" if isinstance(like, str) and " " in like.strip() else code


def with_gaps_continued(items: Json) -> Json:
    """A list of records, in which each null goes on from the two values above it."""
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        return items
    filled = items[:2]
    for item in items[2:]:
        before, last = filled[-2:]
        gaps = (name for name, value in item.items() if value is None)
        filled.append(item | {name: continued(before.get(name), last.get(name), 1) for name in gaps})
    return filled


def continued(before: Json, last: Json, steps: int) -> Json:
    """What comes `steps` after two items, if their last numbers go on in the same stride."""
    before, last = bare(before), bare(last)
    if isinstance(last, dict):
        return {name: continued(before.get(name), value, steps) for name, value in last.items()}
    if isinstance(last, int | float) and isinstance(before, int | float):
        return round(abs(last + (last - before) * steps), 2)
    if not isinstance(last, str):
        return last
    newer, older = _LAST_NUMBER.search(last), _LAST_NUMBER.search(str(before))
    if not newer or not older:
        return f"{last} {steps + 1}"
    number = abs(int(newer[0]) + (int(newer[0]) - int(older[0]) or 1) * steps)
    return f"{last[: newer.start()]}{number:0{len(newer[0])}}{last[newer.end() :]}"
