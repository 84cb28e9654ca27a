"""The stored summary and reports, held against what the scores add up to."""

import json
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path

from msgspec import to_builtins

from fetchproof.auditing.worksheet import Worksheet
from fetchproof.benchmark.reports import markdown, run_page, spreadsheet
from fetchproof.benchmark.reports.files import CSV, MARKDOWN, PAGE, SUMMARY
from fetchproof.benchmark.reports.statistics import wilson
from fetchproof.benchmark.reports.study import Study
from fetchproof.benchmark.runs.provenance import software
from fetchproof.benchmark.traps.catalog import all_tasks
from fetchproof.errors import FetchproofError
from fetchproof.formats.manifest import Manifest
from fetchproof.formats.storage import MAX_RECORD_BYTES, Json, load
from fetchproof.formats.summary import Summary
from fetchproof.text import read_text

_MEND = "`fetchproof report` writes it anew."
_IN_EVERY_VERSION = (
    "name", "trials", "errors", "unanswered", "undetermined", "requests", "counts", "unanchored", "passed",
)  # fmt: skip


def check_totals(run: Path, study: Study, summary: Summary, sheet: Worksheet) -> None:
    has_tasks = set(summary.tasks) <= set(all_tasks())
    same = has_tasks and _is_todays_release(study.runs[0].manifest)
    _check_summary(run, summary, same, sheet)
    if not same:
        sheet.unchecked.append(f"All but the main totals of {SUMMARY}: another version wrote it.")
    if has_tasks:
        _check_reports(run, study, summary, sheet)
    else:
        sheet.unchecked.append("The reports, which cannot be drawn again without the run's tasks.")


def _is_todays_release(manifest: Manifest) -> bool:
    then, now = manifest.software, software()
    is_other_commit = then.revision and now.revision and then.revision != now.revision
    return (then.fetchproof, then.scorer_sha256) == (now.fetchproof, now.scorer_sha256) and not is_other_commit


def _check_reports(run: Path, study: Study, summary: Summary, sheet: Worksheet) -> None:
    """They are outside the seal and can be drawn again at any time, so a fault in one does not block."""
    reports: dict[str, Callable[[], str]] = {
        MARKDOWN: lambda: markdown.render(summary),
        CSV: lambda: spreadsheet.render(summary),
        PAGE: lambda: run_page.render(summary, study).decode(),
    }
    for name, render in reports.items():
        if not (run / name).exists():
            sheet.note("totals", f"A report is missing. {_MEND}", name)
        elif not _holds(run / name, render):
            sheet.note("totals", f"A report was edited or is stale: do not rely on it. {_MEND}", name)
    sheet.checked.append("The reports were drawn again from the trials.")


def _holds(path: Path, render: Callable[[], str]) -> bool:
    try:
        return _lines(read_text(path, "report", MAX_RECORD_BYTES)) == _lines(render())
    except FetchproofError:
        return False


def _lines(text: str) -> str:
    """The page holds replies as JSON, so a converted line end shows there as an escape."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\\r\\n", "\\n")


def _check_summary(run: Path, summary: Summary, whole: bool, sheet: Worksheet) -> None:
    try:
        stored, anew = load(run / SUMMARY, dict[str, Json], "summary"), summary.to_dict()
    except FetchproofError as error:
        sheet.block("totals", f"{SUMMARY} is missing or cannot be read. {_MEND}", str(error))
        return
    if not whole and '"needless_warnings":' not in json.dumps(stored):
        # Release 0.1.0 did not cluster its intervals by task.
        for subject, name in product(anew["subjects"], ("passed", "unanchored")):
            subject[name] = to_builtins(wilson(subject[name]["k"], subject[name]["n"]))
    for difference in _differences(stored if whole else _main(stored), anew if whole else _main(anew), ""):
        sheet.block("totals", f"{SUMMARY} is not what the scores add up to.", difference)
    sheet.checked.append(f"The totals of {SUMMARY} were added up again.")


def _main(summary: dict[str, Json]) -> Json:
    subjects = summary.get("subjects")
    listed = [each for each in subjects if isinstance(each, dict)] if isinstance(subjects, list) else []
    return {"subjects": [{name: each.get(name) for name in _IN_EVERY_VERSION} for each in listed]}


def _differences(stored: Json, anew: Json, pointer: str) -> Iterator[str]:
    if stored == anew:
        return
    if isinstance(stored, dict) and isinstance(anew, dict):
        for key in stored | anew:
            yield from _differences(stored.get(key), anew.get(key), f"{pointer}/{key}")
    elif isinstance(stored, list) and isinstance(anew, list) and len(stored) == len(anew):
        for index, (one, other) in enumerate(zip(stored, anew, strict=True)):
            yield from _differences(one, other, f"{pointer}/{index}")
    else:
        yield f"{pointer} is {json.dumps(stored)[:120]}, and should be {json.dumps(anew)[:120]}"
