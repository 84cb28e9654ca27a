"""`fetchproof schema`. Each schema is derived from the record that reads and writes the format."""

import click
import msgspec

from fetchproof.formats.audit import Audit
from fetchproof.formats.changes import Changes
from fetchproof.formats.hits import Hits
from fetchproof.formats.manifest import History, Manifest
from fetchproof.formats.score import Score
from fetchproof.formats.seal import Seal
from fetchproof.formats.storage import encode
from fetchproof.formats.summary import Summary
from fetchproof.formats.trial import Trial
from fetchproof.formats.verification import Verification

FORMATS: dict[str, type] = {
    record.__name__.lower(): record
    for record in (Manifest, History, Seal, Trial, Hits, Score, Summary, Changes, Verification, Audit)
}


@click.command(epilog=f"NAME is one of: {', '.join(FORMATS)}.")
@click.argument("name", type=click.Choice(list(FORMATS)), metavar="NAME")
def command(name: str) -> None:
    """Print the JSON Schema of a stored format."""
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(FORMATS[name])}
    click.echo(encode(schema), nl=False)
