"""Statistics and reports from run folders."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path

from fetchproof.benchmark.reports.files import choose_destination, write_report
from fetchproof.benchmark.reports.loading import Rescorer, load_study
from fetchproof.benchmark.reports.regressions import changes_between
from fetchproof.benchmark.reports.summarize import summarize_study
from fetchproof.benchmark.runs.folder import RunFolder
from fetchproof.formats.changes import Changes
from fetchproof.formats.summary import Summary
from fetchproof.text import StrPath


def report(folders: StrPath | Iterable[StrPath], *, out: StrPath | None = None, rescore: bool = False) -> Summary:
    """Write `summary.json`, `report.html`, `report.md`, `report.csv` and `fields.csv` into `destination(...)`.

    With `rescore`, every trial is judged again from its reply and its log. The stored scores stay as they are.
    """
    paths = _paths(folders)
    target = destination(paths, out=out, rescore=rescore)
    study = load_study(paths, _rescorer(target) if rescore else None)
    summary = summarize_study(study)
    write_report(summary, study, target)
    return summary


def compare(old: StrPath, new: StrPath) -> Changes:
    """Whether any subject got worse from one run to the other, beyond chance. It writes nothing.

    Where different scorers judged the two, both are judged again by the installed one.
    """
    scorers = {RunFolder(Path(folder)).manifest().software.scorer_sha256 for folder in (old, new)}
    rescorer = _rescorer(None) if len(scorers) > 1 else None
    return changes_between(load_study([Path(old)], rescorer), load_study([Path(new)], rescorer))


def destination(folders: StrPath | Iterable[StrPath], *, out: StrPath | None = None, rescore: bool = False) -> Path:
    """`out` if given; else the run's folder, `rescored/N` in it, or `merged-report` for several runs."""
    return choose_destination(_paths(folders), None if out is None else Path(out), rescore)


def _paths(folders: StrPath | Iterable[StrPath]) -> list[Path]:
    given = [folders] if isinstance(folders, str | PathLike) else folders
    return list({Path(folder).resolve(): Path(folder) for folder in given}.values())


def _rescorer(target: Path | None) -> Rescorer:
    # Only rescoring needs the judge and the runner.
    from fetchproof.benchmark.reports.rescoring import rescore_into

    return partial(rescore_into, target)
