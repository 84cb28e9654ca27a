"""`fetchproof doctor`."""

import click

from fetchproof.api.doctor import Checkup, doctor
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import encode
from fetchproof.text import printable


@click.command("doctor")
@click.argument("parts", nargs=-1, metavar="[PART]...")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(parts: tuple[str, ...], as_json: bool) -> None:
    """Check the programs, credentials and sandbox on this machine.

    PART is sandbox, a kind of subject (claude, codex, gemini, model), curl, chromium, mitmdump or distributed.

    Each part is optional, so this exits 0 unless one that you name is not ready: `fetchproof doctor sandbox claude`.
    It calls no API, and prints no secret.
    """
    checkup = doctor(parts)
    if as_json:
        click.echo(encode(checkup).rstrip())
    else:
        _print(checkup)
    if parts and (lacking := [check.name for check in checkup.checks if not check.ok]):
        raise FetchproofError(f"not ready: {', '.join(lacking)}")


def _print(checkup: Checkup) -> None:
    width = max(len(check.name) for check in checkup.checks)
    for check in checkup.checks:
        state = click.style("ready    ", fg="green") if check.ok else click.style("not ready", fg="yellow")
        click.echo(f"{state}  {check.name:{width}}  {printable(check.detail)}")
        if not check.ok:
            click.echo(f"{'':{width + 13}}Needed only for {check.needed_for}.")
