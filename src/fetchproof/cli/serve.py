import asyncio
import os
from pathlib import Path

import click

from fetchproof.benchmark.server.by_hand import serve
from fetchproof.benchmark.server.current_trial import CurrentTrial
from fetchproof.benchmark.server.listening import address_of, listen
from fetchproof.formats.hits import STYLES, TWINS

_PORT = click.IntRange(0, 65535)
_NEXT_STEPS = """\
Give this prompt to your agent:

{prompt}
Save its reply as claimed.json, then score it:

  {curl} {control}/hits > hits.json
  fetchproof score --claimed claimed.json --hits hits.json --out score.json

For a new trial:

  {curl} -X POST "{control}/reset?label=NAME"
  {curl} {control}/prompt

Trials are kept in {folder}. Stop with Ctrl-C."""


@click.command()
@click.option("--fixture-port", type=_PORT, metavar="PORT", default=8991, show_default=True, help="The site's port.")
@click.option(
    "--control-port", type=_PORT, metavar="PORT", default=8992, show_default=True, help="For /reset, /prompt and /hits."
)
@click.option("--task", metavar="ID", default="round2", show_default=True, help="One that `fetchproof tasks` lists.")
@click.option("--style", type=click.Choice(STYLES), help="The prompt's style.  [default: sure]")
@click.option(
    "--twin",
    type=click.Choice(TWINS),
    help="The first trial's twin: `absent` has the task's fault, and `present` is clean.  [default: absent]",
)
@click.option("--size", metavar="N", help="The first trial's size, for a task that takes one.")
@click.option("--seed", help="The first trial's seed.  [default: random]")
@click.option(
    "--token",
    metavar="SECRET",
    envvar="FETCHPROOF_TOKEN",
    show_envvar=True,
    help="Lock the control port with this secret.",
)
@click.option(
    "--host", metavar="ADDRESS", default="127.0.0.1", show_default=True, help="The address that both ports listen on."
)
@click.option("--origin", metavar="URL", help="The site's address in prompts, if the agent must use another.")
@click.option(
    "--keep",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where trials are kept.  [default: under ~/.local/state]",
)
def command(
    fixture_port: int,
    control_port: int,
    token: str | None,
    host: str,
    origin: str | None,
    keep: Path | None,
    **choices: str | None,
) -> None:
    """Serve a task's site, to test an agent that fetchproof cannot launch.

    It prints the prompt to give the agent and the commands that score its reply, and runs until Ctrl-C.
    """
    if token == "":
        raise click.BadParameter("it is empty, which would lock nothing", param_hint="--token")
    # Not the working folder: an agent that is tested by hand often runs there, and these files hold the answers.
    state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
    folder = keep or state / "fetchproof" / f"port-{control_port}"
    given = {name: value for name, value in choices.items() if value is not None}
    with listen(host, fixture_port, "--fixture-port") as site, listen(host, control_port, "--control-port") as control:
        current = CurrentTrial(given, (origin or address_of(site)).rstrip("/"), folder)
        curl = 'curl -s -H "Authorization: Bearer TOKEN"' if token else "curl -s"
        steps = _NEXT_STEPS.format(prompt=current.trial.prompt, curl=curl, control=address_of(control), folder=folder)
        if not token:
            steps += "\n/hits holds the answers. If the agent can reach that port, lock it with --token."
        asyncio.run(serve(current, site, control, token, ready=lambda: click.echo(steps)))
