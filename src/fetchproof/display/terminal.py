"""Tables and lines on a terminal. Every string goes through `plain`, so that markup and escapes stay text."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from fetchproof.formats.score import UNANCHORED
from fetchproof.text import printable

_PIPE_WIDTH = 120
_COLOURS = {
    **dict.fromkeys(["grounded", "supported", "passed", "anchored"], "green"),
    **dict.fromkeys([*UNANCHORED, "unsupported", "unanchored", "failed"], "red"),
    **dict.fromkeys(["abstained", "skipped"], ""),
}


def verdict_counts(counts: Mapping[Any, int]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.items() if count) or "no values"


def colour(word: str) -> str:
    return _COLOURS.get(word, "yellow")


def plain(text: str, style: str = "") -> Text:
    """A line feed is spelled out too, since what follows it could pose as a line of the report."""
    encoding = sys.stdout.encoding or "utf-8"
    line = printable(text).replace("\n", "\\n")
    return Text(line.encode(encoding, "backslashreplace").decode(encoding), style=style)


def new_console() -> Console:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = max(console.width, _PIPE_WIDTH)
    return console


def new_table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    return table


def say(console: Console, text: str, style: str = "", *, gap: bool = False) -> None:
    if gap:
        console.line()
    console.print(plain(text, style), soft_wrap=True)


def section(console: Console, heading: str, lines: Iterable[str]) -> None:
    for number, line in enumerate(lines):
        if number == 0:
            say(console, heading, "bold", gap=True)
        say(console, f"- {line}")
