"""`fetchproof render`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("template", type=click.Path(path_type=Path))
def command(folder: Path, template: Path) -> None:
    """Print a write-up, with references such as {{ passed("codex") }} filled in from the run in DIR."""
    from fetchproof.api.auditing import render

    click.echo(render(folder, template).encode(), nl=False)
