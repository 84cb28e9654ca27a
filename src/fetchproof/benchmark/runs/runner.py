"""Many trials at once, with retries, within the budget."""

import asyncio
import logging
import random
from collections import Counter, deque
from collections.abc import Callable

from fetchproof.benchmark.runs.backlog import Backlog
from fetchproof.benchmark.runs.hosts import Host
from fetchproof.benchmark.runs.ledger import Progress, cannot_keep_budget
from fetchproof.benchmark.runs.schedule import Planned
from fetchproof.benchmark.runs.store import Store
from fetchproof.display.wording import counted
from fetchproof.errors import FetchproofError
from fetchproof.formats.plan import Plan
from fetchproof.formats.subject import HOPELESS
from fetchproof.formats.trial import Trial, TrialSpec

MAX_ERRORS_IN_A_ROW = 10
_LONGEST_WAIT = 3600

_log = logging.getLogger(__name__)


class Runner:
    def __init__(
        self, plan: Plan, backlog: Backlog, host: Host, store: Store, on_progress: Callable[[Progress], None]
    ) -> None:
        """`plan` is the stored one, without secrets."""
        self._plan, self._host, self._store, self._on_progress = plan, host, store, on_progress
        self._subjects = {subject.name: subject for subject in plan.subjects}
        self._infos = {info.name: info for info in host.setup.subjects}
        self._trial_ended = asyncio.Event()
        self._waiting = deque(backlog.pending)
        self._attempts = backlog.attempts
        self._ledger = backlog.ledger
        self._running: Counter[str] = Counter()
        self._errors_in_a_row: Counter[str] = Counter()
        self._told: set[str] = set()

    async def run(self, jobs: int) -> None:
        """Returns once every trial has had its attempts. Otherwise raises, with no subject left running."""
        self._on_progress(self._ledger.progress())
        workers = [asyncio.create_task(self._work()) for _ in range(min(jobs, len(self._waiting)))]
        try:
            done, _ = await asyncio.wait(workers, return_when=asyncio.FIRST_EXCEPTION)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
        for worker in done:
            worker.result()
        if self._waiting:
            raise FetchproofError(
                f"the budget of ${self._plan.budget:g} covers no more (${self._ledger.charged:.2f} spent), with "
                f"{counted(len(self._waiting), 'trial')} to go; raise --budget"
            )

    async def _work(self) -> None:
        while self._waiting:
            if self._affordable(self._waiting[0].subject):
                await self._run_next()
            elif self._running.total():
                await self._trial_ended.wait()
            else:
                return

    async def _run_next(self) -> None:
        planned = self._waiting.popleft()
        self._running[planned.subject] += 1
        await self._try_until_scored(planned)
        self._running[planned.subject] -= 1
        self._show_progress()
        if self._plan.budget and self._waiting and self._ledger.hides_its_cost(planned.subject):
            raise cannot_keep_budget(planned.subject)
        self._trial_ended.set()
        self._trial_ended.clear()

    def _affordable(self, subject: str) -> bool:
        if self._plan.budget is None:
            return True
        left = round(self._plan.budget - self._ledger.charged, 9)
        if not self._running.total():
            return left > 0 and max(self._ledger.dearest(subject), self._infos[subject].usd_per_trial) <= left
        together = (self._running + Counter([subject])).items()
        needed = sum(self._ledger.most_for(self._infos[name], count, self._plan.limits.usd) for name, count in together)
        return round(needed, 9) <= left

    async def _try_until_scored(self, planned: Planned) -> None:
        retry = self._plan.retry
        for tried in range(1, retry.attempts + 1):
            result = await self._host.run(self._spec(planned, self._attempts.get(planned.id, 0) + tried))
            self._store.keep(result)
            trial = result.trial
            self._ledger.enter(trial, scored=result.score is not None)
            if result.score:
                self._errors_in_a_row[planned.subject] = 0
                if trial.ending != "finished":
                    self._tell_once(f"{planned.subject} {trial.ending}", f"{trial.id} failed: {_cause(trial)}")
                return
            if trial.ending in HOPELESS:
                raise FetchproofError(f"{planned.subject} cannot run: {_cause(trial)}")
            self._tell_once(f"{planned.subject} {trial.ending}", f"{planned.subject}: {_cause(trial)} (not scored)")
            if tried == retry.attempts or self._ledger.charged >= (self._plan.budget or float("inf")):
                break
            wait = max(retry.backoff * 2 ** (tried - 1), result.outcome.retry_after or 0)
            # The jitter keeps trials that met one rate limit from meeting the next together.
            await asyncio.sleep(min(wait, _LONGEST_WAIT) * random.uniform(1, 1.25))
        self._give_up(trial)

    def _give_up(self, trial: Trial) -> None:
        name = trial.spec.subject.name
        self._ledger.errors += 1
        self._errors_in_a_row[name] += 1
        progress = self._ledger.progress()
        if self._errors_in_a_row[name] >= MAX_ERRORS_IN_A_ROW and self._waiting:
            raise FetchproofError(f"{MAX_ERRORS_IN_A_ROW} trials in a row of {name} were spoiled: {_cause(trial)}")
        if progress.errors == progress.total:
            raise FetchproofError(f"every trial was spoiled, so there is no result; the last: {_cause(trial)}")

    def _spec(self, planned: Planned, attempt: int) -> TrialSpec:
        return TrialSpec(
            subject=self._subjects[planned.subject],
            setting=planned.setting,
            index=planned.number,
            attempt=attempt,
            limits=self._plan.limits,
            isolation=self._host.setup.isolation,
        )

    def _show_progress(self) -> None:
        progress, budget = self._ledger.progress(), self._plan.budget
        self._on_progress(progress)
        if progress.projected and self._waiting:
            over = f", which is over the budget of ${budget:g}" if budget and progress.projected > budget else ""
            cost = f"projected cost of all {progress.total:,} trials: ${progress.projected:.2f}{over}"
            self._tell_once("projection", f"{cost} (from the first {progress.scored:,})")
            for name in [name for name, info in self._infos.items() if info.reports_cost is False]:
                self._tell_once(f"{name} cost", f"{name} reports no cost, so the projection leaves it out")

    def _tell_once(self, topic: str, message: str) -> None:
        if topic not in self._told:
            self._told.add(topic)
            _log.warning(message)


def _cause(trial: Trial) -> str:
    return (trial.detail or trial.ending.replace("_", " ")).rstrip(".")
