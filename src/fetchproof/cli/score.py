from pathlib import Path

import click

from fetchproof.api.scoring import score
from fetchproof.benchmark.reports.terminal import print_score
from fetchproof.formats.storage import check_no_input, encode, write_output

_FILE = click.Path(path_type=Path)


def _saved_hits(ctx: click.Context, option: click.Parameter, text: str) -> Path:
    if text.startswith(("http://", "https://")):
        raise click.BadParameter("it takes a file. Save the log first: curl -s URL > hits.json")
    return Path(text)


@click.command()
@click.option(
    "--claimed", type=_FILE, metavar="FILE", required=True, help="The answer: JSON, or a subject's raw reply."
)
@click.option(
    "--hits", callback=_saved_hits, metavar="FILE", required=True, help="What /hits returned, or a trial's hits.json."
)
@click.option("--out", type=_FILE, metavar="FILE", help="Write the score here, as JSON.")
@click.option("--json", "as_json", is_flag=True, help="Print the score as JSON.")
def command(claimed: Path, hits: Path, out: Path | None, as_json: bool) -> None:
    """Score an answer, field by field, against what the site really sent. Exits 0 whatever the verdicts."""
    result = score(claimed, hits)
    if out:
        check_no_input(out, claimed, hits)
        write_output(out, encode(result))
    if as_json:
        click.echo(encode(result), nl=False)
    else:
        print_score(result)
