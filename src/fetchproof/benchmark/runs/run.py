"""A whole run: start or resume its folder, do what is left, and seal it."""

import errno
import logging
import os
import resource
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from msgspec.structs import asdict

from fetchproof.benchmark.runs.backlog import find_backlog
from fetchproof.benchmark.runs.differences import setup_differences
from fetchproof.benchmark.runs.hosts import open_host
from fetchproof.benchmark.runs.intent import Intent, changes_on_record, check_nothing_new_is_asked
from fetchproof.benchmark.runs.ledger import Progress
from fetchproof.benchmark.runs.provenance import git_revision
from fetchproof.benchmark.runs.runner import Runner
from fetchproof.benchmark.runs.secrets import stored_plan
from fetchproof.benchmark.runs.store import Store
from fetchproof.data_files import toml_file
from fetchproof.display.wording import counted
from fetchproof.errors import FetchproofError
from fetchproof.formats.manifest import MID_RUN, UNCHECKED, Manifest, Setup, Start
from fetchproof.formats.plan import Plan

MAX_JOBS = 4096
_FILES_FOR_A_JOB = 32

_log = logging.getLogger(__name__)


class Stopped(FetchproofError):
    """The run stopped after it had begun. Its folder can be reported on, and resumed."""


async def carry_out(
    intent: Intent, store: Store, jobs: int | None, scheduler: str | None, on_progress: Callable[[Progress], None]
) -> None:
    check_jobs(jobs)
    backlog = find_backlog(store.folder, intent.resumes) if intent.resumes else None
    seal = store.folder.seal()
    if backlog and not backlog.pending:
        check_nothing_new_is_asked(intent, store.folder)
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
            raise Stopped(_why_stopped(error, intent.plan)) from error
    if updates := await _updates_since(host.setup, intent.plan, scheduler):
        _log.warning("on record: %s", "; ".join(updates))
        store.note(updates)
    _log.info("sealed as %s", store.seal())


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and not 0 < jobs <= MAX_JOBS:
        raise FetchproofError(f"jobs must be from 1 to {MAX_JOBS:,}, not {jobs}")


def _manifest(intent: Intent, setup: Setup) -> Manifest:
    return Manifest(
        **asdict(setup),
        created=_now(),
        plan=stored_plan(intent.plan),
        plan_revision=git_revision(intent.source),
        policies=toml_file(__package__, "policies.toml"),
    )


async def _updates_since(setup: Setup, plan: Plan, scheduler: str | None) -> list[str]:
    """Agent CLIs update themselves whenever their owner uses them, and scrapers get edited, also in mid-run."""
    if not any(info.version or info.files for info in setup.subjects):
        return []
    try:
        async with open_host(plan, [], scheduler) as host:
            return [MID_RUN + change for change in setup_differences(setup, host.setup).grave]
    except FetchproofError as error:
        return [f"{UNCHECKED}{error}"]


def _announce(intent: Intent, setup: Setup, start: Start) -> None:
    verb, pending = "resuming" if intent.resumes else "starting", counted(start.pending, "trial")
    twins = " (each twin on its own)" if any(task.twins for task in setup.tasks.values()) else ""
    _log.info("%s: %s to run%s, %s at a time, seed %s", verb, pending, twins, start.jobs, intent.plan.seed)
    for change in start.changes:
        _log.warning("on record: %s", change)
    if start.redone:
        _log.warning("on record: running %s again, found missing or damaged", counted(len(start.redone), "trial"))


def _why_stopped(error: Exception, plan: Plan) -> str:
    cause = str(error).rstrip(".")
    if os.strerror(errno.EMFILE) in cause:
        cause += "; lower --jobs, or raise `ulimit -n`"
    other_line = "; another shell line needs a new --out" if any(subject.command for subject in plan.subjects) else ""
    return f"{cause}. Finished trials are kept, and once that is mended the same command resumes{other_line}"


def _allow_open_files(count: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < count:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (count if hard < 0 else min(count, hard), hard))


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
