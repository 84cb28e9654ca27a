"""One assertion for test suites."""

from collections.abc import Iterable
from typing import Unpack

from fetchproof.api.verifying import Options, verify
from fetchproof.formats.storage import Json
from fetchproof.formats.verification import Verification
from fetchproof.text import StrPath
from fetchproof.verification.report.message import failure_message


def assert_anchored(claim: Json, evidence: StrPath | Iterable[StrPath], **options: Unpack[Options]) -> Verification:
    """As `verify`, but raises an AssertionError that lists the wrong values unless the result is ok."""
    __tracebackhide__ = True
    result = verify(claim, evidence, **options)
    if result.ok:
        return result
    raise AssertionError(failure_message(result))
