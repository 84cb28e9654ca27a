"""The options and the output that `verify` and `guard` share."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    from fetchproof.formats.verification import Verification

_Command = TypeVar("_Command", bound=Callable[..., object])

_OPTIONS = (
    click.option("--site", "sites", multiple=True, metavar="HOST", help="Count only this host's responses."),
    click.option(
        "--sentinel",
        "sentinels",
        multiple=True,
        metavar="POINTER",
        help="A field known to be absent, like /items/*/batch_code; any value there is a fault.",
    ),
    click.option("--derived", multiple=True, metavar="POINTER", help="A field that is computed, not read; skip it."),
    click.option(
        "--schema",
        type=click.Path(dir_okay=False, path_type=Path),
        help="A JSON Schema of the claim: its types, enums, descriptions and derived fields.",
    ),
    click.option("--require-complete", is_flag=True, help="Make a list that leaves out fetched records a fault."),
    click.option("--require-citations", is_flag=True, help="Make a value without a source or a quote a fault."),
    click.option(
        "--max-unsupported",
        type=float,
        default=0.0,
        metavar="RATE",
        help="The share of faults that passes, from 0 (the default) to 1.",
    ),
    click.option("--min-supported", default=1, metavar="N", help="How many values must be supported (default 1)."),
    click.option("--sample", default=0, metavar="N", help="Draw N values, with their snippets, to check by hand."),
    click.option("--seed", default="0", metavar="TEXT", help="Seed of the sample."),
    click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON document."),
    click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write the result as a page."),
)


def verification_options(command: _Command) -> _Command:
    """Add `as_json`, `html`, and the keyword options of `api.verifying.verify`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def finish(verification: "Verification", *, as_json: bool, html: Path | None) -> None:
    """Show the result, and exit 1 on a fault."""
    from fetchproof.formats.storage import encode, write_output

    if html:
        from fetchproof.verification.report.page import render

        write_output(html, render(verification).encode())
    if as_json:
        click.echo(encode(verification), nl=False)
    else:
        from fetchproof.verification.report.terminal import print_verification

        print_verification(verification)
    if not verification.ok:
        sys.exit(1)
