"""One assertion for test suites."""

from collections.abc import Iterable
from typing import Unpack

from fetchproof.api.verifying import Options, verify
from fetchproof.benchmark.reports.attention import is_wrong
from fetchproof.formats.storage import Json
from fetchproof.formats.verification import FieldCheck, Verification
from fetchproof.text import StrPath, printable

_MOST_LISTED = 20


def assert_anchored(claim: Json, evidence: StrPath | Iterable[StrPath], **options: Unpack[Options]) -> Verification:
    """As `verify`, but raises an AssertionError that lists the wrong values unless the result is ok."""
    __tracebackhide__ = True
    result = verify(claim, evidence, **options)
    if result.ok:
        return result
    wrong = [_line(field) for field in result.fields if is_wrong(field)]
    more = [f"  and {len(wrong) - _MOST_LISTED} more"] if len(wrong) > _MOST_LISTED else []
    lines = [f"the claim is not anchored: {'; '.join(result.faults)}", *wrong[:_MOST_LISTED], *more]
    raise AssertionError(printable("\n".join(lines)))


def _line(field: FieldCheck) -> str:
    nearest = f" Nearest: {field.nearest!r}" if field.nearest else ""
    return f"  {field.pointer} = {field.claimed!r:.100} is {field.verdict}. {field.reason}{nearest}"
