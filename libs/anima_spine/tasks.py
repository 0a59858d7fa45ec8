"""Tasks that end when told to.

On Python 3.11 `asyncio.wait_for`, which nats-py is built on, loses a cancellation that arrives together with its
result. A TaskGroup cancels once, and would then wait for ever, with a session's keys still in memory.
"""

import asyncio
import time
from collections.abc import Coroutine, Iterable
from typing import Any

CANCEL_AGAIN_SECONDS = 0.25
TURN_SECONDS = 0.001
LULL_SECONDS = 0.3


async def stop(*tasks: "asyncio.Task[Any]") -> None:
    """Returns, or is itself cancelled, only once all have ended."""
    interrupted = False
    while running := [task for task in tasks if not task.done()]:
        for task in running:
            task.cancel()
        try:
            await asyncio.wait(running, timeout=CANCEL_AGAIN_SECONDS)
        except asyncio.CancelledError:
            interrupted = True
    for task in tasks:
        if not task.cancelled():
            task.exception()
    if interrupted:
        raise asyncio.CancelledError


async def together(*jobs: Coroutine[Any, Any, object]) -> None:
    """Runs jobs side by side. The first failure stops the rest, and is raised."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
        for task in done:
            task.result()
    finally:
        await stop(*tasks)


class Turns:
    """Lets calls be answered in the midst of a long run of work."""

    # When any such run in this process last used up several turns in a row.
    busy_at = 0.0

    def __init__(self) -> None:
        self._since, self._in_a_row = time.monotonic(), 0

    def due(self) -> bool:
        """For the tightest loops, where even a `take` that returns at once costs too much."""
        return time.monotonic() - self._since > TURN_SECONDS

    async def take(self) -> None:
        if (spent := time.monotonic() - self._since) > TURN_SECONDS:
            self._in_a_row = self._in_a_row + 1 if spent < 20 * TURN_SECONDS else 0  # Else it has been waiting.
            if self._in_a_row > 3:
                Turns.busy_at = time.monotonic()
            await asyncio.sleep(0)
            self._since = time.monotonic()


async def at_leisure(steps: Iterable[None]) -> None:
    """Takes the steps while no other long run of work is under way in this process."""
    since = time.monotonic()
    for _ in steps:
        if time.monotonic() - since > TURN_SECONDS:
            await asyncio.sleep(0)
            while (lull := Turns.busy_at + LULL_SECONDS - time.monotonic()) > 0:  # noqa: ASYNC110
                await asyncio.sleep(lull)
            since = time.monotonic()
