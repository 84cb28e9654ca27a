"""From run folders to the Summary. Nothing here writes, or reads a clock."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial

from msgspec.structs import asdict

from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.caveats import caveats_of
from fetchproof.benchmark.reports.comparisons import comparisons_of
from fetchproof.benchmark.reports.faults import faults_of
from fetchproof.benchmark.reports.observations import Unit, grouped
from fetchproof.benchmark.reports.study import Entrant, Study
from fetchproof.benchmark.reports.tally import is_reported, tally
from fetchproof.formats.hits import Style
from fetchproof.formats.summary import Cell, SubjectSummary, Summary, Tally

_Place = tuple[str | None, Style | None, int | None]


def summarize_study(study: Study) -> Summary:
    effort = tuple(name for name in wording.EFFORTS if is_reported(study.units(), name) == {True})
    # With one task or one style, several groupings hold the same trials.
    count = cache(partial(tally, effort=effort))
    by_task = _cells(study, count, lambda unit: (unit.site.task, None, None))
    subjects = tuple(_subject(entrant, count(entrant.units), by_task) for entrant in study.entrants)
    cells = _cells(study, count, lambda unit: (unit.site.task, unit.style, unit.site.size))
    plans = [run.manifest.plan for run in study.runs]
    return Summary(
        subjects=subjects,
        tasks=tuple(dict.fromkeys(unit.site.task for unit in study.units())),
        styles=tuple(dict.fromkeys(unit.style for unit in study.units())),
        cells=cells,
        by_task=by_task,
        by_style=_cells(study, count, lambda unit: (None, unit.style, None)),
        comparisons=comparisons_of(study),
        caveats=caveats_of(study, subjects, cells),
        declared=tuple(metric for metric in plans[0].metrics if all(metric in plan.metrics for plan in plans)),
        effort=effort,
        runs=tuple(run.facts for run in study.runs),
        faults=faults_of(study),
    )


def _subject(entrant: Entrant, figures: Tally, by_task: Sequence[Cell]) -> SubjectSummary:
    where = wording.where_in_words([cell for cell in by_task if cell.subject == entrant.name])
    endings = Counter(half.trial.ending for unit in entrant.units for half in unit.halves)
    return SubjectSummary(
        **asdict(figures),
        name=entrant.name,
        kind=entrant.spec.kind,
        scripted=entrant.scripted,
        versions=entrant.reported("version") or (),
        models=entrant.reported("models"),
        tools=entrant.reported("tools"),
        skills=entrant.reported("skills"),
        abilities=entrant.infos[0].abilities,
        command=entrant.spec.command,
        changed=entrant.changed,
        endings=dict(sorted(endings.items())),
        text=f"{wording.result_in_words(entrant.label, figures)} {where}".rstrip(),
    )


def _cells(study: Study, count: Callable[[Sequence[Unit]], Tally], place: Callable[[Unit], _Place]) -> tuple[Cell, ...]:
    return tuple(
        Cell(**asdict(count(tuple(units))), subject=entrant.name, task=task, style=style, size=size)
        for entrant in study.entrants
        for (task, style, size), units in grouped(entrant.units, place).items()
    )
