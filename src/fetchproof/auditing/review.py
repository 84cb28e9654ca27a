"""Runs any subject as the reviewer, and keeps all that it was told and said."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fetchproof.auditing.worksheet import Worksheet
from fetchproof.benchmark.reports.files import make_folder
from fetchproof.benchmark.runs import folder as names
from fetchproof.benchmark.runs.redaction import RedactingSubject
from fetchproof.benchmark.runs.secrets import without_secrets
from fetchproof.benchmark.sandbox.isolation import choose_isolation
from fetchproof.benchmark.sandbox.room import no_site
from fetchproof.benchmark.sandbox.rooms import open_room
from fetchproof.benchmark.subjects.subject import Assignment
from fetchproof.blocking import block_on
from fetchproof.display.wording import listed, shortened
from fetchproof.errors import FetchproofError
from fetchproof.formats.audit import Review
from fetchproof.formats.manifest import Manifest
from fetchproof.formats.plan import Sandbox
from fetchproof.formats.storage import Json, encode, write_whole
from fetchproof.formats.subject import Limits, Outcome, SubjectSpec
from fetchproof.formats.summary import Summary
from fetchproof.formats.trial import Isolation
from fetchproof.replies.claims import read_claim

REVIEWS = "reviews"
_LONGEST_REPLY_SHOWN = 300


@dataclass(frozen=True)
class Reviewer:
    """A subject that reviews, with the terms that a plan would give it."""

    subject: SubjectSpec
    timeout: float = Limits().timeout
    sandbox: Sandbox = "auto"
    mounts: Sequence[str | Path] = ()


class Reviewing:
    def __init__(self, reviewer: Reviewer, run: Path) -> None:
        """Finds the program, the credential and the sandbox, or raises before anything is audited."""
        if reviewer.subject.kind == "control":
            raise FetchproofError(f"{reviewer.subject.name} is scripted and cannot review; name an agent or a model")
        if not reviewer.timeout > 0:
            raise FetchproofError(f"the reviewer's timeout must be above 0, not {reviewer.timeout:g}")
        self.review: Review | None = None
        self._run, self._limits = run, Limits(timeout=reviewer.timeout)
        self._subject = RedactingSubject.make(reviewer.subject)
        self._info = self._subject.describe(self._limits)
        launches = self._subject.launches_program
        self._isolation = (
            choose_isolation(reviewer.sandbox, reviewer.mounts, [run]) if launches else Isolation(mode="none")
        )

    def ask(self, manifest: Manifest, summary: Summary, sheet: Worksheet, prompt: str) -> Sequence[Json]:
        """The reviewer gets the prompt alone. It sees nothing of the run, since it translates and does not judge."""
        outcome, launches = block_on(self._outcome(prompt)), self._subject.launches_program
        folder = names.next_numbered(self._run / REVIEWS)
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
        self.review = review
        return _answers(review, outcome, sheet)

    async def _outcome(self, prompt: str) -> Outcome:
        async with open_room(self._isolation, "review.example", no_site) as room:
            return await self._subject.run(Assignment(prompt, room, self._limits))

    def _same_as(self, outcome: Outcome, manifest: Manifest, summary: Summary) -> tuple[str, ...]:
        own = without_secrets(self._subject.spec)
        models = {own.variant, *(outcome.usage.models or ())} - {None}

        def is_same(spec: SubjectSpec) -> bool:
            if "command" in (spec.kind, own.kind):
                return spec.command == own.command
            same_agent = spec.kind == own.kind != "model"
            return same_agent or bool(models & {spec.variant, *(summary.subject(spec.name).models or ())})

        return tuple(spec.name for spec in manifest.plan.subjects if is_same(spec))


def _answers(review: Review, outcome: Outcome, sheet: Worksheet) -> Sequence[Json]:
    name = review.reviewer.name
    if review.also_subjects:
        sheet.note("review", f"The reviewer, {name}, is also a subject of this run: {listed(review.also_subjects)}.")
    claim = read_claim(outcome.reply, ["sentences"]).value
    answers = claim.get("sentences") if isinstance(claim, dict) else claim
    if outcome.ending == "finished" and isinstance(answers, list):
        return answers
    why = outcome.detail or shortened(outcome.reply.strip(), _LONGEST_REPLY_SHOWN) or "its reply is empty"
    sheet.note("review", f"The reviewer, {name}, gave no translations.", why, f"see {review.folder}")
    return []
