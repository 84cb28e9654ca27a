"""`fetchproof verify`."""

from pathlib import Path
from typing import Any

import click

from fetchproof.cli.verify_options import finish, verification_options


@click.command("verify")
@click.argument("claim", type=click.Path(allow_dash=True, path_type=Path))
@click.option(
    "--evidence",
    multiple=True,
    type=click.Path(path_type=Path),
    help="A saved page, a folder of them, a HAR or a WARC; gzipped or not. Repeat for more.",
)
@verification_options
@click.pass_context
def command(
    ctx: click.Context, /, claim: Path, evidence: tuple[Path, ...], as_json: bool, html: Path | None, **options: Any
) -> None:
    """Check that each value of CLAIM stands in the evidence, in the right record.

    CLAIM is JSON, JSON Lines, CSV or a model's raw reply; - reads standard input.
    """
    from fetchproof.api.verifying import verify_file

    source = Path("/dev/stdin") if claim == Path("-") else claim
    finish(ctx, verify_file(source, evidence, **options), as_json=as_json, html=html)
