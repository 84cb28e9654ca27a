"""The command line. A command's module loads only when it is called, so that `--help` stays quick."""

import os
import sys
from importlib import import_module

import click

from fetchproof import __version__
from fetchproof.errors import FetchproofError, unknown
from fetchproof.text import printable

_BROKEN_PIPE = 141
_COMMANDS = {
    "install": "Add the check to Claude Code, Codex or Gemini CLI.",
    "uninstall": "Take the check out of an agent again.",
    "verify": "Check extracted data against saved pages or captured traffic.",
    "guard": "Run a scraper, record its traffic, and verify its output.",
    "sentinel": "Add a field that cannot exist to a JSON Schema.",
    "run": "Benchmark subjects on sites whose truth is known.",
    "report": "Draw statistics and reports from run folders.",
    "compare": "Tell whether a subject got worse from one run to the next.",
    "render": "Fill a write-up's references with a run's figures.",
    "audit": "Check a run folder, and a write-up against it.",
    "tasks": "List the tasks and their suites.",
    "serve": "Serve a task's site, to test an agent by hand.",
    "score": "Score an answer against the log from `serve`.",
    "doctor": "Check the programs, credentials and sandbox on this machine.",
    "hook": "Answer an agent's event; `install` sets this up.",
    "mcp": "Serve the tools `fetch` and `verify` to an MCP client.",
    "schema": "Print the JSON Schema of a stored format.",
}


class _LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            raise unknown("command", cmd_name, _COMMANDS)
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, SystemExit) as error:
            # When the reader of stdout has gone, click and rich exit 1, which here means that a check found a fault.
            if not isinstance(error, BrokenPipeError) and not isinstance(error.__context__, BrokenPipeError):
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return _BROKEN_PIPE

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))


@click.group(cls=_LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="fetchproof")
def _fetchproof() -> None:
    """Tell whether scraped JSON is anchored in pages that were really fetched.

    Exit status: 0 nothing wrong, 1 a check found a fault, 2 unusable input or set-up.
    """


def main() -> None:
    try:
        sys.exit(_fetchproof.main(prog_name="fetchproof", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(2)
    except (FetchproofError, OSError) as error:
        click.echo(f"fetchproof: {printable(str(error))}", err=True)
        sys.exit(2)
    except click.Abort:
        # Click would exit 1, which here means that a check found a fault.
        sys.exit(130)
