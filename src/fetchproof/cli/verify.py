"""`fetchproof verify`."""

import gc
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
    help="A saved page or document, a folder of them, a HAR, a WARC or an agent's log. Repeat for more.",
)
@verification_options
def command(claim: Path, evidence: tuple[Path, ...], as_json: bool, html: Path | None, **options: Any) -> None:
    """Check that each value of CLAIM is what the fetched pages give for that field of that record.

    CLAIM is JSON, JSON Lines, CSV or a model's raw reply; - reads standard input.
    """
    from fetchproof.api.verifying import verify
    from fetchproof.formats.storage import check_no_input

    if html:
        check_no_input(html, claim, *evidence)
    # Pages make many short-lived objects, and looking for cycles among them this seldom saves a sixth of the time.
    gc.set_threshold(100_000)
    source = Path("/dev/stdin") if claim == Path("-") else claim
    finish(verify(source, evidence, **options), as_json=as_json, html=html)
