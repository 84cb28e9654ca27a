"""Runs a benchmark."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Unpack

from fetchproof.api.reporting import report
from fetchproof.benchmark.runs.intent import read_intent
from fetchproof.benchmark.runs.ledger import Progress
from fetchproof.benchmark.runs.planning import Choices
from fetchproof.benchmark.runs.preview import Preview, make_preview
from fetchproof.benchmark.runs.run import Stopped, carry_out
from fetchproof.benchmark.runs.store import check_usable, open_store
from fetchproof.blocking import block_on
from fetchproof.errors import FetchproofError
from fetchproof.formats.summary import Summary
from fetchproof.text import StrPath


def run(
    plan: StrPath | None = None,
    *,
    out: StrPath,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[Progress], None] = lambda progress: None,
    **choices: Unpack[Choices],
) -> Summary:
    """Run or resume a benchmark in the folder `out`, write its reports, and return what `summary.json` holds.

    `plan` is a TOML plan or a `manifest.json`. The `choices` are the flags of `fetchproof run`, and replace what the
    plan says: `run(out="runs/a", suite="classic", subjects=["claude", "codex"], trials=10)`.

    This blocks until the run ends, also inside a notebook or a coroutine; `on_progress` is called from another thread.
    A run that stops early raises `FetchproofError`, and the same call resumes it.
    """
    folder = Path(out)
    with open_store(folder) as store:
        intent = read_intent(None if plan is None else Path(plan), choices, folder)
        try:
            block_on(carry_out(intent, store, jobs, scheduler, on_progress))
        except Stopped:
            # On a full disk this fails too, and the first cause is the one to tell.
            with suppress(FetchproofError, OSError):
                report(folder)
            raise
        return report(folder)


def preview(plan: Path | None, out: Path | None, scheduler: str | None, choices: Choices) -> Preview:
    """What `--dry-run` shows."""
    if out:
        check_usable(out)
    return block_on(make_preview(read_intent(plan, choices, out), out, scheduler))
