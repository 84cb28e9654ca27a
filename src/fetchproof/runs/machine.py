"""A machine that is ready to run a plan's trials: this one, or each worker of a cluster."""

import dataclasses
from collections.abc import Sequence
from typing import Protocol

from msgspec.structs import replace

from fetchproof.errors import FetchproofError
from fetchproof.records.manifest import Setup
from fetchproof.records.plan import Plan
from fetchproof.records.subject import Limits, Outcome, SubjectInfo, SubjectSpec
from fetchproof.records.trial import TrialResult, TrialSpec
from fetchproof.runs.provenance import software, task_info
from fetchproof.runs.secrets import hide_in, secrets_of
from fetchproof.runs.trial import run_trial
from fetchproof.sandbox.rooms import choose_isolation
from fetchproof.subjects.catalog import make_subject
from fetchproof.subjects.secrets import redact
from fetchproof.subjects.subject import Assignment, Subject
from fetchproof.tasks.catalog import find_task

DEFAULT_JOBS = 4


class Host(Protocol):
    """Where trials run. Specs and results hold no secret: a host has the plan for that."""

    setup: Setup
    jobs: int
    """How many trials it runs at once, unless the user says."""
    workers: int | None

    async def run(self, spec: TrialSpec) -> TrialResult: ...


@dataclasses.dataclass(frozen=True)
class Discreet:
    """A subject whose command line and base URL give no secret away, in what it says or raises."""

    spec: SubjectSpec
    subject: Subject
    secrets: Sequence[str]

    @classmethod
    def make(cls, spec: SubjectSpec) -> "Discreet":
        try:
            return cls(spec, make_subject(spec), secrets_of(spec))
        except FetchproofError as error:
            raise FetchproofError(hide_in(str(error), spec)) from None

    @property
    def launches_program(self) -> bool:
        return self.subject.launches_program

    def describe(self, limits: Limits) -> SubjectInfo:
        try:
            return hide_in(self.subject.describe(limits), self.spec)
        except FetchproofError as error:
            raise FetchproofError(hide_in(str(error), self.spec)) from None

    async def run(self, assignment: Assignment) -> Outcome:
        if hand_over := assignment.hand_over:
            assignment = dataclasses.replace(assignment, hand_over=lambda so_far: hand_over(self._redacted(so_far)))
        try:
            return self._redacted(await self.subject.run(assignment))
        except Exception as error:
            cause = str(error) if isinstance(error, FetchproofError | OSError) else repr(error)
            raise FetchproofError(hide_in(f"cannot run the subject {self.spec.name}: {cause}", self.spec)) from error

    def _redacted(self, outcome: Outcome) -> Outcome:
        return redact(outcome, self.secrets) if self.secrets else outcome


class Machine:
    jobs = DEFAULT_JOBS
    workers: int | None = None

    def __init__(self, plan: Plan, hidden: Sequence[str]) -> None:
        """Finds each program and credential, and the sandbox, or raises. No subject sees the `hidden` folders."""
        self._subjects = {spec.name: Discreet.make(spec) for spec in plan.subjects}
        self._infos = {name: subject.describe(plan.limits) for name, subject in self._subjects.items()}
        self._isolation = choose_isolation(plan.sandbox, plan.mounts, hidden)
        self.setup = Setup(
            subjects=tuple(self._infos.values()),
            tasks={task: task_info(find_task(task), plan) for task in plan.tasks},
            software=software(),
            isolation=replace(self._isolation, hidden=()),
        )

    async def run(self, spec: TrialSpec) -> TrialResult:
        name = spec.subject.name
        return await run_trial(
            replace(spec, isolation=self._isolation), self._subjects[name], self._infos[name].abilities
        )
