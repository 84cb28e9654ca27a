"""Waits for a coroutine from ordinary code, whether or not this thread has an event loop running."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

_Result = TypeVar("_Result")


def block_on(work: Coroutine[Any, Any, _Result]) -> _Result:
    """The work has its own thread and loop, so Ctrl-C reaches it as a cancellation and never in mid-write."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)

    async def finish() -> _Result:
        return await task

    def serve() -> _Result:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            return runner.run(finish())

    with ThreadPoolExecutor(1, "fetchproof") as thread:
        result = thread.submit(serve)
        try:
            # A signal that lands on another thread wakes no wait here, so each wait is short.
            while not result.done():
                wait([result], 0.2)
        except BaseException:
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(task.cancel)
            raise
    return result.result()
