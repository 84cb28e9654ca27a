"""Reads a run folder."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from fetchproof.benchmark.runs.schedule import planned_trials
from fetchproof.errors import FetchproofError
from fetchproof.formats.hits import Hits
from fetchproof.formats.manifest import History, Manifest
from fetchproof.formats.plan import MAX_TRIALS
from fetchproof.formats.score import Score
from fetchproof.formats.seal import Seal
from fetchproof.formats.storage import MAX_RECORD_BYTES, Json, load
from fetchproof.formats.trial import Trial
from fetchproof.text import read_bytes

MANIFEST, HISTORY, SEAL = "manifest.json", "history.json", "seal.json"
TRIALS, SPOILED = "trials", "spoiled"
PROMPT, ANSWER, HITS, TRANSCRIPT = "prompt.txt", "answer.txt", "hits.json", "transcript.json"
TRIAL, SCORE = "trial.json", "score.json"


def check_outside_seal(out: Path) -> None:
    for path in (out.resolve(), *out.resolve().parents):
        if path.name in (MANIFEST, HISTORY, SEAL, TRIALS, SPOILED) and (path.parent / MANIFEST).exists():
            raise FetchproofError(f"{out} lies among a run's sealed files; give another --out")


def place_of(trial: Trial, *, scored: bool) -> str:
    return f"{TRIALS}/{trial.id}" if scored else f"{SPOILED}/{trial.id}/{trial.spec.attempt}"


def next_numbered(parent: Path) -> Path:
    return next(path for number in count(1) if not (path := parent / str(number)).exists())


@dataclass(frozen=True)
class StoredTrial:
    """One attempt on disk. Its larger files are read when they are asked for."""

    folder: Path
    trial: Trial
    score: Score | None
    """None where the set-up spoiled the attempt."""

    def hits(self) -> Hits:
        return load(self.folder / HITS, Hits, "hits file")

    def transcript(self) -> Json:
        return load(self.folder / TRANSCRIPT, dict[str, Json], "transcript")

    def prompt(self) -> str:
        return self._text(PROMPT, "prompt")

    def reply(self) -> str:
        """Exactly the text that was scored."""
        return self._text(ANSWER, "reply")

    def _text(self, name: str, what: str) -> str:
        return read_bytes(self.folder / name, what, MAX_RECORD_BYTES).decode(errors="replace")


class RunFolder:
    """Scored trials lie in `trials/ID`, and spoiled attempts in `spoiled/ID/ATTEMPT`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def manifest(self) -> Manifest:
        path = self.path / MANIFEST
        if not path.is_file():
            raise FetchproofError(
                f"{self.path} is not a run folder: it has no {MANIFEST}. Name the --out of a `fetchproof run`"
            )
        manifest = load(path, Manifest, "manifest")
        names = [subject.name for subject in manifest.plan.subjects]
        described = [info.name for info in manifest.subjects]
        if not names or names != described or set(manifest.plan.tasks) != set(manifest.tasks):
            raise FetchproofError(f"{path} is not a valid manifest: its subjects or tasks are not those of its plan")
        if manifest.plan.trials > MAX_TRIALS:
            raise FetchproofError(f"{path} is not a valid manifest: it plans over {MAX_TRIALS:,} trials")
        return manifest

    def history(self) -> History:
        path = self.path / HISTORY
        return load(path, History, "history") if path.exists() else History()

    def seal(self) -> Seal | None:
        """None until the run is finished."""
        path = self.path / SEAL
        return load(path, Seal, "seal") if path.exists() else None

    def trials(self) -> Iterator[StoredTrial]:
        """Each planned trial that has a result, in the plan's order."""
        return filter(None, (self.trial(planned.id) for planned in planned_trials(self.manifest())))

    def trial(self, trial_id: str) -> StoredTrial | None:
        """Its scored attempt, or else its last spoiled one, or else None. A damaged file raises."""
        return self.scored(trial_id) or next(reversed(self.spoiled(trial_id)), None)

    def scored(self, trial_id: str) -> StoredTrial | None:
        folder = self.path.joinpath(TRIALS, trial_id)
        score = folder / SCORE
        if not score.exists():
            return None
        return StoredTrial(folder, load(folder / TRIAL, Trial, "trial record"), load(score, Score, "score"))

    def spoiled(self, trial_id: str) -> list[StoredTrial]:
        """The attempts that the set-up spoiled, oldest first."""
        parent = self.path / SPOILED / trial_id
        folders = [parent / name for name in sorted(filter(str.isdecimal, _names_in(parent)), key=int)]
        return [StoredTrial(folder, load(folder / TRIAL, Trial, "trial record"), None) for folder in folders]

    def ids(self, place: str) -> list[str]:
        """The folders in `trials` or in `spoiled`, planned or not."""
        return sorted(name for name in _names_in(self.path / place) if not name.startswith("."))


def _names_in(folder: Path) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return [entry.name for entry in entries if entry.is_dir()]
    except (FileNotFoundError, NotADirectoryError):
        return []
