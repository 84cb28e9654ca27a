"""A machine that is ready to run a plan's trials: this one, or each worker of a cluster."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from fetchproof.benchmark.runs.discreet import Discreet
from fetchproof.benchmark.runs.provenance import software, task_info
from fetchproof.benchmark.runs.trial import run_trial
from fetchproof.benchmark.sandbox.rooms import choose_isolation
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.errors import FetchproofError
from fetchproof.formats.manifest import Setup
from fetchproof.formats.plan import Plan
from fetchproof.formats.subject import Limits, SubjectInfo
from fetchproof.formats.trial import TrialResult, TrialSpec

DEFAULT_JOBS = 4


class Machine:
    jobs = DEFAULT_JOBS
    workers: int | None = None

    def __init__(self, plan: Plan, hidden: Sequence[str]) -> None:
        """Finds each program and credential, and the sandbox, or raises. No subject sees the `hidden` folders."""
        self._subjects = {spec.name: Discreet.make(spec) for spec in plan.subjects}
        self._infos = _describe_all(self._subjects, plan.limits)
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


def _describe_all(subjects: Mapping[str, Discreet], limits: Limits) -> dict[str, SubjectInfo]:
    """One message tells what each subject lacks."""
    infos, problems = {}, []
    for name, subject in subjects.items():
        try:
            infos[name] = subject.describe(limits)
        except FetchproofError as error:
            problems.append(str(error).rstrip("."))
    if problems:
        raise FetchproofError(". Also, ".join(dict.fromkeys(problems)))
    return infos
