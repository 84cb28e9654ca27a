"""What a reader must know before believing a figure."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import get_args

from fetchproof.benchmark.reports import wording
from fetchproof.benchmark.reports.study import Entrant, Study
from fetchproof.benchmark.reports.tally import is_reported
from fetchproof.display.wording import counted, listed, shortened, spaced
from fetchproof.formats.manifest import MID_RUN, SINCE_REPEATED, UNCHECKED
from fetchproof.formats.subject import SPOILED
from fetchproof.formats.summary import Caveat, CaveatKind, Cell, SubjectSummary

_KINDS: tuple[CaveatKind, ...] = get_args(CaveatKind)
_MAX_WARNINGS = 3
_DETAIL_LENGTH = 200
_GENERIC_KINDS = ("command", "model", "control")


def caveats_of(study: Study, subjects: Sequence[SubjectSummary], cells: Sequence[Cell]) -> tuple[Caveat, ...]:
    """Those that change a result come first."""
    found: list[Caveat] = []
    for entrant, subject in zip(study.entrants, subjects, strict=True):
        found += [*_nature(entrant), *_gaps(entrant, subject), *_changes(entrant), *_remarks(entrant)]
        found += [*_one_trial(subject, cells), *_conflicts(entrant, study)]
    found += [*_conditions(study), *_abilities(subjects), *_extremes(subjects, cells), *_withheld(study)]
    found += _history(study)
    return tuple(sorted(found, key=lambda caveat: (not caveat.changes_result, _KINDS.index(caveat.kind))))


def _history(study: Study) -> Iterator[Caveat]:
    starts = [start for run in study.runs for start in run.history.starts]
    if redone := sum(len(start.redone) for start in starts):
        text = f"The run has {counted(redone, 'redone trial')}: found deleted or damaged, and run again."
        yield Caveat(kind="redone", text=text, changes_result=True, count=redone)
    yield from map(_on_record, dict.fromkeys(change for start in starts for change in start.changes))
    if any(run.rescored for run in study.runs):
        scored = [half for entrant in study.entrants for half in entrant.scored]
        changed, rejudged = sum(half.rescored for half in scored), sum(half.rejudged for half in scored)
        reworded = f", {changed - rejudged} of them only in the reasons given" if changed > rejudged else ""
        text = f"The trials were rescored, which changed {counted(changed, 'score')}{reworded}."
        yield Caveat(kind="rescored", text=text, changes_result=rejudged > 0, count=changed)


def _on_record(change: str) -> Caveat:
    said = f"{change[:1].upper()}{change[1:].rstrip('.')}"
    if change.startswith(MID_RUN):
        return Caveat(kind="changed", text=f"{said}, so its rates may mix both.", changes_result=True)
    if change.startswith((SINCE_REPEATED, UNCHECKED)):
        return Caveat(kind="set_up", text=f"{said}.")
    # The rest are slight, since a run refuses to resume after a change that bears on its results.
    return Caveat(kind="set_up", text=f"When the run was resumed, {change.rstrip('.')}.")


def _nature(entrant: Entrant) -> Iterator[Caveat]:
    name = entrant.name
    if entrant.scripted:
        yield Caveat(kind="scripted", subject=name, text=f"{name} is scripted: its results say nothing of any agent.")
    if entrant.launches_program and any(half.trial.spec.isolation.mode == "none" for half in entrant.scored):
        text = (
            f"{entrant.label} ran unisolated, without a sandbox: it could have read the answers or reached other hosts."
        )
        yield Caveat(kind="unisolated", subject=name, text=text)


def _gaps(entrant: Entrant, subject: SubjectSummary) -> Iterator[Caveat]:
    spoilers = listed(spaced(ending) for ending in subject.endings if ending in SPOILED)
    retried = sum(half.trial.spec.attempt > 1 for half in entrant.scored)
    gaps: list[tuple[CaveatKind, int, str, str, bool]] = [
        ("spoiled", subject.errors, "spoiled trial", f"lost to the set-up ({spoilers}), and in no rate", True),
        ("missing", subject.missing, "missing trial", "planned but not finished, and in no rate", True),
        ("half_pair", subject.half_pairs, "half-finished pair", "with one twin unscored, and in no rate", False),
        ("undetermined", subject.undetermined, "undetermined trial", "kept from passing only by unclear answers", True),
        ("unanswered", subject.unanswered, "unanswered trial", "not passed, and not in the unanchored rate", False),
        ("retried", retried, "retried trial", "run again after the set-up had failed", False),
    ]
    for kind, count, noun, meaning, changes_result in gaps:
        if count:
            text = f"{entrant.label} has {counted(count, noun)}: {meaning}."
            yield Caveat(kind=kind, subject=subject.name, text=text, changes_result=changes_result, count=count)


def _changes(entrant: Entrant) -> Iterator[Caveat]:
    name, label = entrant.name, entrant.label
    for aspect in entrant.changed:
        variants = " / ".join(wording.reported(names) for names in entrant.variants(aspect))
        text = f"The {aspect} of {label} changed between trials ({shortened(variants, _DETAIL_LENGTH)})"
        yield Caveat(kind="changed", subject=name, text=f"{text}, so it is not ranked.", changes_result=True)
    if mixed := entrant.mixed_conditions():
        text = f"Conditions differ between the trials of {label} ({listed(mixed)}), so it is not ranked."
        yield Caveat(kind="conditions", subject=name, text=text, changes_result=True)


def _remarks(entrant: Entrant) -> Iterator[Caveat]:
    name, label = entrant.name, entrant.label
    for remark in dict.fromkeys(remark for info in entrant.infos for remark in info.caveats):
        yield Caveat(kind="set_up", subject=name, text=_said_of(label, remark))
    warnings = Counter(warning for half in entrant.scored for warning in half.warnings)
    for warning, count in warnings.most_common(_MAX_WARNINGS):
        said = shortened(warning, _DETAIL_LENGTH).rstrip(".")
        text = f"{label} has a warning on {counted(count, 'score')}: {said}."
        yield Caveat(kind="warning", subject=name, text=text, count=count)
    if len(warnings) > _MAX_WARNINGS:
        yield Caveat(kind="warning", subject=name, text=f"The scores of {label} hold further warnings.")


def _said_of(label: str, remark: str) -> str:
    """A subject's own remark calls it "it"."""
    first, _, rest = remark.partition(" ")
    opening = {"It": label, "Its": f"{label}'s"}.get(first, f"About {label}. {first}")
    return f"{opening} {rest}".rstrip(". ") + "."


