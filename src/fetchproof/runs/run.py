"""A whole run: start or resume its folder, do what is left, and seal it."""

import errno
import logging
import os
import resource
import tomllib
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from importlib.resources import files
from importlib.util import find_spec

from msgspec.structs import asdict, replace

from fetchproof.errors import FetchproofError
from fetchproof.records.manifest import Manifest, Setup, Start
from fetchproof.records.plan import Plan
from fetchproof.runs.backlog import find_backlog
from fetchproof.runs.differences import plan_differences, setup_differences
from fetchproof.runs.intent import Intent
from fetchproof.runs.ledger import Progress
from fetchproof.runs.machine import Host, Machine
from fetchproof.runs.provenance import git_revision
from fetchproof.runs.runner import Runner
from fetchproof.runs.secrets import stored_plan
from fetchproof.runs.store import Store

MAX_JOBS = 4096
_FILES_FOR_A_JOB = 32

_log = logging.getLogger(__name__)


class Stopped(FetchproofError):
    """The run stopped after it had begun. Its folder can be reported on, and resumed."""


async def carry_out(
    intent: Intent, store: Store, jobs: int | None, scheduler: str | None, on_progress: Callable[[Progress], None]
) -> None:
    if jobs is not None and not 0 < jobs <= MAX_JOBS:
        raise FetchproofError(f"jobs must be from 1 to {MAX_JOBS:,}, not {jobs}")
    backlog = find_backlog(store.folder, intent.resumes) if intent.resumes else None
    seal = store.folder.seal()
    if backlog and not backlog.pending:
        _check_nothing_new_is_asked(intent, store)
        _log.info("every trial is done already; sealed as %s", seal.digest if seal else store.seal())
        return
    async with open_host(intent.plan, [str(store.path.resolve())], scheduler) as host:
        changes = changes_on_record(intent, host.setup)
        if not backlog:
            manifest = _manifest(intent, host.setup)
            store.write_manifest(manifest)
            backlog = find_backlog(store.folder, manifest)
        start = Start(
            time=_now(),
            pending=len(backlog.pending),
            jobs=jobs or host.jobs,
            workers=host.workers,
            budget=intent.plan.budget,
            changes=tuple(changes),
            redone=tuple(backlog.redone),
            unsealed=seal.digest if seal else None,
        )
        store.begin(start)
        _announce(intent, host.setup, start)
        _allow_open_files(start.jobs * _FILES_FOR_A_JOB)
        try:
            await Runner(stored_plan(intent.plan), backlog, host, store, on_progress).run(start.jobs)
        except (FetchproofError, OSError) as error:
            raise Stopped(_why_stopped(error)) from error
    if updates := await _updates_since(host.setup, intent.plan, scheduler):
        _log.warning("on record: %s", "; ".join(updates))
        store.note(updates)
    _log.info("sealed as %s", store.seal())


def _check_nothing_new_is_asked(intent: Intent, store: Store) -> None:
    """No trial will run, so a success would pass old results off as those of the new sandbox or mounts."""
    assert intent.resumes
    plan, had = intent.plan, intent.resumes.isolation.mode
    if plan.sandbox not in ("auto", had):
        raise FetchproofError(f"{store.path} holds a finished run whose sandbox was {had}; choose another --out")
    on_record = {change for start in store.folder.history().starts for change in start.changes}
    for change in plan_differences(intent.resumes.plan, replace(intent.resumes.plan, mounts=plan.mounts)).slight:
        if plan.mounts and change not in on_record:
            raise FetchproofError(
                f"{store.path} holds a finished run, and no scored trial is run again: {change}. Choose another --out"
            )


@asynccontextmanager
async def open_host(plan: Plan, hidden: list[str], scheduler: str | None) -> AsyncIterator[Host]:
    if scheduler is None:
        yield Machine(plan, hidden)
        return
    if not scheduler.strip():
        raise FetchproofError("--scheduler is empty; give the address that `dask scheduler` prints")
    if not find_spec("distributed"):
        raise FetchproofError("--scheduler needs Dask; in fetchproof's checkout, run: pip install '.[cluster]'")
    from fetchproof.runs.cluster import open_cluster

    async with open_cluster(scheduler, plan, hidden) as cluster:
        yield cluster


def _manifest(intent: Intent, setup: Setup) -> Manifest:
    return Manifest(
        **asdict(setup),
        created=_now(),
        plan=stored_plan(intent.plan),
        plan_revision=git_revision(intent.source),
        policies=tomllib.loads((files(__package__) / "policies.toml").read_text("utf-8")),
    )


def changes_on_record(intent: Intent, setup: Setup) -> list[str]:
    """What goes on record. Raises where the new trials could not be pooled with the stored ones."""
    if intent.resumes:
        grave, slight = setup_differences(intent.resumes, setup)
        if grave:
            raise FetchproofError(
                f"cannot resume, since the run would mix two set-ups: {'; '.join(grave)}. "
                "Go back to what its manifest.json names, or choose another --out"
            )
        return slight + plan_differences(intent.resumes.plan, stored_plan(intent.plan)).slight
    if intent.repeats:
        return [
            f"since the run that this repeats, {change}" for change in setup_differences(intent.repeats, setup).grave
        ]
    return []


async def _updates_since(setup: Setup, plan: Plan, scheduler: str | None) -> list[str]:
    """Agent CLIs update themselves whenever their owner uses them, also in the middle of a long run."""
    if not any(info.version for info in setup.subjects):
        return []
    try:
        async with open_host(plan, [], scheduler) as host:
            return [f"while trials ran, {change}" for change in setup_differences(setup, host.setup).grave]
    except FetchproofError as error:
        return [f"versions could not be checked again after the last trial: {error}"]


def _announce(intent: Intent, setup: Setup, start: Start) -> None:
    verb = "resuming" if intent.resumes else "starting"
    _log.info("%s: %s to run, %s at a time, seed %s", verb, _trials(start.pending), start.jobs, intent.plan.seed)
    if setup.isolation.mode == "none" and intent.plan.sandbox == "auto" and any(info.launch for info in setup.subjects):
        _log.warning("subjects run without isolation: %s", setup.isolation.reason)
    for change in start.changes:
        _log.warning("on record: %s", change)
    if start.redone:
        _log.warning("on record: running %s again, found missing or damaged", _trials(len(start.redone)))


def _why_stopped(error: Exception) -> str:
    cause = str(error).rstrip(".")
    if os.strerror(errno.EMFILE) in cause:
        cause += "; lower --jobs, or raise `ulimit -n`"
    return f"{cause}. Finished trials are kept, and once that is mended the same command resumes"


def _trials(count: int) -> str:
    return "1 trial" if count == 1 else f"{count:,} trials"


def _allow_open_files(count: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < count:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
