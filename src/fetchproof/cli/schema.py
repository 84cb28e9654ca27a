import click

from fetchproof.records.schemas import FORMATS, schema_of
from fetchproof.records.storage import encode


@click.command()
@click.argument("name", type=click.Choice(list(FORMATS)))
def command(name: str) -> None:
    """Print the JSON Schema of a stored format."""
    click.echo(encode(schema_of(name)), nl=False)
