"""Whose failure it was: the set-up's, which is retried and never scored, or the subject's, which is a failed trial."""

import re
import time

from fetchproof.benchmark.sandbox.room import Exit
from fetchproof.benchmark.subjects.agents.reading import Reading
from fetchproof.display.wording import counted
from fetchproof.formats.subject import Ending, Limits, Usage


def past_limit(usage: Usage, limits: Limits) -> Ending | None:
    if limits.turns is not None and (usage.turns or 0) > limits.turns:
        return "turn_limit"
    if limits.usd is not None and (usage.usd or 0) > limits.usd:
        return "money_limit"
    return None


def ending_of(ended: Exit, reading: Reading, usage: Usage, limits: Limits, silent_for: float = 0) -> tuple[Ending, str]:
    """`silent_for` is how long the sandbox saw the API leave a request without a reply."""
    ending = past_limit(usage, limits) or (reading.ending and reading.ending[0])
    if ending == "turn_limit":
        return ending, f"it had not answered within the limit of {counted(limits.turns or 0, 'turn')}"
    if ending == "money_limit":
        return ending, f"it passed the limit of ${limits.usd or 0:g} for a trial"
    if reading.ending:
        return reading.ending
    if ended.flooded:
        return "flooded", "its output was cut off at the limit of size"
    if ended.timed_out:
        return _out_of_time(reading, limits, silent_for)
    if reading.api_failure:
        return reading.api_failure
    if ended.stopped:
        return "crashed", "it was ended before it had answered"
    if not reading.started:
        return "missing_program", (
            f"the program did not start ({complaint(ended)}); update it, and if it is a wrapper, --mount what it runs"
        )
    return "crashed", f"the program ended without an answer ({complaint(ended)})"


def _out_of_time(reading: Reading, limits: Limits, silent_for: float) -> tuple[Ending, str]:
    """One failed call near the end does not excuse a subject that had used up its time by itself."""
    when = f"at the time limit of {limits.timeout:g} s"
    stalled = 0 if reading.stalled_since is None else time.monotonic() - reading.stalled_since
    if reading.started and (not reading.answered or max(stalled, silent_for) > limits.timeout / 2):
        ending, cause = reading.api_failure or ("api_error", "the model's API had not answered")
        return ending, f"{when}, {cause}"
    return "timeout", f"it was ended {when}"


def complaint(ended: Exit) -> str:
    lines = [line.strip() for line in (ended.stderr or ended.stdout).decode(errors="replace").splitlines()]
    errors = [line for line in lines if re.match(r"\w*error\b", line, re.IGNORECASE)]
    telling = errors[:1] or list(filter(None, lines))[-1:]
    return ": ".join(["no exit" if ended.code is None else f"exit status {ended.code}", *telling])
