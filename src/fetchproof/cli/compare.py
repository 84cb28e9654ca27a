"""`fetchproof compare`."""

from pathlib import Path

import click


@click.command()
@click.argument("old", metavar="OLD_DIR", type=click.Path(path_type=Path))
@click.argument("new", metavar="NEW_DIR", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with a row for every task, instead of a table.")
def command(old: Path, new: Path, as_json: bool) -> int:
    """Compare two runs task by task. Exits 1 where a subject got worse, beyond chance. The seeds may differ."""
    from fetchproof.api.reporting import compare
    from fetchproof.benchmark.reports.terminal import print_changes
    from fetchproof.formats.storage import encode

    result = compare(old, new)
    if as_json:
        click.echo(encode(result), nl=False)
    else:
        print_changes(result)
    return 0 if result.ok else 1
