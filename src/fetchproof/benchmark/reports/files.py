"""Where a report goes, and writing it there."""

from collections.abc import Sequence
from pathlib import Path

from fetchproof.benchmark.reports import markdown, run_page, spreadsheet
from fetchproof.benchmark.reports.study import Study
from fetchproof.benchmark.runs.folder import MANIFEST, check_outside_seal, next_numbered
from fetchproof.errors import FetchproofError
from fetchproof.formats.storage import encode, write_whole
from fetchproof.formats.summary import Summary

SUMMARY, PAGE, MARKDOWN, CSV, FIELDS = "summary.json", "report.html", "report.md", "report.csv", "fields.csv"
MERGED = Path("merged-report")
RESCORED = "rescored"


def choose_destination(folders: Sequence[Path], out: Path | None, rescore: bool) -> Path:
    """A run's own report always sums up that run alone, with the scores under its seal."""
    if out is None and len(folders) == 1:
        return next_numbered(folders[0] / RESCORED) if rescore else folders[0]
    out = out or MERGED
    is_own = not rescore and [folder.resolve() for folder in folders] == [out.resolve()]
    if (out / MANIFEST).exists() and not is_own:
        raise FetchproofError(f"{out} is a run folder, whose own report would be lost; give another --out")
    check_outside_seal(out)
    return out


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FetchproofError(f"cannot make the folder {folder}: {error.strerror}; give another --out") from error


def write_report(summary: Summary, study: Study, out: Path) -> None:
    make_folder(out)
    write_whole(out / SUMMARY, encode(summary))
    write_whole(out / MARKDOWN, markdown.render(summary).encode())
    write_whole(out / CSV, spreadsheet.render(summary).encode())
    write_whole(out / FIELDS, spreadsheet.render_fields(study).encode())
    write_whole(out / PAGE, run_page.render(summary, study))
