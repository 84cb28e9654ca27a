"""A machine that is ready to run a plan's trials: this one, or each worker of a cluster."""

from collections.abc import Sequence

from msgspec.structs import replace

from fetchproof.records.manifest import Setup
from fetchproof.records.plan import Plan
from fetchproof.records.trial import TrialResult, TrialSpec
from fetchproof.runs.discreet import Discreet
from fetchproof.runs.provenance import software, task_info
from fetchproof.runs.trial import run_trial
from fetchproof.sandbox.rooms import choose_isolation
from fetchproof.tasks.catalog import find_task

DEFAULT_JOBS = 4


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
