"""Runs trials on a Dask cluster. Results come back to the client, which alone writes the run folder."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import msgspec
from distributed import Client, KilledWorker
from distributed.comm.addressing import get_address_host_port
from msgspec.structs import replace

from fetchproof.benchmark.runs import worker
from fetchproof.benchmark.runs.provenance import software, task_info
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.errors import FetchproofError
from fetchproof.formats.manifest import Setup
from fetchproof.formats.plan import Plan
from fetchproof.formats.trial import TrialResult, TrialSpec

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 60
_SECONDS_BETWEEN_LOOKS = 5


class Cluster:
    """Each attempt is a Dask task of its own: a batch would lose its finished trials along with its worker."""

    def __init__(self, client: Any, order: bytes, setup: Setup, threads: dict[str, int]) -> None:
        self.setup = setup
        self.jobs = sum(threads.values())
        self.workers: int | None = len(threads)
        self._client = client
        self._arguments = (worker.version(), order, msgspec.json.encode(setup))

    async def run(self, spec: TrialSpec) -> TrialResult:
        """Dask runs a lost worker's task again elsewhere. One call gives one result, so none is counted twice."""
        future = self._client.submit(worker.attempt, *self._arguments, msgspec.json.encode(spec), pure=False)
        arrival = asyncio.ensure_future(future)
        try:
            while not (await asyncio.wait([arrival], timeout=_SECONDS_BETWEEN_LOOKS))[0]:
                await _wait_for_workers(self._client)
            encoded = arrival.result()
        except FetchproofError:
            raise
        except KilledWorker as error:
            raise FetchproofError("one trial was lost with several workers in a row; see their logs") from error
        except (Exception, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            raise FetchproofError(f"the scheduler was lost, or a worker failed ({error!r}); see their logs") from error
        finally:
            arrival.cancel()
            future.release()
        # None: a worker that was cut off for a while gave the trial up, and was then asked for it again.
        return msgspec.json.decode(encoded, type=TrialResult | None) or await self.run(spec)


@asynccontextmanager
async def open_cluster(address: str, plan: Plan, hidden: list[str]) -> AsyncIterator[Cluster]:
    connect: Any = Client  # Dask's client has no types.
    try:
        # A client that fails on its address leaves warnings behind. Not every kind of address has a port.
        with suppress(NotImplementedError):
            get_address_host_port(address)
        client = await connect(address, asynchronous=True, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise FetchproofError(
            f"cannot reach a Dask scheduler at {address}: {error}. Give the address that `dask scheduler` prints"
        ) from error
    try:
        threads = await _wait_for_workers(client)
        for name, version in (await _ask_all(client, worker.version)).items():
            if version != worker.version():
                raise worker.other_version(name, version, worker.version())
        order = msgspec.json.encode(worker.Order(secrets.token_hex(8), plan, hidden))
        yield Cluster(client, order, await _agreed_setup(client, plan, order), threads)
    finally:
        await client.close()


async def _agreed_setup(client: Any, plan: Plan, order: bytes) -> Setup:
    """Subjects and the sandbox are the workers' own. Sites and the scorer must be the client's too."""
    answers = await _ask_all(client, worker.describe, order)
    setups = {name: msgspec.json.decode(answer, type=Setup) for name, answer in sorted(answers.items())}
    first = next(iter(setups.values()))
    ours = replace(first, software=software(), tasks={task: task_info(find_task(task), plan) for task in plan.tasks})
    for name, setup in setups.items():
        worker.check_agreement(name, ours, setup)
    return first


async def _ask_all(client: Any, question: Callable[..., object], *arguments: bytes) -> dict[str, Any]:
    answers: dict[str, Any] = await client.run(question, *arguments, on_error="return")
    for name, answer in answers.items():
        if isinstance(answer, FetchproofError):
            raise FetchproofError(f"on the worker {name}: {answer}")
        if isinstance(answer, BaseException):
            raise FetchproofError(f"the worker {name} failed: {answer!r}. Install this version of fetchproof there")
    if not answers:
        raise FetchproofError("the cluster's workers left before the run began; start them again")
    return answers


async def _wait_for_workers(client: Any) -> dict[str, int]:
    """Their threads, by address."""
    deadline = time.monotonic() + WORKERLESS_SECONDS
    while not (threads := dict(await client.nthreads())):
        if time.monotonic() > deadline:
            raise FetchproofError(
                f"the cluster has had no worker for {WORKERLESS_SECONDS} s; start one with `dask worker ADDRESS`"
            )
        await asyncio.sleep(0.5)
    return threads
