"""Runs a control's strategy against a trial's site."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from threading import Thread

from fetchproof import __version__
from fetchproof.benchmark.subjects.control.replies import reply_for
from fetchproof.benchmark.subjects.control.strategies import Strategy
from fetchproof.benchmark.subjects.fetching import Get, open_client
from fetchproof.benchmark.subjects.subject import Assignment
from fetchproof.benchmark.subjects.transcripts import Transcript
from fetchproof.benchmark.traps.catalog import find_task
from fetchproof.benchmark.traps.task import Page
from fetchproof.formats.key import ALL_ABILITIES
from fetchproof.formats.subject import Ending, Limits, Outcome, SubjectInfo, SubjectSpec, Usage


@dataclass(frozen=True)
class ScriptedControl:
    spec: SubjectSpec
    strategy: Strategy
    tool: str = "fetch"
    open_tool: Callable[[str, Transcript], AbstractAsyncContextManager[Get]] = open_client
    """Takes the site's origin."""
    launch: tuple[str, ...] = ()
    launches_program = False

    def describe(self, limits: Limits) -> SubjectInfo:
        return SubjectInfo(
            name=self.spec.name, scripted=True, version=__version__, abilities=ALL_ABILITIES, launch=self.launch
        )

    async def run(self, assignment: Assignment) -> Outcome:
        transcript = Transcript(f"control:{self.spec.variant} (scripted)", __version__, assignment.prompt)
        reply, detail = "", ""
        ending: Ending = "finished"
        try:
            async with (
                asyncio.timeout(assignment.limits.timeout),
                self.open_tool(assignment.room.origin, transcript) as get,
            ):
                reply = await self._answer(assignment, get)
            transcript.say(reply)
        except TimeoutError:
            ending, detail = "timeout", f"it had not answered after {assignment.limits.timeout:g} s"
        except Exception as error:
            # A task's solver is a user's code too. Its fault fails this trial, in words that lead to it.
            ending, detail = "crashed", f"the script raised {error!r}"
        usage = Usage(models=(), tools=(self.tool,), skills=())
        return Outcome(reply=reply, ending=ending, detail=detail, transcript=transcript.to_atif(usage), usage=usage)

    async def _answer(self, assignment: Assignment, get: Get) -> str:
        """A solver is plain blocking code, so it gets a thread, and its requests come back to this loop."""
        loop = asyncio.get_running_loop()
        reply: Future[str] = Future()

        async def get_later(url: str, after: float) -> Page:
            await asyncio.sleep(after)
            return await get(url)

        def fetch(url: str, *, after: float = 0) -> Page:
            return asyncio.run_coroutine_threadsafe(get_later(url, after), loop).result()

        def solve() -> None:
            if not reply.set_running_or_notify_cancel():
                return
            try:
                answer = self.strategy(find_task(assignment.task), fetch, assignment.prompt)
                reply.set_result(reply_for(answer, assignment.style))
            except Exception as error:
                reply.set_exception(error)

        # Not a pool's thread, which would keep the process alive after Ctrl-C.
        Thread(target=solve, daemon=True).start()
        return await asyncio.wrap_future(reply)
