"""`report.html`. The overview is plain HTML; each trial is JSON that the page reads when it is opened."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from markupsafe import Markup

from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.faults import weak_spots
from fetchproof.benchmark.reports.headline import headline
from fetchproof.benchmark.reports.observations import Observation, Unit
from fetchproof.benchmark.reports.study import Entrant, Study
from fetchproof.benchmark.reports.tables import condition_tables, figure_tables
from fetchproof.benchmark.reports.trial_details import Bodies, in_brief, in_full
from fetchproof.benchmark.runs.folder import place_of
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.display.pages import embedded, render_page
from fetchproof.display.wording import counted
from fetchproof.errors import FetchproofError
from fetchproof.formats.score import UNANCHORED, VERDICTS
from fetchproof.formats.storage import Json
from fetchproof.formats.summary import Summary
from fetchproof.text import MEBIBYTE

DETAIL_BUDGET = 12 * MEBIBYTE
"""Characters of trials shown in full. A larger page is slow to open and to send."""

# The room for bodies, as multiples of that: in all, and as plain text. The rest is compressed, to about a sixth.
_BODIES, _PLAIN_BODIES = 4, 0.5


def render(summary: Summary, study: Study, budget: int = DETAIL_BUDGET) -> bytes:
    trials = study.trials()
    bodies = Bodies()
    details, in_full_count = _details(trials, bodies, budget)
    lines, packed = bodies.stored(_PLAIN_BODIES * budget)
    about_tasks = _about(summary.tasks)
    index = {
        "tasks": list(about_tasks.items()),
        "labels": [[subject.name, wording.label(subject)] for subject in summary.subjects],
        "styles": wording.STYLES,
        "trials": [_row(*trial) for trial in trials],
    }
    return render_page(
        Path(__file__).with_name("templates") / "run.html",
        ("elements.js", "evidence.js", "trial.js", "run.js"),
        summary=summary,
        headline=headline(summary),
        weak_spots={subject.name: weak_spots(summary, subject.name) for subject in summary.subjects},
        about_tasks=about_tasks,
        unanchored=[verdict for verdict in reversed(VERDICTS) if verdict in UNANCHORED],
        figures=figure_tables(summary),
        conditions=condition_tables(summary),
        words=wording,
        counted=counted,
        index=embedded(index),
        lines=embedded(lines),
        packed=Markup(packed),
        details=details,
        in_full=in_full_count,
    )


def _about(tasks: Iterable[str]) -> dict[str, str]:
    """What each task does. One from a package that is not installed here goes without."""
    about = {}
    for task in tasks:
        with suppress(FetchproofError):
            about[task] = find_task(task).summary
    return about


def _row(entrant: Entrant, unit: Unit, half: Observation) -> list[Json]:
    spec = half.trial.spec
    result = "unanchored" if half.unanchored else half.result or "spoiled"
    place = [entrant.name, unit.site.task, unit.style, spec.setting.twin, spec.setting.size, spec.index, unit.site.seed]
    folder = place_of(half.trial, scored=half.result is not None)
    marks = [name for name in ("silent_errors", "needless_warnings") if half.figures[name, "True"]]
    return [half.address, *place, result, marks, half.flaws, f"{half.run}/{folder}" if half.run else folder]


def _details(trials: list[tuple[Entrant, Unit, Observation]], bodies: Bodies, budget: int) -> tuple[list[Markup], int]:
    """The budget goes round the cells, first to an example of each kind of result, and then to the faults."""
    seen: Counter[object] = Counter()
    turns = []
    for number, (entrant, unit, half) in enumerate(trials):
        kind = (entrant.name, unit.site.task, unit.style, half.trial.spec.setting.twin, half.result, unit.unanchored)
        seen[kind] += 1
        turns.append((seen[kind] > 1, half.result == "passed", seen[kind], not half.unanchored, number))
    details, in_full_count, left = [Markup()] * len(trials), 0, budget
    room = _BODIES * budget
    for turn, (*_, number) in enumerate(sorted(turns)):
        # Past half of the room for bodies, a trial gets only its share, so that a few long ones cannot take it all.
        half, up_to = trials[number][2], max(room / 2, bodies.size + (room - bodies.size) / (len(trials) - turn))
        details[number] = embedded(in_full(half, bodies, up_to) if left > 0 else in_brief(half))
        in_full_count += left > 0
        left -= len(details[number])
    return details, in_full_count