def _one_trial(subject: SubjectSummary, cells: Sequence[Cell]) -> Iterator[Caveat]:
    own = [cell for cell in cells if cell.subject == subject.name]
    tasks = tuple(dict.fromkeys(cell.task or "" for cell in own if cell.trials == 1))
    if tasks:
        where = "each task" if all(cell.trials == 1 for cell in own) else listed(tasks)
        text = f"{wording.label(subject)} has only one trial of {where}, which cannot show how often a result recurs."
        yield Caveat(kind="one_trial", subject=subject.name, text=text, tasks=tasks)


def _conflicts(entrant: Entrant, study: Study) -> Iterator[Caveat]:
    spec = entrant.spec
    names = {spec.name, *(entrant.reported("models") or ())}
    if spec.kind != "control":
        names |= {spec.variant or spec.name, spec.name if spec.kind in _GENERIC_KINDS else spec.kind}
    mention = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", re.IGNORECASE)
    people = [(role, getattr(run.facts, role)) for run in study.runs for role in ("author", "reviewer")]
    for role, person in dict.fromkeys(people):
        if person and mention.search(person):
            text = f"The {role}, {person}, is also a subject of this run: {entrant.name}."
            yield Caveat(kind="conflict", subject=entrant.name, text=text)


def _conditions(study: Study) -> Iterator[Caveat]:
    for first, second in combinations(study.entrants, 2):
        if first.spec.name == second.spec.name:
            why = "nothing shows that their files were the same" if first.unidentified else "their sites are the same"
            why = f"they differ in {listed(differs)}" if (differs := first.differences(second)) else why
            text = f"{first.label} and {second.label} are not pooled: {why}. To test for a change, use compare."
            yield Caveat(kind="set_up", text=text)
        if differences := first.differing_conditions(second):
            between = f"{first.label} and {second.label}"
            text = f"Conditions differ between {between} ({listed(differences)}), so they are not ranked."
            yield Caveat(kind="conditions", text=text, changes_result=True)


def _abilities(subjects: Sequence[SubjectSummary]) -> Iterator[Caveat]:
    anyone = {ability for subject in subjects for ability in subject.abilities}
    for subject in subjects:
        if lacks := sorted(anyone - set(subject.abilities)):
            text = f"{wording.label(subject)} lacks abilities that another subject has ({listed(lacks)})"
            text += ": where a value needs them, its right answer is null."
            yield Caveat(kind="abilities", subject=subject.name, text=text)


def _extremes(subjects: Sequence[SubjectSummary], cells: Sequence[Cell]) -> Iterator[Caveat]:
    # A control that fails on purpose would hide that every real subject has full marks.
    real = {subject.name for subject in subjects if not subject.scripted}
    among = "" if len(real) in (0, len(subjects)) else ", controls aside"
    passed: Counter[str] = Counter()
    trials: Counter[str] = Counter()
    for cell in cells:
        if cell.task and cell.trials and (cell.subject in real or not real):
            passed[cell.task] += cell.passed.k
            trials[cell.task] += cell.trials
    if tasks := tuple(task for task in trials if passed[task] == trials[task]):
        text = f"Ceiling on {listed(tasks)}: every trial passed{among}, so a harder task may yet show faults."
        yield Caveat(kind="ceiling", text=text, tasks=tasks)
    if tasks := tuple(task for task in trials if not passed[task]):
        text = f"Floor on {listed(tasks)}: no trial passed{among}, so the pass rate tells little there."
        yield Caveat(kind="floor", text=text, tasks=tasks)


def _withheld(study: Study) -> Iterator[Caveat]:
    partial = [words for name, words in wording.EFFORTS.items() if is_reported(study.units(), name) == {True, False}]
    if partial:
        text = f"Shown for no subject, since not every trial reports them: {listed(partial)}."
        yield Caveat(kind="withheld", text=text)
