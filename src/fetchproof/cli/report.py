"""`fetchproof report`."""

from pathlib import Path

import click

from fetchproof.text import printable


@click.command()
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Where to write.  [default: the run's folder; merged-report for several runs]",
)
@click.option(
    "--rescore",
    is_flag=True,
    help="Judge every reply again, into DIR/rescored/N. The stored scores and the seal stay as they are.",
)
@click.option("--json", "as_json", is_flag=True, help="Print summary.json instead of tables.")
def command(folders: tuple[Path, ...], out: Path | None, rescore: bool, as_json: bool) -> None:
    """Write summary.json, report.html, report.md, report.csv and fields.csv for one run, or several side by side."""
    from fetchproof.api.reporting import destination, report
    from fetchproof.benchmark.reports.files import PAGE
    from fetchproof.benchmark.reports.terminal import print_summary
    from fetchproof.formats.storage import encode

    out = destination(folders, out=out, rescore=rescore)
    summary = report(folders, out=out, rescore=rescore)
    if as_json:
        click.echo(encode(summary), nl=False)
    else:
        print_summary(summary)
        click.echo(f"\nReport: {printable(str(out / PAGE))}")
