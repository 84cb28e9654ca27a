"""What a run would do, without doing or writing any of it."""

from collections.abc import Iterator
from pathlib import Path
from shlex import join

from msgspec import Struct

from fetchproof.benchmark.runs.backlog import find_backlog
from fetchproof.benchmark.runs.differences import subject_differences
from fetchproof.benchmark.runs.folder import RunFolder
from fetchproof.benchmark.runs.hosts import open_host
from fetchproof.benchmark.runs.intent import Intent, changes_on_record
from fetchproof.benchmark.runs.redaction import RedactingSubject
from fetchproof.benchmark.runs.schedule import count_trials
from fetchproof.benchmark.runs.secrets import stored_plan
from fetchproof.benchmark.traps.catalog import all_tasks
from fetchproof.display.wording import counted
from fetchproof.errors import FetchproofError
from fetchproof.formats.manifest import Setup
from fetchproof.formats.plan import Plan
from fetchproof.formats.storage import FORMAT


class Preview(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    plan: Plan
    trials: int
    """Each twin on its own."""
    pending: int
    setup: Setup | None = None
    problem: str | None = None
    """What this machine or cluster lacks."""

    def lines(self) -> Iterator[str]:
        plan, limits = self.plan, self.plan.limits
        left = f", with {self.pending:,} left" if self.pending < self.trials else ""
        total = counted(self.trials, "trial")
        yield f"Would run {total}{left}: {plan.trials:,} for each subject, task, twin, style and size."
        yield f"subjects   {', '.join(subject.name for subject in plan.subjects)}"
        sizes = {task: f" (size {', '.join(map(str, sizes))})" for task, sizes in plan.sizes.items()}
        yield f"tasks      {', '.join(task + sizes.get(task, '') for task in plan.tasks)}"
        yield f"styles     {', '.join(plan.styles)}"
        turns = limits.turns and counted(limits.turns, "turn")
        each = [f"{limits.timeout:g} s", turns, limits.usd and f"${limits.usd:g}"]
        each += [f"{limits.memory:,} MiB of memory", f"{limits.disk:,} MiB of files", f"{limits.processes:,} processes"]
        whole = f"; ${plan.budget:g} for the run" if plan.budget else ""
        yield f"limits     {', '.join(str(limit) for limit in each if limit)} for a trial{whole}"
        yield f"metrics    {', '.join(plan.metrics)}"
        if plan.primary:
            yield f"primary    {plan.primary.first} against {plan.primary.second}, on {plan.primary.measure}"
        yield from self._differences()
        if not self.setup:
            return
        isolation = self.setup.isolation
        yield f"isolation  {isolation.mode}" + (f": {isolation.reason}" if isolation.reason else "")
        for info in self.setup.subjects:
            if info.launch:
                yield f"launch     {' '.join(filter(None, [info.name, info.version]))}: {join(info.launch)}"
            yield from (f"caveat     {info.name}: {caveat}" for caveat in info.caveats)

    def _differences(self) -> Iterator[str]:
        """Each subject against the first of its kind, or else against the first of all."""
        specs = [spec for spec in self.plan.subjects if spec.kind != "control"]
        infos = {info.name: info for info in self.setup.subjects} if self.setup else {}
        for place, spec in enumerate(specs[1:], 1):
            first = next((other for other in specs[:place] if other.kind == spec.kind), specs[0])
            found = subject_differences(*((each, infos.get(each.name)) for each in (first, spec)))
            yield f"differs    {first.name} | {spec.name}" + ("" if found else ": in nothing but the name")
            yield from (f"             {difference}" for difference in found)


async def make_preview(intent: Intent, out: Path | None, scheduler: str | None) -> Preview:
    plan = intent.plan
    for subject in plan.subjects if scheduler is None else ():
        RedactingSubject.make(subject)
    pending = trials = count_trials(plan, all_tasks())
    if out and intent.resumes:
        pending = len(find_backlog(RunFolder(out), intent.resumes).pending)
    try:
        async with open_host(plan, [str(out.resolve())] if out else [], scheduler) as host:
            changes_on_record(intent, host.setup)
            return Preview(plan=stored_plan(plan), trials=trials, pending=pending, setup=host.setup)
    except FetchproofError as error:
        return Preview(plan=stored_plan(plan), trials=trials, pending=pending, problem=str(error))
