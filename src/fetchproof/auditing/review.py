"""Asks any subject to read the write-up and the artifacts, and keeps all that it was told and said."""

import shutil
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from fetchproof.auditing.worksheet import Worksheet
from fetchproof.benchmark.reports import markdown
from fetchproof.benchmark.reports.files import CSV, MARKDOWN, SUMMARY, make_folder
from fetchproof.benchmark.reports.wording import listed, shortened
from fetchproof.benchmark.runs import folder as names
from fetchproof.benchmark.runs.discreet import Discreet
from fetchproof.benchmark.runs.secrets import without_secrets
from fetchproof.benchmark.sandbox.rooms import choose_isolation, open_room
from fetchproof.benchmark.subjects.catalog import parse_subject
from fetchproof.benchmark.subjects.subject import Assignment
from fetchproof.errors import FetchproofError
from fetchproof.formats.audit import Finding, Review
from fetchproof.formats.manifest import Manifest
from fetchproof.formats.plan import Sandbox
from fetchproof.formats.storage import encode, write_whole
from fetchproof.formats.subject import Limits, Outcome, SubjectSpec
from fetchproof.formats.summary import Summary
from fetchproof.formats.trial import Isolation
from fetchproof.replies.claims import read_claim

REVIEWS = "reviews"
_ARTIFACTS = (names.MANIFEST, names.HISTORY, names.SEAL, names.TRIALS, names.SPOILED, SUMMARY, MARKDOWN, CSV)
_FILES = "Your working folder holds writeup.md, and in run/ a copy of the run: see run/trials/*/transcript.json."
_MOST_FINDINGS = 50
_LONGEST_FINDING = 1000


@dataclass(frozen=True)
class Reviewer:
    """A subject that reviews, with the terms that a plan would give it."""

    subject: SubjectSpec
    timeout: float = Limits().timeout
    sandbox: Sandbox = "auto"
    mounts: Sequence[str | Path] = ()


def choose_reviewer(
    name: str | None, line: str | None, base_url: str | None, timeout: float, sandbox: Sandbox, mounts: Sequence[str]
) -> Reviewer | None:
    """From the command line's flags."""
    if line is not None and name not in (None, "command"):
        raise FetchproofError("there is one reviewer: give --reviewer or --command, not both")
    if name is None and line is None:
        if base_url or mounts:
            raise FetchproofError("--base-url and --mount are for a reviewer; name one with --reviewer or --command")
        return None
    return Reviewer(
        replace(parse_subject(name or "command"), command=line, base_url=base_url), timeout, sandbox, mounts
    )


class Reviewing:
    def __init__(self, reviewer: Reviewer, run: Path) -> None:
        """Finds the program, the credential and the sandbox, or raises before anything is audited."""
        if reviewer.subject.kind == "control":
            raise FetchproofError(f"{reviewer.subject.name} is scripted and cannot review; name an agent or a model")
        if not reviewer.timeout > 0:
            raise FetchproofError(f"the reviewer's timeout must be above 0, not {reviewer.timeout:g}")
        self._run, self._limits = run, Limits(timeout=reviewer.timeout)
        self._subject = Discreet.make(reviewer.subject)
        self._info = self._subject.describe(self._limits)
        launches = self._subject.launches_program
        self._isolation = (
            choose_isolation(reviewer.sandbox, reviewer.mounts, [run]) if launches else Isolation(mode="none")
        )

    async def review(self, writeup: str, manifest: Manifest, summary: Summary, sheet: Worksheet) -> Review:
        launches = self._subject.launches_program
        template = (files(__package__) / "review_prompt.md").read_text("utf-8")
        prompt = template.format(files=_FILES if launches else "", report=markdown.render(summary), writeup=writeup)
        async with open_room(self._isolation, "review.example", _serve_nothing) as room:
            if launches:
                (room.folder / "writeup.md").write_text(writeup, "utf-8")
                shutil.copytree(self._run, room.folder / "run", ignore=self._left_out)
            outcome = await self._subject.run(Assignment(prompt, room, self._limits))
        folder = next(path for number in count(1) if not (path := self._run / REVIEWS / str(number)).exists())
        review = Review(
            reviewer=self._info,
            folder=f"{REVIEWS}/{folder.name}",
            isolation=self._isolation.mode if launches else "no program launched",
            ending=outcome.ending,
            usage=outcome.usage,
            also_subjects=self._same_as(outcome, manifest, summary),
        )
        make_folder(folder)
        kept = {names.PROMPT: prompt.encode(), names.ANSWER: outcome.reply.encode(errors="replace")}
        kept |= {names.TRANSCRIPT: encode(outcome.transcript), "review.json": encode(review)}
        for name, data in kept.items():
            write_whole(folder / name, data)
        _note(review, outcome, sheet)
        return review

    def _left_out(self, folder: str, entries: list[str]) -> list[str]:
        """A link in a stranger's run could lead to any file of this machine."""
        is_top = Path(folder) == self._run
        paths = (Path(folder, name) for name in entries)
        return [
            path.name
            for path in paths
            if (is_top and path.name not in _ARTIFACTS) or path.is_symlink() or not (path.is_file() or path.is_dir())
        ]

    def _same_as(self, outcome: Outcome, manifest: Manifest, summary: Summary) -> tuple[str, ...]:
        own = without_secrets(self._subject.spec)
        models = {own.variant, *(outcome.usage.models or ())} - {None}

        def is_same(spec: SubjectSpec) -> bool:
            if "command" in (spec.kind, own.kind):
                return spec.command == own.command
            same_agent = spec.kind == own.kind != "model"
            return same_agent or bool(models & {spec.variant, *(summary.subject(spec.name).models or ())})

        return tuple(spec.name for spec in manifest.plan.subjects if is_same(spec))


async def _serve_nothing(listener: socket.socket) -> None:
    listener.close()


def _note(review: Review, outcome: Outcome, sheet: Worksheet) -> None:
    name = review.reviewer.name
    if review.also_subjects:
        sheet.note("review", f"The reviewer, {name}, is also a subject of this run: {listed(review.also_subjects)}.")
    claim = read_claim(outcome.reply, ["findings"]).value
    findings = claim.get("findings") if isinstance(claim, dict) else claim
    if outcome.ending != "finished" or not isinstance(findings, list):
        why = outcome.detail or shortened(outcome.reply.strip(), 300) or "its reply is empty"
        sheet.note("review", f"The reviewer, {name}, gave no list of findings.", why, f"see {review.folder}")
        sheet.unchecked.append("One-sided omissions and framing: the review did not come about.")
        return
    for finding in findings[:_MOST_FINDINGS]:
        parts = finding if isinstance(finding, dict) else {"text": finding}
        text = shortened(str(parts.get("text") or finding), _LONGEST_FINDING)
        evidence = [str(parts["evidence"])] if parts.get("evidence") else []
        sheet.add(Finding(check="review", blocking=False, text=text, by="model"), *evidence)
    sheet.checked.append(f"{name} read the write-up, and listed {len(findings)} findings.")
