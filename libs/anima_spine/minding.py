"""Keeps the minds level with the log, in each service that holds them."""

import asyncio

from anima.log.v1 import log_pb2 as log
from anima.v1.setup_pb2 import Setup
from anima_mind.minds import Minds
from anima_spine import events

STEPS = 16


class Minding:
    def __init__(self) -> None:
        self.minds = Minds()
        self._stirred = asyncio.Event()

    def evolve(self, scope: str, event: log.Event, payload: bytes | None) -> int:
        """Returns the key that has gone out of use, or 0."""
        if event.name == events.SETUP_CHANGED and payload is not None:
            self.minds.policies[scope] = Setup.FromString(payload).psyche
            return event.key
        if event.name == events.PSYCHE_STIRRED and payload:
            self.minds.add(scope, event.id, event.key, payload)
            self._stirred.set()
        elif event.name == events.MEMORY_FORGOTTEN and (key := self.minds.remove(event.id)):
            self._stirred.set()
            return key
        return 0

    async def catch_up(self) -> None:
        while mind := self.minds.behind():
            mind.advance(STEPS)
            await asyncio.sleep(0)

    async def run(self) -> None:
        while True:
            await self.catch_up()
            await self._stirred.wait()
            self._stirred.clear()
