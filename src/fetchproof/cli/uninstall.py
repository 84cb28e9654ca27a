"""`fetchproof uninstall`."""

import click

from fetchproof.integrations.hooks.agents import AGENTS
from fetchproof.integrations.hooks.install import uninstall
from fetchproof.text import printable


@click.command("uninstall")
@click.argument("name", type=click.Choice(list(AGENTS)))
@click.option("--user", is_flag=True, help="From your own settings.")
def command(name: str, user: bool) -> None:
    """Take the check out of an agent's settings in the current folder, and leave all else as it is."""
    path = AGENTS[name].user_settings if user else AGENTS[name].project_settings
    shown = printable(str(path))
    click.echo(f"Took the check out of {shown}." if uninstall(path) else f"The check is not in {shown}.")
