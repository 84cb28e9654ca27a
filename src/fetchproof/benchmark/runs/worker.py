"""What a cluster's workers run. Records travel as bytes, so that no pickle depends on their classes."""

import asyncio
import threading
from collections.abc import Callable
from functools import lru_cache

import msgspec
from distributed import get_worker
from msgspec import Struct

import fetchproof
from fetchproof.benchmark.runs.differences import setup_differences
from fetchproof.benchmark.runs.machine import Machine
from fetchproof.errors import FetchproofError
from fetchproof.formats.manifest import Setup
from fetchproof.formats.plan import Plan
from fetchproof.formats.trial import TrialResult, TrialSpec

_SECONDS_BETWEEN_LOOKS = 0.2
_one_at_a_time = threading.Lock()


class Order(Struct, frozen=True):
    token: str
    """New for each start of a run, so that a worker looks for programs and credentials again."""
    plan: Plan
    hidden: list[str]


def version() -> str:
    """Clients of every version call this, so its name and its result must stay as they are."""
    return fetchproof.__version__


async def describe(order: bytes) -> bytes:
    return msgspec.json.encode((await asyncio.to_thread(_machine, order)).setup)


def attempt(client_version: str, order: bytes, agreed: bytes, spec: bytes) -> bytes:
    """A worker that joined after the run began has not been checked, so each attempt checks."""
    worker = get_worker()
    if version() != client_version:
        raise other_version(worker.address, version(), client_version)
    try:
        machine = _machine(order)
    except FetchproofError as error:
        raise FetchproofError(f"on the worker {worker.address}: {error}") from error
    check_agreement(worker.address, msgspec.json.decode(agreed, type=Setup), machine.setup)
    key = worker.get_current_task()

    def is_wanted() -> bool:
        task = worker.state.tasks.get(key)
        return task is not None and task.state != "cancelled"

    result = asyncio.run(_while_wanted(machine, msgspec.json.decode(spec, type=TrialSpec), is_wanted))
    return msgspec.json.encode(result)


def other_version(address: str, theirs: str, ours: str) -> FetchproofError:
    return FetchproofError(
        f"the worker {address} has fetchproof {theirs}, and this machine has {ours}; install one version on all"
    )


def check_agreement(address: str, agreed: Setup, own: Setup) -> None:
    if differences := setup_differences(agreed, own).grave:
        raise FetchproofError(
            f"the worker {address} differs from the rest of the run: {'; '.join(differences)}. "
            "Give every machine the same fetchproof, agents and sandbox"
        )


async def _while_wanted(machine: Machine, spec: TrialSpec, is_wanted: Callable[[], bool]) -> TrialResult | None:
    """Dask cannot interrupt a running task, and a subject must not spend money after its client has gone."""
    trial = asyncio.create_task(machine.run(spec))
    while not trial.done() and is_wanted():
        await asyncio.wait([trial], timeout=_SECONDS_BETWEEN_LOOKS)
    return trial.result() if trial.done() else None


def _machine(order: bytes) -> Machine:
    with _one_at_a_time:
        return _prepared(order)


@lru_cache(maxsize=8)
def _prepared(encoded: bytes) -> Machine:
    order = msgspec.json.decode(encoded, type=Order)
    return Machine(order.plan, order.hidden)
