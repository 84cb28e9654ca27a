"""The run as a whole: its seal, its plan and its scorer."""

from datetime import datetime
from hashlib import sha256
from pathlib import Path

from fetchproof.auditing.attempts import AttemptChecker
from fetchproof.auditing.worksheet import Worksheet
from fetchproof.benchmark.runs.folder import HISTORY, MANIFEST, SEAL, SPOILED, TRIALS, RunFolder
from fetchproof.benchmark.runs.schedule import Planned, count_trials, planned_trials
from fetchproof.benchmark.runs.seal import check_seal
from fetchproof.benchmark.server import adversarial
from fetchproof.errors import FetchproofError
from fetchproof.formats.manifest import History, Manifest
from fetchproof.formats.seal import Seal

UNREADABLE = "A file of the run cannot be read."
_MOST_MISSING = 100_000
_BREAKS = {
    "changed": "A file differs from the seal.",
    "missing": "A sealed file is missing.",
    "added": "A file was added among the sealed ones.",
}


def require_run(path: Path) -> None:
    """A run that has lost its manifest is still a run, and is rejected. Any other folder is unusable input."""
    if not path.is_dir():
        what = "is not a folder" if path.exists() else "does not exist"
        raise FetchproofError(f"{path} {what}. Name the --out of a `fetchproof run`")
    if sum((path / name).exists() for name in (MANIFEST, HISTORY, SEAL, TRIALS)) < 2:
        RunFolder(path).manifest()


def check_files(folder: RunFolder, sheet: Worksheet) -> str | None:
    """Returns the digest that the seal states."""
    try:
        seal = folder.seal()
        breaks = check_seal(folder.path, seal) if seal else []
    except (FetchproofError, OSError) as error:
        sheet.block("seal", UNREADABLE, str(error))
        return None
    if seal is None:
        sheet.block("seal", "The run has no seal: it is unfinished, or the seal was deleted.", f"{SEAL} is missing")
        return None
    for path, how in breaks:
        if how == "changed" and _only_line_ends_differ(folder.path, path, seal):
            sheet.note("seal", "Line ends were converted, as git can do; otherwise the file matches the seal.", path)
        else:
            sheet.block("seal", _BREAKS[how], path)
    sheet.checked.append(f"{len(seal.files):,} files were checked against the seal.")
    return seal.digest


def _only_line_ends_differ(run: Path, path: str, seal: Seal) -> bool:
    if path == SEAL:
        return False
    digest = sha256()
    with (run / path).open("rb") as file:
        for line in file:
            digest.update(line.replace(b"\r\n", b"\n"))
    return digest.hexdigest() == seal.files[path]


def check_trials(folder: RunFolder, sheet: Worksheet) -> Manifest | None:
    """Returns the manifest, unless it is unusable."""
    try:
        manifest = folder.manifest()
        created = datetime.fromisoformat(manifest.created).timestamp()
    except (FetchproofError, ValueError) as error:
        sheet.block("plan", "The manifest is missing or cannot be read.", str(error))
        return None
    unplanned = {place: set(folder.ids(place)) for place in (TRIALS, SPOILED)}
    expected = count_trials(manifest.plan, manifest.tasks)
    if expected > sum(map(len, unplanned.values())) + _MOST_MISSING:
        sheet.block("plan", "Nearly all of the planned trials are missing.", f"{expected:,} are planned")
        return None
    history = _history(folder, expected, sheet)
    checker = AttemptChecker(manifest, created, any(start.workers for start in history.starts), sheet)
    for planned in planned_trials(manifest):
        _check_trial(folder, planned, checker, sheet)
        for ids in unplanned.values():
            ids.discard(planned.id)
    for place, ids in unplanned.items():
        for name in sorted(ids):
            sheet.block("plan", "A trial is stored that the manifest does not plan.", f"{place}/{name}")
    sheet.checked.append(f"{expected:,} planned trials were looked for, each twin on its own.")
    checker.conclude()
    return manifest


def _history(folder: RunFolder, expected: int, sheet: Worksheet) -> History:
    try:
        history = folder.history()
    except FetchproofError as error:
        sheet.block("seal", UNREADABLE, str(error))
        return History()
    if not history.starts:
        sheet.block("plan", "The run has no record of having been started.", f"{HISTORY} is missing or empty")
    elif (began := history.starts[0].pending) != expected:
        evidence = f"the run began with {began:,} trials to do, and the manifest plans {expected:,}"
        sheet.block("plan", "The plan is not the one that the run began with.", evidence)
    return history


def _check_trial(folder: RunFolder, planned: Planned, checker: AttemptChecker, sheet: Worksheet) -> None:
    try:
        attempts = [*folder.spoiled(planned.id), *filter(None, [folder.scored(planned.id)])]
        if not attempts:
            sheet.block("plan", "A planned trial is missing, or has no score.", f"{TRIALS}/{planned.id}")
        elif [attempt.trial.spec.attempt for attempt in attempts] != list(range(1, len(attempts) + 1)):
            sheet.block("plan", "An earlier attempt at a trial is missing.", planned.id)
        for attempt in attempts:
            checker.check(planned, attempt)
    except (FetchproofError, OSError) as error:
        sheet.block("seal", UNREADABLE, str(error))


def check_scorer(sheet: Worksheet) -> None:
    for failure in adversarial.failures():
        sheet.block("scorer", "The installed scorer fails its own adversarial cases.", failure)
    sheet.checked.append(f"The scorer was tried on its {len(adversarial.CASES)} adversarial cases.")
