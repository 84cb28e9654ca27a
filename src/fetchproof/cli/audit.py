"""`fetchproof audit`."""

from pathlib import Path
from typing import Literal

import click

from fetchproof.text import printable

_FILE = click.Path(path_type=Path)


@click.command()
@click.argument("folder", metavar="DIR", type=_FILE)
@click.option("--writeup", metavar="FILE", type=_FILE, help="A Markdown write-up to hold against the run.")
@click.option("--reviewer", metavar="NAME", help="A subject that reads the write-up too: claude, model:MODEL, ...")
@click.option(
    "--command", "line", metavar="'SHELL LINE'", help="Any program as the reviewer. It gets the prompt on stdin."
)
@click.option("--base-url", metavar="URL", help="The reviewer's API.")
@click.option("--timeout", type=float, default=600, metavar="SECONDS", help="For the reviewer.  [default: 600]")
@click.option("--sandbox", type=click.Choice(["auto", "bwrap", "none"]), default="auto", help="For the reviewer.")
@click.option("--mount", "mounts", metavar="PATH", multiple=True, help="Make a path readable to the reviewer.")
@click.option("--out", metavar="FILE", type=_FILE, help="Where to write the verdict.  [default: DIR/AUDIT-VERDICT.md]")
@click.option("--json", "as_json", is_flag=True, help="Print the audit as JSON.")
@click.pass_context
def command(
    ctx: click.Context,
    folder: Path,
    writeup: Path | None,
    reviewer: str | None,
    line: str | None,
    base_url: str | None,
    timeout: float,
    sandbox: Literal["auto", "bwrap", "none"],
    mounts: tuple[str, ...],
    out: Path | None,
    as_json: bool,
) -> None:
    """Check that a run is whole and adds up, and that a write-up is true to it. Exits 1 on REJECT."""
    from fetchproof.api.auditing import audit
    from fetchproof.auditing.review import choose_reviewer
    from fetchproof.auditing.verdict import VERDICT, in_short
    from fetchproof.formats.storage import encode

    chosen = choose_reviewer(reviewer, line, base_url, timeout, sandbox, mounts)
    result = audit(folder, writeup=writeup, reviewer=chosen, out=out)
    if as_json:
        click.echo(encode(result), nl=False)
    else:
        click.echo(in_short(result))
        click.echo(f"\nWith what was not checked: {printable(str(out or folder / VERDICT))}")
    ctx.exit(0 if result.ok else 1)
