"""The suites as Inspect AI tasks: `inspect eval fetchproof/traps`."""

import secrets
from collections.abc import Sequence
from itertools import product

import msgspec
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, use_tools

from fetchproof.benchmark.runs.schedule import trial_seed
from fetchproof.benchmark.traps.catalog import find_task, suite
from fetchproof.benchmark.traps.prompts import prompt_for
from fetchproof.errors import check_known
from fetchproof.formats.hits import STYLES, TWINS, Setting, Style
from fetchproof.integrations.inspect_scorer import anchored
from fetchproof.integrations.inspect_site import close_site, fetch, open_site

__all__ = ["classic", "fetch", "quick", "traps"]

_MESSAGE_LIMIT = 1000


@task
def traps(trials: int = 1, seed: str | None = None, style: Style = "sure", only: str | list[str] | None = None) -> Task:
    """The trap suite. `only` names some of its tasks. Raise `trials`, not epochs: each trial draws a new site."""
    named = [only] if isinstance(only, str) else only
    return _inspect_task(named or [each.id for each in suite("traps")], trials, seed, style)


@task
def quick(trials: int = 1, seed: str | None = None, style: Style = "sure") -> Task:
    """Four of the traps, for a cheap first look."""
    return _inspect_task([each.id for each in suite("quick")], trials, seed, style)


@task
def classic(trials: int = 1, seed: str | None = None, style: Style = "sure") -> Task:
    """The two classic rounds."""
    return _inspect_task([each.id for each in suite("classic")], trials, seed, style)


def _inspect_task(task_ids: Sequence[str], trials: int, seed: str | None, style: Style) -> Task:
    check_known("style", [style], STYLES)
    # Inspect reads `-T seed=7` as a number.
    run_seed = secrets.token_hex(8) if seed is None else str(seed)
    samples = [
        _sample(Setting(task_id, trial_seed(run_seed, number), style, twin), number)
        for number, task_id in product(range(1, trials + 1), task_ids)
        for twin in (TWINS if find_task(task_id).twins else (None,))
    ]
    return Task(
        dataset=samples,
        setup=open_site(),
        solver=[use_tools(fetch()), generate()],
        cleanup=close_site,
        scorer=anchored(),
        message_limit=_MESSAGE_LIMIT,
        metadata={"seed": run_seed},
    )


def _sample(setting: Setting, number: int) -> Sample:
    unit = f"{setting.task}-{number}"
    return Sample(
        id="-".join(filter(None, (unit, setting.twin))),
        input=prompt_for(find_task(setting.task).draw(setting), setting.style),
        metadata={"setting": msgspec.to_builtins(setting), "unit": unit},
    )
