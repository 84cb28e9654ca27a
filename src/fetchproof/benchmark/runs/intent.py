"""What the user asks for, held against what the run folder already is."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from fetchproof.benchmark.runs.differences import edited_files, plan_differences, setup_differences
from fetchproof.benchmark.runs.folder import MANIFEST, RunFolder
from fetchproof.benchmark.runs.plan_file import draft_of, read_plan
from fetchproof.benchmark.runs.planning import Choices, make_plan
from fetchproof.benchmark.runs.redaction import RedactingSubject
from fetchproof.benchmark.runs.secrets import stored_plan
from fetchproof.errors import FetchproofError
from fetchproof.formats.manifest import SINCE_REPEATED, Manifest, Setup
from fetchproof.formats.plan import Plan


@dataclass(frozen=True)
class Intent:
    plan: Plan
    """With its seed, and with any secret that the user wrote into it."""
    source: Path
    """The folder that the plan came from."""
    resumes: Manifest | None
    repeats: Manifest | None
    """The manifest that was given as the plan."""


def read_intent(plan_file: Path | None, choices: Choices, out: Path | None) -> Intent:
    resumes = RunFolder(out).manifest() if out and (out / MANIFEST).exists() else None
    draft, repeats = read_plan(plan_file) if plan_file else ({}, None)
    if resumes and not (plan_file or choices.get("subjects") or choices.get("command")):
        draft = draft_of(resumes.plan)
        draft["budget"] = None
    plan = make_plan(draft, choices)
    plan = replace(plan, seed=plan.seed or (resumes.plan.seed if resumes else secrets.token_hex(8)))
    if resumes and out:
        if differences := plan_differences(resumes.plan, stored_plan(plan)).grave:
            raise FetchproofError(
                f"{out} holds a run of a different plan: {'; '.join(differences)}. "
                "Repeat the first command to resume it, or choose another --out"
            )
        # A budget that is left out must not lift the one in force.
        starts = RunFolder(out).history().starts
        plan = replace(plan, budget=plan.budget or (starts[-1].budget if starts else resumes.plan.budget))
    return Intent(plan, plan_file.parent if plan_file else Path(), resumes, repeats)


def changes_on_record(intent: Intent, setup: Setup) -> list[str]:
    """What goes on record. Raises where the new trials could not be pooled with the stored ones."""
    if intent.resumes:
        grave, slight = setup_differences(intent.resumes, setup)
        if grave:
            raise FetchproofError(
                f"cannot resume, since the run would mix two set-ups: {'; '.join(grave)}. "
                "Go back to what its manifest.json names, or choose another --out"
            )
        return slight + plan_differences(intent.resumes.plan, stored_plan(intent.plan)).slight
    if intent.repeats:
        return [SINCE_REPEATED + change for change in setup_differences(intent.repeats, setup).grave]
    return []


def check_nothing_new_is_asked(intent: Intent, folder: RunFolder) -> None:
    """No trial will run, so a success would pass old results off as those of a new sandbox, mount or scraper."""
    assert intent.resumes
    plan, had = intent.plan, intent.resumes.isolation.mode
    if plan.sandbox not in ("auto", had):
        raise FetchproofError(f"{folder.path} holds a finished run whose sandbox was {had}; choose another --out")
    for spec, was in zip(plan.subjects, intent.resumes.subjects, strict=True):
        edited = []
        # A run may be looked at where its subjects cannot be had.
        with suppress(FetchproofError):
            edited = edited_files(was, RedactingSubject.make(spec).hash_files(plan.mounts)) if was.files else []
        if edited:
            raise FetchproofError(f"{folder.path} holds a finished run: {edited[0]}. Choose another --out")
    on_record = {change for start in folder.history().starts for change in start.changes}
    for change in plan_differences(intent.resumes.plan, replace(intent.resumes.plan, mounts=plan.mounts)).slight:
        if plan.mounts and change not in on_record:
            raise FetchproofError(
                f"{folder.path} holds a finished run, and no scored trial is run again: {change}. Choose another --out"
            )
