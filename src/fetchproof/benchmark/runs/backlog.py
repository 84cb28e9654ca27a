"""Finds what is left to do in a run folder."""

import os
from dataclasses import dataclass

from fetchproof.benchmark.runs.folder import ANSWER, HITS, PROMPT, SPOILED, TRANSCRIPT, TRIALS, RunFolder, StoredTrial
from fetchproof.benchmark.runs.ledger import Ledger
from fetchproof.benchmark.runs.schedule import Planned, count_trials, planned_trials
from fetchproof.errors import FetchproofError
from fetchproof.formats.manifest import Manifest


@dataclass(frozen=True)
class Backlog:
    pending: list[Planned]
    attempts: dict[str, int]
    """The number of the last spoiled attempt, by trial."""
    redone: list[str]
    """Pending trials that had been stored before."""
    ledger: Ledger


def find_backlog(folder: RunFolder, manifest: Manifest) -> Backlog:
    names, seal = [subject.name for subject in manifest.plan.subjects], folder.seal()
    backlog = Backlog([], {}, [], Ledger(names, count_trials(manifest.plan, manifest.tasks) // len(names)))
    on_disk, spoiled = set(folder.ids(TRIALS)), set(folder.ids(SPOILED))
    sealed = {path.split("/")[1] for path in (seal.files if seal else ()) if path.startswith(f"{TRIALS}/")}
    for planned in planned_trials(manifest):
        for attempt in folder.spoiled(planned.id) if planned.id in spoiled else ():
            backlog.ledger.enter(attempt.trial, scored=False)
            backlog.attempts[planned.id] = int(attempt.folder.name)
        if planned.id in on_disk and (stored := _whole(folder, planned)):
            backlog.ledger.enter(stored.trial, scored=True)
            continue
        backlog.pending.append(planned)
        if planned.id in on_disk or planned.id in sealed:
            backlog.redone.append(planned.id)
    return backlog


def _whole(folder: RunFolder, planned: Planned) -> StoredTrial | None:
    """None for a trial with a file that is gone or empty, as after a power cut or a copy that broke off."""
    try:
        stored = folder.scored(planned.id)
        if not stored or (stored.trial.id, stored.trial.spec.subject.name) != (planned.id, planned.subject):
            return None
        # Only the answer may be empty. Plain strings, since Path would double the time that a long run takes here.
        sizes = [os.path.getsize(f"{stored.folder}/{name}") for name in (ANSWER, PROMPT, HITS, TRANSCRIPT)]  # noqa: PTH202
        return stored if all(sizes[1:]) else None
    except (FetchproofError, FileNotFoundError):
        return None
