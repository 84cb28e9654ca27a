"""`fetchproof audit`."""

from pathlib import Path
from typing import get_args

import click
from msgspec.structs import replace

from fetchproof.errors import FetchproofError
from fetchproof.formats.plan import Sandbox
from fetchproof.formats.storage import encode
from fetchproof.text import printable

_FILE = click.Path(path_type=Path)


@click.command()
@click.argument("folder", metavar="DIR", type=_FILE)
@click.option("--writeup", metavar="FILE", type=_FILE, help="A Markdown write-up to check against the run.")
@click.option("--reviewer", metavar="NAME", help="Translates unconfirmed sentences: claude, model:MODEL, ...")
@click.option(
    "--command", "line", metavar="'SHELL LINE'", help="Any program as the reviewer. It gets the prompt on stdin."
)
@click.option("--base-url", metavar="URL", help="The reviewer's API.")
@click.option("--timeout", type=float, default=600, metavar="SECONDS", help="For the reviewer.  [default: 600]")
@click.option("--sandbox", type=click.Choice(get_args(Sandbox)), default="auto", help="For the reviewer.")
@click.option("--mount", "mounts", metavar="PATH", multiple=True, help="Make a path readable to the reviewer.")
@click.option("--out", metavar="FILE", type=_FILE, help="Where to write the verdict.  [default: DIR/AUDIT-VERDICT.md]")
@click.option("--json", "as_json", is_flag=True, help="Print the audit as JSON.")
def command(
    folder: Path,
    writeup: Path | None,
    reviewer: str | None,
    line: str | None,
    base_url: str | None,
    timeout: float,
    sandbox: Sandbox,
    mounts: tuple[str, ...],
    out: Path | None,
    as_json: bool,
) -> int:
    """Check that a run is whole and adds up, and that a write-up is true to it. Exits 1 unless it is accepted."""
    from fetchproof.api.auditing import audit
    from fetchproof.auditing.review import Reviewer
    from fetchproof.auditing.verdict import VERDICT, in_short
    from fetchproof.benchmark.subjects.catalog import parse_subject

    if line is not None and reviewer not in (None, "command"):
        raise FetchproofError("there is one reviewer: give --reviewer or --command, not both")
    chosen = None
    if reviewer is not None or line is not None:
        subject = replace(parse_subject(reviewer or "command"), command=line, base_url=base_url)
        chosen = Reviewer(subject, timeout, sandbox, mounts)
    elif base_url or mounts:
        raise FetchproofError("--base-url and --mount are for a reviewer; name one with --reviewer or --command")
    result = audit(folder, writeup=writeup, reviewer=chosen, out=out)
    if as_json:
        click.echo(encode(result), nl=False)
    else:
        click.echo(in_short(result))
        click.echo(f"\nWith what was not checked: {printable(str(out or folder / VERDICT))}")
    return 0 if result.ok else 1
