"""Shows a run as it goes, on stderr: a bar on a terminal, and a line now and then in a log."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from fetchproof.benchmark.runs.ledger import Progress
from fetchproof.text import printable

_SECONDS_BETWEEN_LINES = 30


class _Display(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        columns = (bars.BarColumn(), bars.TextColumn("{task.description}", markup=False), bars.TimeRemainingColumn())
        self.bar = bars.Progress(*columns, console=self._console, transient=True, redirect_stdout=False)
        self._row = self.bar.add_task("")
        self._last_line = time.monotonic()

    def emit(self, record: logging.LogRecord) -> None:
        self._console.print(printable(record.getMessage()), style="yellow" if record.levelno > logging.INFO else "dim")

    def show(self, progress: Progress) -> None:
        if self._console.is_terminal:
            done = progress.scored + progress.errors
            self.bar.update(self._row, total=progress.total, completed=done, description=_in_words(progress))
            if done < progress.total:
                self.bar.start()
            else:
                self.bar.stop()
        elif time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self._console.print(_in_words(progress))


@contextmanager
def display() -> Iterator[Callable[[Progress], None]]:
    shown, logger = _Display(), logging.getLogger("fetchproof.benchmark.runs")
    logger.setLevel(logging.INFO)
    logger.addHandler(shown)
    # Dask logs a traceback for a lost scheduler, which the run reports in one line.
    logging.getLogger("distributed.client").disabled = True
    try:
        yield shown.show
    finally:
        logger.removeHandler(shown)
        if shown.bar.live.is_started:
            shown.bar.stop()


def _in_words(progress: Progress) -> str:
    parts = [f"{progress.scored:,} of {progress.total:,} trials"]
    if progress.errors:
        parts.append(f"{progress.errors:,} spoiled")
    if progress.spent:
        parts.append(f"${progress.spent:.2f}" + (f" of about ${progress.projected:.2f}" if progress.projected else ""))
    return ", ".join(parts)
