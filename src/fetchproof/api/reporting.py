"""Statistics and reports from run folders."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path

from fetchproof.benchmark.reports.files import choose_destination, write_report
from fetchproof.benchmark.reports.loading import Rescorer, load_study
from fetchproof.benchmark.reports.summarize import summarize_study
from fetchproof.formats.summary import Summary
from fetchproof.text import StrPath


def report(folders: StrPath | Iterable[StrPath], *, out: StrPath | None = None, rescore: bool = False) -> Summary:
    """Write `summary.json`, `report.html`, `report.md` and `report.csv` into `destination(...)`.

    With `rescore`, every trial is judged again from its reply and its log. The stored scores stay as they are.
    """
    paths = _paths(folders)
    target = destination(paths, out=out, rescore=rescore)
    study = load_study(paths, _rescorer(target) if rescore else None)
    summary = summarize_study(study)
    write_report(summary, study, target)
    return summary


def destination(folders: StrPath | Iterable[StrPath], *, out: StrPath | None = None, rescore: bool = False) -> Path:
    """`out` if given; else the run's folder, `rescored/N` in it, or `merged-report` for several runs."""
    return choose_destination(_paths(folders), None if out is None else Path(out), rescore)


def _paths(folders: StrPath | Iterable[StrPath]) -> list[Path]:
    given = [folders] if isinstance(folders, str | PathLike) else folders
    return list({Path(folder).resolve(): Path(folder) for folder in given}.values())


def _rescorer(target: Path) -> Rescorer:
    # Only rescoring needs the judge and the runner.
    from fetchproof.benchmark.reports.rescoring import rescore_into

    return partial(rescore_into, target)
