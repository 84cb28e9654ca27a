import click

from fetchproof.api.doctor import doctor
from fetchproof.records.storage import encode
from fetchproof.text import printable


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(as_json: bool) -> None:
    """Check the programs, credentials and sandbox on this machine.

    Each is optional, so this exits 0 whatever it finds. It calls no API, and prints no secret.
    """
    checkup = doctor()
    if as_json:
        click.echo(encode(checkup).rstrip())
        return
    width = max(len(check.name) for check in checkup.checks)
    for check in checkup.checks:
        state = click.style("ready    ", fg="green") if check.ok else click.style("not ready", fg="yellow")
        click.echo(f"{state}  {check.name:{width}}  {printable(check.detail)}")
        if not check.ok:
            click.echo(f"{'':{width + 13}}Needed only for {check.needed_for}.")
