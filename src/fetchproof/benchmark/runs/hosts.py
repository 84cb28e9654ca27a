"""Where a run's trials take place: on this machine, or on a cluster."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from typing import Protocol

from fetchproof.benchmark.runs.machine import Machine
from fetchproof.errors import FetchproofError, how_to_install
from fetchproof.formats.manifest import Setup
from fetchproof.formats.plan import Plan
from fetchproof.formats.trial import TrialResult, TrialSpec


class Host(Protocol):
    """Specs and results hold no secret: a host has the plan for that."""

    setup: Setup
    jobs: int
    """How many trials it runs at once, unless the user says."""
    workers: int | None

    async def run(self, spec: TrialSpec) -> TrialResult: ...


@asynccontextmanager
async def open_host(plan: Plan, hidden: list[str], scheduler: str | None) -> AsyncIterator[Host]:
    if scheduler is None:
        yield Machine(plan, hidden)
        return
    if not scheduler.strip():
        raise FetchproofError("--scheduler is empty; give the address that `dask scheduler` prints")
    if not find_spec("distributed"):
        raise FetchproofError(f"--scheduler needs Dask; {how_to_install('cluster')}")
    from fetchproof.benchmark.runs.cluster import open_cluster

    async with open_cluster(scheduler, plan, hidden) as cluster:
        yield cluster
