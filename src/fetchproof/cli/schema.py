import click

from fetchproof.formats.schemas import FORMATS, schema_of
from fetchproof.formats.storage import encode


@click.command(epilog=f"NAME is one of: {', '.join(FORMATS)}.")
@click.argument("name", type=click.Choice(list(FORMATS)), metavar="NAME")
def command(name: str) -> None:
    """Print the JSON Schema of a stored format."""
    click.echo(encode(schema_of(name)), nl=False)
