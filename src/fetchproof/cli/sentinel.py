"""`fetchproof sentinel`."""

import json
import shlex
from pathlib import Path

import click

from fetchproof.text import printable


@click.command("sentinel")
@click.argument("schema", type=click.Path(path_type=Path))
@click.option("--name", help="The field's name. By default a plausible one is chosen.")
@click.option("--seed", default="0", metavar="TEXT", help="Another seed chooses another name.")
def command(schema: Path, name: str | None, seed: str) -> None:
    """Print the JSON Schema in SCHEMA with one more field, which no page holds.

    An extractor that fills it invents values. Standard error gives the pointer for `verify --sentinel`.
    """
    from fetchproof.verification.claim.schema import read_schema
    from fetchproof.verification.claim.sentinel import add_sentinel

    sentinel = add_sentinel(read_schema(schema), name, seed)
    click.echo(json.dumps(sentinel.schema, indent=2))
    click.echo(f"Verify with: --sentinel {printable(shlex.quote(sentinel.pointer))}", err=True)
    click.echo("A passed sentinel proves nothing about the other fields.", err=True)
