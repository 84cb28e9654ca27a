"""Whether a subject got worse from one run to the next, on these very tasks: on all together, or on any one."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from msgspec.structs import replace

from fetchproof.benchmark.reports.observations import Values, site_means
from fetchproof.benchmark.reports.statistics import (
    ALPHA,
    Block,
    corrected,
    paired_difference,
    split,
    unpaired_difference,
)
from fetchproof.benchmark.reports.study import Entrant, Study
from fetchproof.benchmark.reports.wording import HIGHER_IS_BETTER, TOPICS
from fetchproof.display.wording import listed
from fetchproof.errors import FetchproofError
from fetchproof.formats.changes import Change, Changes, Tracked

_Row = tuple[Change, list[tuple[Block, ...]]]


def changes_between(old: Study, new: Study) -> Changes:
    pairs = [(was, now) for was in old.entrants for now in new.entrants if was.name == now.name]
    if len(old.entrants) == len(new.entrants) == 1:
        pairs = [(old.entrants[0], new.entrants[0])]
    if not pairs:
        names = (listed(entrant.name for entrant in study.entrants) for study in (old, new))
        raise FetchproofError("the runs share no subject: the old one has {}, and the new one {}".format(*names))
    versions, before = new.runs[0].facts.site_versions, old.runs[0].facts.site_versions
    tasks = [task for task, version in versions.items() if before.get(task) == version]
    rows = [
        row
        for was, now in pairs
        for measure in TOPICS
        for row in rows_of(now.name, measure, _values(was, measure, tasks), _values(now, measure, tasks))
    ]
    if lost := [now.name for _, now in pairs if all(change.subject != now.name for change, _ in rows)]:
        raise FetchproofError(
            f"{listed(lost)} has no scored trial of the same task, version, style and size in both runs"
        )
    changes = judged(rows)
    notes = [note for was, now in pairs for note in _notes(was, now)]
    compared = {name for change in changes for name in (change.task, change.subject)} | {was.name for was, _ in pairs}
    everything = [*before, *versions, *(entrant.name for entrant in old.entrants + new.entrants)]
    if left_out := [name for name in dict.fromkeys(everything) if name not in compared]:
        notes.append(f"Left out, since not both runs have results of the same version: {listed(left_out)}.")
    return Changes(
        ok=not any(change.regression for change in changes), changes=changes, notes=tuple(dict.fromkeys(notes))
    )


def judged(rows: list[_Row]) -> tuple[Change, ...]:
    """All rows are one family of tests, so that a run in which nothing changed fails at most once in twenty."""
    chances = corrected([test for _, tests in rows for test in tests])
    lowest = (float(f"{min(chances[test] for test in tests):.6g}") for _, tests in rows)
    return tuple(replace(change, p=p, regression=p <= ALPHA) for (change, _), p in zip(rows, lowest, strict=True))


def _values(entrant: Entrant, measure: Tracked, tasks: list[str]) -> Values:
    units = entrant.measured(measure)
    return {key: unit.value(measure) or 0 for key, unit in units.items() if unit.site.task in tasks}


def rows_of(subject: str, measure: Tracked, old: Values, new: Values) -> Iterator[_Row]:
    """For all tasks together, and for each. Only what both runs asked counts: the same sites, if they share any."""
    paired = bool(old.keys() & new.keys())
    questions = {key: (key[0] if paired else key[0]._replace(seed=""), key[1]) for key in old | new}
    shared = {questions[key] for key in old} & {questions[key] for key in new}
    tasks = dict.fromkeys(key[0].task for key in new if questions[key] in shared)
    for task in (None, *tasks) if tasks else ():
        sides = [
            {key: value for key, value in side.items() if questions[key] in shared and task in (None, key[0].task)}
            for side in (old, new)
        ]
        was, now = (site_means(side).values() for side in sides)
        pairs = (zip(one, other, strict=True) for one, other in zip(was, now, strict=True))
        by_site = (after - before for task_pairs in pairs for before, after in task_pairs)
        rates = [round(fmean(map(fmean, side)), 6) for side in (was, now)]
        difference = paired_difference(list(by_site)) if paired else unpaired_difference(was, now)
        change = Change(
            subject=subject, measure=measure, task=task, paired="site" if paired else "task",
            old=rates[0], new=rates[1], difference=difference, p=1, regression=False,
        )  # fmt: skip
        yield change, _tests(subject, sides, -1 if measure in HIGHER_IS_BETTER else 1)


def _tests(subject: str, sides: list[Values], sign: int) -> list[tuple[Block, ...]]:
    """Blocks of a task need the fewest trials; blocks of a site are not misled where some sites always fail."""
    tests: dict[object, dict[str, tuple[list[float], list[float]]]] = defaultdict(lambda: defaultdict(lambda: ([], [])))
    for side, values in enumerate(sides):
        for (site, style), value in values.items():
            for seed in ("", site.seed):
                name = f"{subject} {site.task} {style} {site.size} {seed}"
                tests[style, site.size, bool(seed)][name][side].append(sign * value)
    return [tuple(filter(None, (split(name, *own) for name, own in blocks.items()))) for blocks in tests.values()]


def _notes(was: Entrant, now: Entrant) -> Iterator[str]:
    if differs := was.differences(now):
        yield f"{now.label} differs from the old run's {was.name} in: {listed(differs)}."
    if others := [name for name in was.differing_conditions(now) if name not in ("seeds", "tasks")]:
        yield f"The runs differ in {listed(others)}, which can cause a change too."
    for side, entrant in (("old", was), ("new", now)):
        if lost := sum(not unit.counts for unit in entrant.units):
            yield f"In the {side} run, {lost} of {len(entrant.units)} trials of {entrant.name} are spoiled or missing."
