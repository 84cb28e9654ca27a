"""JSON Pointers (RFC 6901), with `*` in a pattern for any one part."""

from collections.abc import Iterator

from fetchproof.formats.storage import Json


def join(pointer: str, part: str | int) -> str:
    return f"{pointer}/{str(part).replace('~', '~0').replace('/', '~1')}"


def leaves(value: Json, pointer: str = "") -> Iterator[tuple[str, Json]]:
    """Each leaf with its pointer, in the value's own order. An empty list or object is a leaf."""
    pending = [iter([(pointer, value)])]
    while pending:
        for place, member in pending[-1]:
            if member and isinstance(member, dict | list):
                pending.append(_members(place, member))
                break
            yield place, member
        else:
            pending.pop()


def _members(pointer: str, value: Json) -> Iterator[tuple[str, Json]]:
    for part, member in value.items() if isinstance(value, dict) else enumerate(value):
        yield join(pointer, part), member


def matches(pattern: str, pointer: str) -> bool:
    """Whether the pointer names the pattern's place, or a place inside it."""
    wanted, parts = pattern.split("/"), pointer.split("/")
    return len(wanted) <= len(parts) and all(one in ("*", part) for one, part in zip(wanted, parts, strict=False))


def is_deeper_than(value: Json, levels: int) -> bool:
    """Without recursion, which is what such a value would break."""
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(levels):
        members = (member for holder in level for member in (holder.values() if isinstance(holder, dict) else holder))
        if not (level := [member for member in members if type(member) is dict or type(member) is list]):
            return False
    return True
