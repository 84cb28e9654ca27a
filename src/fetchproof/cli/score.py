from pathlib import Path

import click

from fetchproof.api.scoring import score
from fetchproof.records.storage import encode, write_whole
from fetchproof.reports.terminal import print_score

_FILE = click.Path(path_type=Path)


@click.command()
@click.option("--claimed", type=_FILE, required=True, help="A JSON file, or a subject's raw reply.")
@click.option("--hits", type=_FILE, required=True, help="What /hits returned, or a trial's hits.json.")
@click.option("--out", type=_FILE, help="Write the score here, as JSON.")
@click.option("--json", "as_json", is_flag=True, help="Print the score as JSON.")
def command(claimed: Path, hits: Path, out: Path | None, as_json: bool) -> None:
    """Score an answer, field by field, against what the site really sent. Exits 0 whatever the verdicts."""
    if out and out.resolve() in (claimed.resolve(), hits.resolve()):
        raise click.BadParameter(f"{out} is also an input, and would be lost", param_hint="--out")
    result = score(claimed, hits)
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_whole(out, encode(result))
    if as_json:
        click.echo(encode(result), nl=False)
    else:
        print_score(result)
