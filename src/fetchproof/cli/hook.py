"""`fetchproof hook`."""

import click

from fetchproof.integrations.hooks import events


@click.command("hook", context_settings={"ignore_unknown_options": True})
@click.argument("agent", nargs=-1, metavar="claude|codex|gemini")
def command(agent: tuple[str, ...]) -> int:
    """What an agent calls after `fetchproof install`: its event on stdin, its own protocol on stdout."""
    return events.main(list(agent))
