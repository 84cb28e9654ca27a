"""Where each subject falls short: its faults, gathered by task and by the role of the field."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fetchproof.benchmark.reports.observations import Flaw, Observation, Unit
from fetchproof.benchmark.reports.study import Entrant, Study
from fetchproof.formats.score import UNANCHORED, Verdict
from fetchproof.formats.summary import Cell, Example, Fault, Share, Summary

FIELDS_SHOWN = 3
"""For each subject and task. `summary.json` holds them all."""


class WeakSpot(NamedTuple):
    """A task on which a subject fell short, with its gravest faults there."""

    cell: Cell
    faults: Sequence[Fault]
    more: int


def faults_of(study: Study) -> tuple[Fault, ...]:
    return tuple(fault for entrant in study.entrants for fault in sorted(_faults(entrant), key=_gravity))


def weak_spots(summary: Summary, subject: str) -> list[WeakSpot]:
    """The highest unanchored rate comes first, and then the lowest pass rate."""
    spots = []
    for cell in summary.cells_of(subject):
        faults = [fault for fault in summary.faults if (fault.subject, fault.task) == (subject, cell.task)]
        if faults or cell.passed.k < cell.trials:
            spots.append(WeakSpot(cell, faults[:FIELDS_SHOWN], len(faults[FIELDS_SHOWN:])))
    return sorted(spots, key=lambda spot: (-(spot.cell.unanchored.value or 0), spot.cell.passed.value or 0))


def _faults(entrant: Entrant) -> Iterator[Fault]:
    asked: Counter[tuple[str, str]] = Counter()
    found: dict[tuple[str, str, Verdict], list[tuple[Unit, Observation, Flaw]]] = defaultdict(list)
    for unit in entrant.units:
        if unit.counts:
            asked.update({(unit.site.task, role) for half in unit.halves for role in half.asked})
        for half in unit.scored:
            for flaw in half.flaws:
                found[unit.site.task, flaw.role, flaw.verdict].append((unit, half, flaw))
    for (task, role, verdict), cases in found.items():
        _, half, first = cases[0]
        having = len({unit for unit, _, _ in cases if unit.counts})
        yield Fault(
            subject=entrant.name,
            task=task,
            field=first.field,
            role=role,
            names=tuple(dict.fromkeys(flaw.field.removesuffix("/*").rpartition("/")[2] for _, _, flaw in cases)),
            verdict=verdict,
            trials=Share(having, asked[task, role]),
            values=sum(flaw.values for _, _, flaw in cases),
            example=Example(trial=half.address, claimed=first.claimed, expected=first.expected),
        )


def _gravity(fault: Fault) -> tuple[bool, int, int]:
    return fault.verdict not in UNANCHORED, -fault.trials.k, -fault.values
