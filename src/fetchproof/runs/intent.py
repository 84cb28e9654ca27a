"""What the user asks for, held against what the run folder already is."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from fetchproof.errors import FetchproofError
from fetchproof.records.manifest import Manifest
from fetchproof.records.plan import Plan
from fetchproof.runs.differences import plan_differences
from fetchproof.runs.folder import MANIFEST, RunFolder
from fetchproof.runs.plan_file import draft_of, read_plan
from fetchproof.runs.planning import Choices, make_plan
from fetchproof.runs.secrets import stored_plan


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
