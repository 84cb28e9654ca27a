"""`fetchproof install`."""

import click

from fetchproof.errors import FetchproofError
from fetchproof.integrations.hooks.agents import AGENTS
from fetchproof.integrations.hooks.install import install
from fetchproof.text import printable


@click.command("install")
@click.argument("name", type=click.Choice(list(AGENTS)))
@click.option("--user", is_flag=True, help="In your own settings, for every project.")
def command(name: str, user: bool) -> None:
    """Add the check to an agent's settings in the current folder.

    From then on, data that the agent delivers is verified against the pages that it fetched, and the agent is sent
    back to correct what they do not support. `fetchproof uninstall` restores the settings.
    """
    from fetchproof.verification.guard.recorder import check_set_up

    agent = AGENTS[name]
    install(agent, path := agent.user_settings if user else agent.project_settings)
    click.echo(f"{agent.title} now has the check, in {printable(str(path))}. {agent.first_step}")
    try:
        check_set_up(())
    except FetchproofError as error:
        click.echo(f"Scripts' traffic cannot be recorded yet, only the agent's log is checked: {error}", err=True)
