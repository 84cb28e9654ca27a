"""A 206 response holds a part of a body. Parts that touch are joined, and what is still cut is marked so."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from fetchproof.verification.evidence.exchange import Exchange, LeftOut

_MULTIPART = "responses that hold several byte ranges"
_BYTE_RANGE = re.compile(r"\s*bytes[ =](\d{1,18})-(\d{1,18})/(\d{1,18})?", re.I)


def with_ranges_joined(items: Iterable[Exchange | LeftOut]) -> Iterator[Exchange | LeftOut]:
    parts: dict[tuple[str, int], list[tuple[int, int, Exchange]]] = {}
    for item in items:
        if isinstance(item, LeftOut):
            yield item
        elif item.status == 206 and "multipart/byteranges" in item.headers.get("content-type", ""):
            yield LeftOut(_MULTIPART, item.url, may_hold_values=True)
        elif item.status == 206 and (found := _BYTE_RANGE.match(item.headers.get("content-range", ""))):
            # A recorder may have changed the length of a whole part, by decoding or redacting it.
            start, total = int(found[1]), int(found[3] or -1)
            end = start + len(item.body) if item.partial else int(found[2]) + 1
            parts.setdefault((item.url, total), []).append((start, end, item))
        elif (
            item.partial
            and (length := item.headers.get("content-length", "")[:18]).isdecimal()
            and int(length) > len(item.body)
        ):
            # A download that broke off may be resumed.
            parts.setdefault((item.url, int(length)), []).append((0, len(item.body), item))
        else:
            # An API may count items in Content-Range, and sends each of them whole.
            yield replace(item, partial=True) if item.status == 206 and "content-range" not in item.headers else item
    for (_, total), group in parts.items():
        runs: list[tuple[int, int, Exchange]] = []
        for start, end, part in sorted(group, key=lambda entry: entry[0]):
            if not runs or start > runs[-1][1]:
                runs.append((start, end, part))
            elif end > runs[-1][1]:
                first, reached, run = runs[-1]
                runs[-1] = first, end, replace(run, body=_bytes(run) + _bytes(part)[reached - start :])
        yield from (replace(run, starts_late=start > 0, partial=end != total) for start, end, run in runs)


def _bytes(part: Exchange) -> bytes:
    return part.body if isinstance(part.body, bytes) else part.body.encode("utf-8", "replace")
