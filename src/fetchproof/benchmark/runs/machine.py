"""A machine that is ready to run a plan's trials: this one, or each worker of a cluster."""

import logging
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from fetchproof.benchmark.runs.ledger import cannot_keep_budget
from fetchproof.benchmark.runs.provenance import software, task_info
from fetchproof.benchmark.runs.redaction import RedactingSubject
from fetchproof.benchmark.runs.trial import run_trial
from fetchproof.benchmark.sandbox.isolation import choose_isolation
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.errors import FetchproofError, all_or_one_error
from fetchproof.formats.manifest import Setup
from fetchproof.formats.plan import Plan
from fetchproof.formats.subject import SubjectInfo
from fetchproof.formats.trial import Isolation, TrialResult, TrialSpec

_NAMED = 5

_log = logging.getLogger(__name__)


class Machine:
    jobs = 4
    workers: int | None = None

    def __init__(self, plan: Plan, hidden: Sequence[str]) -> None:
        """Finds each program and credential, and the sandbox, or raises. No subject sees the `hidden` folders."""
        self._subjects = {spec.name: RedactingSubject.make(spec) for spec in plan.subjects}
        programs = [each.subject for each in self._subjects.values() if each.launches_program]
        isolation = choose_isolation(plan.sandbox, plan.mounts, hidden, needed=bool(programs))
        if hidden and programs and (private := isolation.hidden[len(hidden) :]):
            others = f" and {len(private) - _NAMED:,} more" if len(private) > _NAMED else ""
            _log.info("hidden from subjects, unless mounted by itself: %s%s", ", ".join(private[:_NAMED]), others)
        # A scraper may look for http:// in its prompt or bring its own roots, and all subjects get the same prompt.
        https = all(getattr(each, "prefers_https", False) for each in programs) if plan.https is None else plan.https
        self._isolation = replace(isolation, https=https and bool(programs) and isolation.mode == "bwrap")
        infos = all_or_one_error(*(partial(_described, each, plan, isolation) for each in self._subjects.values()))
        self._infos = dict(zip(self._subjects, infos, strict=True))
        self.setup = Setup(
            subjects=tuple(infos),
            tasks={task: task_info(find_task(task), plan) for task in plan.tasks},
            software=software(),
            isolation=replace(self._isolation, hidden=()),
        )

    async def run(self, spec: TrialSpec) -> TrialResult:
        name = spec.subject.name
        return await run_trial(
            replace(spec, isolation=self._isolation), self._subjects[name], self._infos[name].abilities
        )


def _described(subject: RedactingSubject, plan: Plan, isolation: Isolation) -> SubjectInfo:
    info = subject.describe(plan.limits, isolation)
    # Only a sandbox keeps a command from finding a key and an API by itself.
    is_loose = subject.spec.command and isolation.mode == "none" and not info.reports_cost
    if plan.budget and (info.reports_cost is False or is_loose):
        raise cannot_keep_budget(info.name)
    if plan.budget and info.usd_per_trial > plan.budget:
        raise FetchproofError(f"the budget of ${plan.budget:g} does not cover one trial of {info.name}; raise --budget")
    return info
