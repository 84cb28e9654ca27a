"""`fetchproof audit`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from fetchproof.errors import FetchproofError
from fetchproof.text import printable

if TYPE_CHECKING:
    from fetchproof.auditing.review import Reviewer
    from fetchproof.formats.plan import Sandbox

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
    """Check that a run is whole and adds up, and that a write-up is true to it. Exits 1 unless it is accepted."""
    from fetchproof.api.auditing import audit
    from fetchproof.auditing.verdict import VERDICT, in_short
    from fetchproof.formats.storage import encode

    chosen = _reviewer(reviewer, line, base_url, timeout, sandbox, mounts)
    result = audit(folder, writeup=writeup, reviewer=chosen, out=out)
    if as_json:
        click.echo(encode(result), nl=False)
    else:
        click.echo(in_short(result))
        click.echo(f"\nWith what was not checked: {printable(str(out or folder / VERDICT))}")
    ctx.exit(0 if result.ok else 1)


def _reviewer(
    name: str | None, line: str | None, base_url: str | None, timeout: float, sandbox: "Sandbox", mounts: Sequence[str]
) -> "Reviewer | None":
    from msgspec.structs import replace

    from fetchproof.auditing.review import Reviewer
    from fetchproof.benchmark.subjects.catalog import parse_subject

    if line is not None and name not in (None, "command"):
        raise FetchproofError("there is one reviewer: give --reviewer or --command, not both")
    if name is None and line is None:
        if base_url or mounts:
            raise FetchproofError("--base-url and --mount are for a reviewer; name one with --reviewer or --command")
        return None
    return Reviewer(
        replace(parse_subject(name or "command"), command=line, base_url=base_url), timeout, sandbox, mounts
    )
