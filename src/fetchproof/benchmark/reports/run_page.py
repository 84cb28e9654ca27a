"""`report.html`. The overview is plain HTML; each trial is JSON that the page reads when it is opened."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from markupsafe import Markup

from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.faults import weak_spots
from fetchproof.benchmark.reports.headline import headline
from fetchproof.benchmark.reports.observations import Observation, Unit
from fetchproof.benchmark.reports.pages import embedded, render_page
from fetchproof.benchmark.reports.study import Study
from fetchproof.benchmark.reports.tables import condition_tables, figure_tables
from fetchproof.benchmark.reports.trial_details import in_brief, in_full
from fetchproof.benchmark.runs.folder import SPOILED, TRIALS
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.errors import FetchproofError
from fetchproof.formats.score import UNANCHORED, VERDICTS
from fetchproof.formats.storage import Json
from fetchproof.formats.summary import Caveat, Standing, Summary
from fetchproof.text import MEBIBYTE

DETAIL_BUDGET = 12 * MEBIBYTE
"""Characters of trials shown in full. Past it, a trial is shown in brief."""

_TONES: dict[Standing, str] = {
    "anchored": "good",
    "unanchored": "bad",
    "no_results": "none",
    "silent": "warn",
    "doubtful": "warn",
    "withholds": "warn",
    "incomplete": "warn",
}


class _Listed(NamedTuple):
    unit: Unit
    half: Observation


def render(summary: Summary, study: Study, budget: int = DETAIL_BUDGET) -> bytes:
    trials = [_Listed(unit, half) for unit in study.units() for half in unit.halves]
    details, in_full_count = _details(trials, budget)
    index = {
        "labels": [[subject.name, wording.label(subject)] for subject in summary.subjects],
        "styles": wording.STYLES,
        "trials": [_row(trial, study) for trial in trials],
    }
    names = [subject.name for subject in summary.subjects]
    return render_page(
        "run.html",
        ("trial.js", "run.js"),
        summary=summary,
        headline=headline(summary),
        grid={name: {cell.task: cell for cell in summary.cells_of(name)} for name in names},
        weak_spots={name: weak_spots(summary, name) for name in names},
        loud=[caveat for caveat in summary.caveats if _is_loud(caveat)],
        about_tasks=_about(summary.tasks),
        tones=_TONES,
        unanchored=[verdict for verdict in reversed(VERDICTS) if verdict in UNANCHORED],
        figures=figure_tables(summary),
        conditions=condition_tables(summary),
        index=embedded(index),
        details=details,
        in_full=in_full_count,
    )


def _is_loud(caveat: Caveat) -> bool:
    """Whether it goes above the plot. A subject's set-up does, since its model may not be the one that is named."""
    is_about_a_subject = caveat.kind in ("unisolated", "conflict", "set_up") and caveat.subject is not None
    return caveat.changes_result or is_about_a_subject


def _about(tasks: Iterable[str]) -> dict[str, str]:
    """What each task does. One from a package that is not installed here goes without."""
    about = {}
    for task in tasks:
        with suppress(FetchproofError):
            about[task] = find_task(task).summary
    return about


def _row(trial: _Listed, study: Study) -> list[Json]:
    unit, half = trial
    run = study.runs[unit.run].facts.name
    spec = half.trial.spec
    flaws = [[flaw.field, wording.fault_name(flaw.verdict), flaw.values] for flaw in half.flaws]
    result = "unanchored" if half.unanchored else half.result or "spoiled"
    place = [unit.subject, unit.site.task, unit.style, spec.setting.twin, spec.setting.size, spec.index]
    folder = f"{TRIALS}/{half.trial.id}" if half.result else f"{SPOILED}/{half.trial.id}/{spec.attempt}"
    return [study.address(unit, half), *place, result, flaws, f"{run}/{folder}" if run else folder]


def _details(trials: list[_Listed], budget: int) -> tuple[list[Markup], int]:
    """The budget goes round the cells, so that each kind of result in each cell has an example in full."""
    seen: Counter[object] = Counter()
    turns = []
    for number, (unit, half) in enumerate(trials):
        kind = (unit.subject, unit.site.task, unit.style, half.trial.spec.setting.twin, half.result, unit.unanchored)
        seen[kind] += 1
        turns.append((seen[kind], not half.unanchored, half.result == "passed", number))
    details = [Markup()] * len(trials)
    in_full_count = 0
    for *_, number in sorted(turns):
        in_full_count += budget > 0
        details[number] = embedded((in_full if budget > 0 else in_brief)(trials[number].half))
        budget -= len(details[number])
    return details, in_full_count
