"""What makes a plan unusable, whatever the machine."""

from collections import Counter

from fetchproof.benchmark.runs.schedule import count_trials
from fetchproof.benchmark.runs.secrets import without_secrets
from fetchproof.benchmark.subjects.redaction import REDACTED
from fetchproof.benchmark.traps.catalog import all_tasks, check_setting, find_task
from fetchproof.errors import FetchproofError, check_known
from fetchproof.formats.hits import Setting
from fetchproof.formats.plan import MAX_TRIALS, Plan

_A_WEEK = 7 * 24 * 3600
_MAX_MEBIBYTES = 10_000_000
_MAX_USD = 1_000_000


def check_plan(plan: Plan) -> None:
    _check_subjects(plan)
    if not plan.tasks or not plan.styles:
        raise FetchproofError("the plan needs at least one task and one style; `fetchproof tasks` lists the tasks")
    _check_sizes(plan)
    for name, value, most in (
        ("trials", plan.trials, MAX_TRIALS),
        ("timeout", plan.limits.timeout, _A_WEEK),
        ("turns", plan.limits.turns, 1_000_000),
        ("usd", plan.limits.usd, _MAX_USD),
        ("memory", plan.limits.memory, _MAX_MEBIBYTES),
        ("disk", plan.limits.disk, _MAX_MEBIBYTES),
        ("processes", plan.limits.processes, 1_000_000),
        ("budget", plan.budget, _MAX_USD),
        ("attempts", plan.retry.attempts, 100),
    ):
        if value is not None and not 0 < value <= most:
            raise FetchproofError(f"{name} must be above 0 and at most {most:,}, not {value}")
    if not 0 <= plan.retry.backoff <= 3600:
        raise FetchproofError(f"backoff must be from 0 to 3,600 seconds, not {plan.retry.backoff}")
    if (total := count_trials(plan, all_tasks())) > MAX_TRIALS:
        raise FetchproofError(f"the plan comes to {total:,} trials, and the limit is {MAX_TRIALS:,}; split it")


def _check_subjects(plan: Plan) -> None:
    names = [subject.name for subject in plan.subjects]
    if not names:
        raise FetchproofError("name what to measure: --subject NAME, --command 'SHELL LINE', or a plan's `subjects`")
    for name, count in Counter(names).items():
        if count > 1:
            raise FetchproofError(f"two subjects are named {name!r}; drop one, or give each its own `name` in a plan")
    for subject in plan.subjects:
        if not subject.name.strip() or not subject.name.isprintable():
            raise FetchproofError(f"a subject's name must be one line of text, not {subject.name!r}")
        if REDACTED in f"{subject.command} {subject.base_url} {subject.options}":
            raise FetchproofError(
                f"a secret was taken out of the subject {subject.name} when its manifest was written; give its "
                "plan, --command or --base-url again, or pass the secret in a variable so that they hold none"
            )
        if without_secrets(subject).name != subject.name:
            raise FetchproofError("a subject's name holds a secret, and names are stored; give it another `name`")
    if primary := plan.primary:
        check_known("subject in [primary]", (primary.first, primary.second), names)
        if primary.first == primary.second:
            raise FetchproofError("[primary] must compare two different subjects")


def _check_sizes(plan: Plan) -> None:
    for task, sizes in plan.sizes.items():
        if find_task(task).id not in plan.tasks:
            raise FetchproofError(f"a size is given for {task}, which is not in this run; add the task, or drop that")
        if len(set(sizes)) < len(sizes):
            raise FetchproofError(f"a size of {task} is given twice")
        for size in sizes:
            check_setting(find_task(task), Setting(task, plan.seed, size=size))
