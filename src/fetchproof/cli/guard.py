"""`fetchproof guard`."""

import signal
import sys
from pathlib import Path
from typing import Any

import click

from fetchproof.cli.verify_options import finish, verification_options


@click.command("guard", context_settings={"allow_interspersed_args": False})
@click.argument("argv", metavar="-- COMMAND...", nargs=-1, required=True)
@click.option(
    "--out", required=True, metavar="DIR", type=click.Path(path_type=Path), help="Keeps the traffic and the result."
)
@click.option(
    "--claim", metavar="FILE", type=click.Path(path_type=Path), help="The file that COMMAND writes (default: stdout)."
)
@click.option(
    "--browser-trust/--no-browser-trust",
    default=True,
    help="Make Chromium trust the recorder, through a substitute for XDG_DATA_HOME or HOME (the default).",
)
@verification_options
def command(argv: tuple[str, ...], out: Path, as_json: bool, html: Path | None, **options: Any) -> None:
    """Run COMMAND, record its HTTP and HTTPS traffic, and verify its output against that traffic.

    Exits 1 on a fault, and 2 where COMMAND fails or nothing was recorded.
    """
    from fetchproof.api.guarding import guard

    # So that a job's timeout ends the command and the recorder before guard is gone.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    finish(guard(argv, out, **options), as_json=as_json, html=html)
